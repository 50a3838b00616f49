import { deflateRawSync, inflateRawSync } from "node:zlib";
import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Evidence } from "../core/evidence";
import { type Fact, type LoadFact, withoutContent } from "../core/facts";
import { readEvidence } from "../core/read-evidence";
import type { TracePart } from "../core/traces/parts";
import { perStore, type Store } from "./connection";
import { loadEvidence } from "./evidence";
import { facts } from "./schema";

const CACHED_EVIDENCE_BYTES = 32 * 1024 * 1024;

export function factsIn(id: number, evidence: Evidence): { found: Fact[]; problems: string[]; traces: TracePart[] } {
  const { readings, ...rest } = readEvidence(evidence);
  return { found: readings.map((reading, index) => ({ ...reading, ref: [id, index] })), ...rest };
}

export function packFacts(found: Fact[]): Buffer {
  return deflateRawSync(JSON.stringify(found.map(withoutContent)), { level: 3 });
}

/** All that is known of a session, without the bulky content. */
export function sessionFacts(store: Store, session: string): Fact[] {
  return store
    .select({ deflated: facts.deflated })
    .from(facts)
    .where(eq(facts.session, session))
    .all()
    .flatMap(({ deflated }): Fact[] => JSON.parse(inflateRawSync(deflated).toString()))
    .map((fact) => (fact.session === session ? fact : { ...fact, session, keptAs: fact.session }));
}

export const factLoader = perStore((store): LoadFact => {
  const cache = new LRUCache<number, Fact[]>({ maxSize: CACHED_EVIDENCE_BYTES });
  const read = (id: number): Fact[] => {
    const evidence = loadEvidence(store, id);
    if (!evidence) return [];
    const { found } = factsIn(id, evidence);
    cache.set(id, found, { size: Math.min(evidence.body.length + 1, CACHED_EVIDENCE_BYTES) });
    return found;
  };
  return ([id, index]) => (cache.get(id) ?? read(id))[index];
});
