// The first step of deriving: each piece of evidence is read into facts, in the order in which it was stored.

import { sql } from "drizzle-orm";
import { type Fact, factsOf } from "../../core/model/facts";
import type { TracePart } from "../../core/protocols/otlp/trace-parts";
import type { Tie } from "../../core/protocols/wire/ties";
import { groupBy } from "../../core/util/collections";
import { errorMessage } from "../../core/util/text";
import { evidenceAfter } from "../evidence";
import { readFacts } from "../evidence/facts";
import { packFacts } from "../evidence/packed-facts";
import { saveTies, sessionFor } from "../evidence/ties";
import { facts, problems, stale, traces } from "../schema";
import { entriesOf, indexAgain, saveEntries, usesOf } from "../search";
import { perStore, type Store, writing } from "../store/connection";
import { counter, raiseRevision, setCounter } from "../store/counters";
import { hurry, markRead } from "./backlog";

/** A batch takes about this long. */
const BATCH_MS = 100;

export interface Read {
  id: number;
  /** With their content. */
  found: Fact[];
  packed: [name: string, deflated: Uint8Array][];
  ties: Tie[];
  traces: TracePart[];
  problems: string[];
  perLine?: number[];
}

const statements = perStore((store) => {
  const given = sql.placeholder;
  const latest = { session: given("session"), evidence: given("evidence") };
  return {
    addFacts: store
      .insert(facts)
      .values({ ...latest, name: given("name"), deflated: given("deflated"), perLine: given("perLine") })
      .prepare(),
    markStale: store
      .insert(stale)
      .values(latest)
      .onConflictDoUpdate({ target: stale.session, set: { evidence: sql`excluded.evidence` } })
      .prepare(),
  };
});

function readOne(store: Store, id: number): Read {
  try {
    const { found, ...rest } = readFacts(store, id);
    const byName = groupBy(found, (fact) => (fact.type === "tie" ? undefined : fact.session));
    return {
      id,
      packed: [...byName].map(([name, own]) => [name, packFacts(own)]),
      ties: factsOf(found, "tie"),
      found,
      ...rest,
    };
  } catch (error) {
    return {
      id,
      packed: [],
      ties: [],
      found: [],
      traces: [],
      problems: [`Could not read evidence ${id}: ${errorMessage(error)}`],
    };
  }
}

export function saveTracesAndProblems(store: Store, id: number, read: Pick<Read, "traces" | "problems">): void {
  for (const part of read.traces)
    store
      .insert(traces)
      .values({ ...part, evidence: id })
      .run();
  for (const message of read.problems) store.insert(problems).values({ evidence: id, message }).run();
}

/** Returns the sessions that it changes. The caller holds the write lock. */
export function saveRead(store: Store, read: Read): Set<string> {
  const { addFacts, markStale } = statements(store);
  const latest = { evidence: read.id };
  const moves = saveTies(store, read.ties);
  indexAgain(
    store,
    moves.map((move) => move.evidence),
  );
  const changed = new Set(moves.flatMap(({ from, to }) => [from, to]));
  for (const [name, deflated] of read.packed) {
    const session = sessionFor(store, name);
    addFacts.run({ name, session, deflated, perLine: read.perLine, ...latest });
    changed.add(session);
  }
  for (const session of changed) markStale.run({ session, ...latest });
  saveTracesAndProblems(store, read.id, read);
  // No session will be saved for these, so nothing else would tell the open pages.
  if (read.traces.length > 0 && changed.size === 0) raiseRevision(store);
  return changed;
}

function readSome(store: Store, ids: number[], batchMs: number): Read[] {
  const deadline = performance.now() + batchMs;
  const batch: Read[] = [];
  for (const id of ids) {
    batch.push(readOne(store, id));
    if (performance.now() > deadline) break;
  }
  return batch;
}

/** They are indexed too, while their texts are at hand. */
export function readBacklogBatch(store: Store, ids: number[], batchMs = BATCH_MS): void {
  const erasures = counter(store, "erasures");
  const batch = readSome(store, ids, batchMs);
  const entries = entriesOf(store, usesOf(batch.flatMap(({ found }) => found)));
  writing(store, () => {
    if (counter(store, "erasures") !== erasures) return;
    for (const read of batch) if (markRead(store, read.id)) saveRead(store, read);
    saveEntries(store, entries);
  });
}

/** They follow on from what has been read, or overlap it. The caller holds the write lock. */
function saveReads(store: Store, batch: Read[]): void {
  const readUpTo = counter(store, "read_up_to");
  for (const read of batch)
    if (read.id > readUpTo) for (const session of saveRead(store, read)) hurry(store, session, read.id);
  setCounter(store, "read_up_to", Math.max(readUpTo, batch.at(-1)?.id ?? 0));
}

/** Returns how many pieces of evidence it read. */
export function readBatch(store: Store): number {
  const from = counter(store, "read_up_to");
  const batch = readSome(store, evidenceAfter(store, from, { limit: 500 }), BATCH_MS);
  if (batch.length === 0) return 0;
  writing(store, () => saveReads(store, batch));
  return batch.length;
}
