import { and, eq, gt, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Evidence, Ref } from "../../core/model/evidence";
import type { Fact, LoadFact } from "../../core/model/facts";
import { type Notes, readEvidence } from "../../core/session/read-evidence";
import { factNumbers } from "../../core/session/without-sessions";
import { extended } from "../../core/util/collections";
import { facts } from "../schema";
import { perStore, type Store } from "../store/connection";
import { loadEvidence } from ".";
import { type FactsByLine, factsByLine } from "./by-line";
import { unpackFacts } from "./packed-facts";

const CACHED_EVIDENCE_BYTES = 24 * 1024 * 1024;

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

const queries = perStore((store) => {
  const given = sql.placeholder;
  const ofSession = eq(facts.session, given("session"));
  return {
    rows: store
      .select({ evidence: facts.evidence, deflated: facts.deflated })
      .from(facts)
      .where(and(ofSession, gt(facts.evidence, given("after"))))
      .prepare(),
    pieces: store.select({ id: facts.evidence }).from(facts).where(ofSession).prepare(),
    perLine: store
      .select({ perLine: facts.perLine })
      .from(facts)
      .where(eq(facts.evidence, given("id")))
      .prepare(),
  };
});

interface Held {
  session?: string;
  /** By piece, with the bytes that they were unpacked from. */
  pieces: Map<number, { deflated: Buffer; found: Fact[] }>;
}

const held = perStore((): Held => ({ pieces: new Map() }));

/** Its facts are unpacked only once, until it is released or another is held. */
export function holdFacts(store: Store, session: string | undefined): void {
  Object.assign(held(store), { session, pieces: new Map() });
}

export const isHeld = (store: Store, session: string): boolean => held(store).session === session;

function unpacked(store: Store, session: string, evidence: number, deflated: Buffer): Fact[] {
  const pieces = isHeld(store, session) ? held(store).pieces : undefined;
  const known = pieces?.get(evidence);
  if (known?.deflated.equals(deflated)) return known.found;
  const found = unpackFacts(deflated);
  pieces?.set(evidence, { deflated, found });
  return found;
}

/** All that is known of a session, or what the evidence after some piece adds, without the bulky content. */
export function sessionFacts(store: Store, session: string, after = 0, forRequests = false): Fact[] {
  const found: Fact[] = [];
  for (const { evidence, deflated } of queries(store).rows.all({ session, after }))
    for (const fact of forRequests ? unpackFacts(deflated, true) : unpacked(store, session, evidence, deflated))
      found.push(fact.session === session ? fact : extended(fact, { session, keptAs: fact.session }));
  return found;
}

export function releaseTexts(store: Store, session: string): void {
  if (isHeld(store, session)) holdFacts(store, undefined);
  for (const { id } of queries(store).pieces.all({ session }))
    for (const cache of [recent, besideRequests]) cache(store).delete(id);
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
