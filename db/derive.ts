// Evidence is read into facts, and facts are assembled into sessions. Any process may do either at any time: the
// slow work is done outside the write lock, and its result is dropped if another process got there first.

import { crc32 } from "node:zlib";
import { and, asc, count, eq, gt } from "drizzle-orm";
import type { Limits } from "../core/alerts";
import { assembleSession } from "../core/assemble";
import { groupBy } from "../core/collections";
import { factsOf } from "../core/facts";
import { errorMessage } from "../core/text";
import type { Tie } from "../core/ties";
import type { TracePart } from "../core/traces/parts";
import { loadConfig } from "./config";
import { reading, type Store, writing } from "./connection";
import { counter, setCounter } from "./counters";
import { loadEvidence } from "./evidence";
import { factLoader, factsIn, packFacts, sessionFacts } from "./facts";
import { saveSession } from "./save-session";
import {
  alerts,
  evidence,
  facts,
  problems,
  retries,
  rounds,
  rulings,
  sessionHealth,
  sessions,
  stale,
  ties,
  traces,
} from "./schema";
import { clearIndex, indexAgain, indexBatch } from "./search-index";
import { saveTies, sessionFor } from "./ties";

/** Raise this with any change to what core/ makes of evidence. Everything is then derived again. */
const DERIVATION = 7;

/** Evidence is read in batches that take about this long. */
const BATCH_MS = 100;

export interface Progress {
  stage: "reading" | "assembling" | "indexing";
  done: number;
  total: number;
}

function discardOutdated(store: Store): void {
  if (counter(store, "derivation") === DERIVATION) return;
  writing(store, () => {
    if (counter(store, "derivation") === DERIVATION) return;
    for (const table of [
      facts,
      ties,
      traces,
      stale,
      problems,
      sessions,
      rounds,
      retries,
      rulings,
      alerts,
      sessionHealth,
    ])
      store.delete(table).run();
    clearIndex(store);
    setCounter(store, "read_up_to", 0);
    setCounter(store, "derivation", DERIVATION);
  });
}

interface Read {
  id: number;
  packed: [name: string, deflated: Buffer][];
  ties: Tie[];
  traces: TracePart[];
  problems: string[];
}

function readOne(store: Store, id: number): Read {
  try {
    const item = loadEvidence(store, id);
    const { found, ...rest } = item ? factsIn(id, item) : { found: [], problems: [], traces: [] };
    const byName = groupBy(found, (fact) => (fact.type === "tie" ? undefined : fact.session));
    return {
      id,
      packed: [...byName].map(([name, own]) => [name, packFacts(own)]),
      ties: factsOf(found, "tie"),
      ...rest,
    };
  } catch (error) {
    return {
      id,
      packed: [],
      ties: [],
      traces: [],
      problems: [`Could not read evidence ${id}: ${errorMessage(error)}`],
    };
  }
}

function saveRead(store: Store, read: Read): void {
  const latest = { evidence: read.id };
  const moves = saveTies(store, read.ties);
  indexAgain(
    store,
    moves.map((move) => move.evidence),
  );
  const changed = new Set(moves.flatMap(({ from, to }) => [from, to]));
  for (const [name, deflated] of read.packed) {
    const session = sessionFor(store, name);
    store
      .insert(facts)
      .values({ name, session, deflated, ...latest })
      .run();
    changed.add(session);
  }
  for (const session of changed) {
    store
      .insert(stale)
      .values({ session, ...latest })
      .onConflictDoUpdate({ target: stale.session, set: latest })
      .run();
  }
  for (const part of read.traces)
    store
      .insert(traces)
      .values({ ...part, ...latest })
      .run();
  for (const message of read.problems)
    store
      .insert(problems)
      .values({ message, ...latest })
      .run();
  setCounter(store, "read_up_to", read.id);
}

/** Returns how many pieces of evidence it read. */
function readBatch(store: Store): number {
  const from = counter(store, "read_up_to");
  const unread = store.select({ id: evidence.id }).from(evidence).where(gt(evidence.id, from));
  const deadline = performance.now() + BATCH_MS;
  const batch: Read[] = [];
  for (const { id } of unread.orderBy(asc(evidence.id)).limit(500).all()) {
    batch.push(readOne(store, id));
    if (performance.now() > deadline) break;
  }
  if (batch.length === 0) return 0;
  writing(store, () => {
    const readUpTo = counter(store, "read_up_to");
    if (readUpTo < from) return;
    for (const read of batch) if (read.id > readUpTo) saveRead(store, read);
  });
  return batch.length;
}

/** Alerts depend on the thresholds, so every session is assembled again when they change. */
function adoptLimits(store: Store, limits: Limits): void {
  const mark = Object.keys(limits).length > 0 ? crc32(JSON.stringify(limits)) : 0;
  if (counter(store, "limits") === mark) return;
  writing(store, () => {
    for (const { id } of store.select({ id: sessions.id }).from(sessions).all())
      store.insert(stale).values({ session: id, evidence: 0 }).onConflictDoNothing().run();
    setCounter(store, "limits", mark);
  });
}

function assemble(store: Store, session: string, limits: Limits): void {
  const { mark, known } = reading(store, () => {
    const mark = store.select().from(stale).where(eq(stale.session, session)).get();
    return { mark, known: mark ? sessionFacts(store, session) : [] };
  });
  if (!mark) return;
  let save: () => void;
  try {
    const assembled = assembleSession(known, factLoader(store), limits);
    // All its facts may have moved to another session.
    save = () => saveSession(store, { ...assembled, session: { ...assembled.session, id: session } });
  } catch (error) {
    const message = `Could not assemble session ${session}: ${errorMessage(error)}`;
    save = () => store.insert(problems).values({ evidence: mark.evidence, message }).run();
  }
  writing(store, () => {
    const unchanged = and(eq(stale.session, session), eq(stale.evidence, mark.evidence));
    if (store.delete(stale).where(unchanged).run().changes > 0) save();
  });
}

function* inBatches(store: Store, stage: "reading" | "indexing"): Generator<Progress> {
  const [cursor, batch] =
    stage === "reading" ? (["read_up_to", readBatch] as const) : (["indexed_up_to", indexBatch] as const);
  const total =
    store
      .select({ total: count() })
      .from(evidence)
      .where(gt(evidence.id, counter(store, cursor)))
      .get()?.total ?? 0;
  for (let done = 0; done < total; ) {
    const taken = batch(store);
    if (taken === 0) break;
    done += taken;
    yield { stage, done: Math.min(done, total), total };
  }
}

/** Derives what is not yet derived, in short steps, so that a caller can do other work between them. */
export function* deriveSteps(store: Store): Generator<Progress> {
  discardOutdated(store);
  yield* inBatches(store, "reading");
  const { limits } = loadConfig(store);
  adoptLimits(store, limits);
  const waiting = store.select().from(stale).all();
  for (const [index, { session }] of waiting.entries()) {
    assemble(store, session, limits);
    yield { stage: "assembling", done: index + 1, total: waiting.length };
  }
}

export function catchUp(store: Store, onProgress?: (progress: Progress) => void): void {
  for (const progress of deriveSteps(store)) onProgress?.(progress);
}

/** The search index is a job of its own, so that sessions never wait for it. */
export function* indexSteps(store: Store): Generator<Progress> {
  discardOutdated(store);
  yield* inBatches(store, "indexing");
}
