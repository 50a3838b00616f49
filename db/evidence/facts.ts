import { and, eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Evidence } from "../../core/model/evidence";
import type { Fact, LoadFact } from "../../core/model/facts";
import type { Ref } from "../../core/model/vocabulary";
import { type Notes, readEvidence } from "../../core/session/read-evidence";
import { factNumbers } from "../../core/session/without-sessions";
import { extended } from "../../core/util/collections";
import { facts } from "../schema";
import { perStore, reading, type Store } from "../store/connection";
import { loadEvidence } from ".";
import { type FactsByLine, factsByLine } from "./by-line";
import { unpackFacts } from "./packed-facts";

const CACHED_EVIDENCE_BYTES = 24 * 1024 * 1024;
const CACHED_SESSIONS = 6;
const CACHED_MS = 10 * 60_000;

interface Found extends Notes {
  found: Fact[];
}

/** Reading, assembling and indexing want the same evidence soon after one another. */
const recent = perStore(() => new LRUCache<number, Fact[] | FactsByLine>({ maxSize: CACHED_EVIDENCE_BYTES }));

/** A few requests fill that cache with their conversations. What else they say is small, and wanted more often. */
const besideRequests = perStore(() => new LRUCache<number, Fact[]>({ maxSize: CACHED_EVIDENCE_BYTES / 3 }));

function keep(store: Store, id: number, evidence: Evidence | undefined, found: Fact[] | FactsByLine): void {
  if (evidence?.meta.kind === "exchange" && Array.isArray(found)) {
    const others = found.filter(({ type }) => type !== "request");
    besideRequests(store).set(id, others, { size: JSON.stringify(others).length });
  }
  if (evidence) recent(store).set(id, found, { size: Math.min(evidence.body.length + 1, CACHED_EVIDENCE_BYTES) });
}

function factsIn(id: number, evidence: Evidence | undefined): Found {
  if (!evidence) return { found: [], problems: [], traces: [] };
  const { readings, ...rest } = readEvidence(evidence);
  const numbers = evidence.meta.erased && factNumbers(readings.length, evidence.meta.erased);
  const found = readings.map((reading, index) =>
    Object.assign(reading, { ref: [id, numbers?.[index] ?? index] satisfies Ref }),
  );
  return { found, ...rest };
}

/** With their content. */
export function readFacts(store: Store, id: number): Found {
  const evidence = loadEvidence(store, id);
  const read = factsIn(id, evidence);
  keep(store, id, evidence, read.found);
  return read;
}

export function factsOfEvidence(store: Store, id: number): Fact[] {
  const known = recent(store).get(id);
  return Array.isArray(known) ? known : readFacts(store, id).found;
}

/** A live session is read again for each round, and a row of facts never changes. */
const unpackedOf = perStore(
  () => new LRUCache<string, Map<string, Fact[]>>({ max: CACHED_SESSIONS, ttl: CACHED_MS, ttlAutopurge: true }),
);

const queries = perStore((store) => {
  const given = sql.placeholder;
  const ofSession = eq(facts.session, given("session"));
  const row = and(eq(facts.name, given("name")), eq(facts.evidence, given("evidence")));
  return {
    rows: store.select({ name: facts.name, evidence: facts.evidence }).from(facts).where(ofSession).prepare(),
    row: store.select({ deflated: facts.deflated }).from(facts).where(row).prepare(),
    perLine: store
      .select({ perLine: facts.perLine })
      .from(facts)
      .where(eq(facts.evidence, given("id")))
      .prepare(),
  };
});

function factsOfRow(deflated: Buffer | undefined, session: string): Fact[] {
  const found = deflated ? unpackFacts(deflated) : [];
  return found.map((fact) => (fact.session === session ? fact : extended(fact, { session, keptAs: fact.session })));
}

/** All that is known of a session, without the bulky content. The facts are shared, and must not be changed. */
export function sessionFacts(store: Store, session: string): Fact[] {
  const { rows, row } = queries(store);
  const earlier = unpackedOf(store).get(session);
  const unpacked = new Map<string, Fact[]>();
  const all: Fact[] = [];
  reading(store, () => {
    for (const place of rows.all({ session })) {
      const key = `${place.evidence} ${place.name}`;
      const own = earlier?.get(key) ?? factsOfRow(row.get(place)?.deflated, session);
      unpacked.set(key, own);
      for (const fact of own) all.push(fact);
    }
  });
  unpackedOf(store).set(session, unpacked);
  return all;
}

function openEvidence(store: Store, id: number): Fact[] | FactsByLine {
  const evidence = loadEvidence(store, id);
  const found = factsByLine(id, evidence, queries(store).perLine.get({ id })?.perLine) ?? factsIn(id, evidence).found;
  keep(store, id, evidence, found);
  return found;
}

export const factLoader = perStore(
  (store): LoadFact =>
    ([id, number]) => {
      const small = besideRequests(store)
        .get(id)
        ?.find(({ ref }) => ref[1] === number);
      if (small) return small;
      const found = recent(store).get(id) ?? openEvidence(store, id);
      if (!Array.isArray(found)) return found(number);
      return found[number]?.ref[1] === number ? found[number] : found.find(({ ref }) => ref[1] === number);
    },
);
