import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { withPrint } from "../core/alerts/loops/prints";
import { type Fact, type LoadFact, withoutContent } from "../core/facts";
import { harnessNamed } from "../core/harnesses";
import { readEvidence } from "../core/read-evidence";
import type { TracePart } from "../core/traces/parts";
import type { Ref } from "../core/vocabulary";
import { perStore, type Store } from "./connection";
import { loadEvidence } from "./evidence";
import { pack, unpack } from "./packing";
import { facts } from "./schema";

const CACHED_EVIDENCE_BYTES = 24 * 1024 * 1024;

interface Found {
  found: Fact[];
  problems: string[];
  traces: TracePart[];
}

/** Reading, assembling and indexing want the same evidence soon after one another. */
const recent = perStore(() => new LRUCache<number, Fact[]>({ maxSize: CACHED_EVIDENCE_BYTES }));

/** With their content. */
export function readFacts(store: Store, id: number): Found {
  const evidence = loadEvidence(store, id);
  if (!evidence) return { found: [], problems: [], traces: [] };
  const { readings, ...rest } = readEvidence(evidence);
  const found = readings.map((reading, index) => Object.assign(reading, { ref: [id, index] satisfies Ref }));
  recent(store).set(id, found, { size: Math.min(evidence.body.length + 1, CACHED_EVIDENCE_BYTES) });
  return { found, ...rest };
}

export function factsOfEvidence(store: Store, id: number, only?: "if at hand"): Fact[] {
  return recent(store).get(id) ?? (only ? [] : readFacts(store, id).found);
}

export function packFacts(found: Fact[]): Buffer {
  const lean = found.map((fact) => withoutContent(withPrint(fact, harnessNamed(fact.harness))));
  return pack(Buffer.from(JSON.stringify(lean)));
}

/** All that is known of a session, without the bulky content. */
export function sessionFacts(store: Store, session: string): Fact[] {
  return store
    .select({ deflated: facts.deflated })
    .from(facts)
    .where(eq(facts.session, session))
    .all()
    .flatMap(({ deflated }): Fact[] => JSON.parse(unpack(deflated).toString()))
    .map((fact) => (fact.session === session ? fact : { ...fact, session, keptAs: fact.session }));
}

export const factLoader = perStore(
  (store): LoadFact =>
    ([id, index]) =>
      factsOfEvidence(store, id)[index],
);
