// Evidence is read into facts, and facts are assembled into sessions. Any process may do either at any time: the
// slow work is done outside the write lock, and its result is dropped if another process got there first.

import { crc32 } from "node:zlib";
import { count, eq, gt, notExists, sql } from "drizzle-orm";
import { SPACING, type Spacing } from "../../core/session/checkpoints/cut";
import type { BacklogProgress } from "../../core/views/backlog";
import { hasBacklog } from "../evidence/waiting";
import { backlog, evidence, facts, problems, SESSION_TABLES, sessions, stale, ties, traces } from "../schema";
import { clearIndex, indexBatch } from "../search";
import { loadSummary } from "../sessions";
import { staleBorrowers } from "../sessions/prices";
import { loadConfig, type Settings } from "../store/config";
import { perStore, type Store, writing } from "../store/connection";
import { counter, raiseRevision, setCounter } from "../store/counters";
import { assemble, spot } from "./assemble";
import {
  backlogStage,
  fillBacklog,
  freeAll,
  isInBacklog,
  leaveBacklog,
  nextUrgent,
  takeNext,
  unreadPieces,
  type Waiting,
} from "./backlog";
import { listSteps } from "./list-sessions";
import { DERIVATION } from "./outstanding";
import { readBacklogBatch, readBatch } from "./read-facts";
import { markDueReviews, spotCheck } from "./reviews";
import { forgetSession } from "./save-session";

export interface Progress {
  stage: "storing" | "reading" | "assembling" | "indexing" | BacklogProgress["stage"];
  done: number;
  total: number;
}

const queries = perStore((store) => {
  const given = sql.placeholder;
  return {
    waiting: store
      .select({ total: count() })
      .from(evidence)
      .where(gt(evidence.id, given("after")))
      .prepare(),
    stale: store
      .select()
      .from(stale)
      .where(eq(stale.session, given("session")))
      .prepare(),
  };
});

function discardOutdated(store: Store): void {
  if (counter(store, "derivation") === DERIVATION) return;
  writing(store, () => {
    if (counter(store, "derivation") === DERIVATION) return;
    fillBacklog(store);
    for (const table of [facts, ties, traces, problems, sessions, ...SESSION_TABLES]) store.delete(table).run();
    clearIndex(store);
    // The backlog is indexed as it is read.
    setCounter(store, "indexed_up_to", counter(store, "read_up_to"));
    if (hasBacklog(store)) raiseRevision(store);
    setCounter(store, "derivation", DERIVATION);
  });
}

/** Alerts depend on the thresholds and costs on the prices, so every session is assembled again when they change. */
function adoptSettings(store: Store, { limits, prices, checksum = -1 }: Settings): void {
  const given = { ...limits, ...prices };
  const mark = Object.keys(given).length > 0 ? crc32(JSON.stringify(given)) : 0;
  if (counter(store, "limits") === mark && counter(store, "config") === checksum) return;
  writing(store, () => {
    setCounter(store, "config", checksum);
    if (counter(store, "limits") === mark) return;
    for (const { id } of store.select({ id: sessions.id }).from(sessions).all())
      store.insert(stale).values({ session: id, evidence: 0 }).onConflictDoNothing().run();
    setCounter(store, "limits", mark);
  });
}

function* inBatches(store: Store, stage: "reading" | "indexing", batch: () => number): Generator<Progress> {
  discardOutdated(store);
  const after = counter(store, stage === "reading" ? "read_up_to" : "indexed_up_to");
  const total = queries(store).waiting.get({ after })?.total ?? 0;
  for (let done = 0; done < total; ) {
    const taken = batch();
    if (taken === 0) break;
    done += taken;
    yield { stage, done: Math.min(done, total), total };
  }
}

export function readSteps(store: Store): Generator<Progress> {
  return inBatches(store, "reading", () => readBatch(store));
}

/** In the order in which they became so. Those in the backlog are assembled in their turn. */
export function staleSessions(store: Store): string[] {
  adoptSettings(store, loadConfig(store));
  const waits = store.select({ id: backlog.session }).from(backlog).where(eq(backlog.session, stale.session));
  return store
    .select()
    .from(stale)
    .where(notExists(waits))
    .orderBy(sql`rowid`)
    .all()
    .map(({ session }) => session);
}

/** Each is assembled whole, unless `live` is given. */
export function* assembleSteps(store: Store, waiting: string[], live?: Spacing): Generator<Progress> {
  const settings = loadConfig(store);
  for (const [index, session] of waiting.entries()) {
    assemble(store, session, settings, live);
    yield { stage: "assembling", done: index + 1, total: waiting.length };
  }
  // One of them may have taught a price that others borrow.
  for (const session of waiting.length > 0 ? staleBorrowers(store) : []) {
    if (isInBacklog(store, session)) continue;
    assemble(store, session, settings);
    yield { stage: "assembling", done: waiting.length, total: waiting.length };
  }
}

export interface BacklogOptions {
  /** It leaves to another thread whatever that has taken. */
  isHelper?: boolean;
  batchMs?: number;
  /** Called before a session is assembled. The evidence that it stores is read first. */
  onRead?(session: string): void;
  /** Called while the session's evidence is still in memory. */
  onDerived?(session: string): void;
}

function* deriveWaiting(store: Store, session: string, options: BacklogOptions = {}): Generator<unknown> {
  for (let ids = unreadPieces(store, session); ids.length > 0; ids = unreadPieces(store, session))
    yield readBacklogBatch(store, ids, options.batchMs);
  options.onRead?.(session);
  yield* readSteps(store);
  yield* assembleSteps(store, [session]);
  writing(store, () => {
    leaveBacklog(store, session);
    // It was listed, and could not be assembled or is part of another.
    const isDue = isInBacklog(store, session) || queries(store).stale.get({ session });
    if (!isDue && loadSummary(store, session)?.pending) forgetSession(store, session);
  });
  options.onDerived?.(session);
}

/** A session is begun and ended at the same stage, so that is looked up only once. */
function* withProgress(store: Store, steps: Iterable<unknown>): Generator<Progress> {
  const stage = backlogStage(store);
  for (const _step of steps)
    yield { stage, done: counter(store, "backlog_done"), total: counter(store, "backlog_total") };
}

/** Reads new evidence, and derives the sessions of the backlog that it adds to or that someone has opened. */
function* newsSteps(store: Store): Generator<Progress> {
  yield* readSteps(store);
  for (let session = nextUrgent(store); session !== undefined; session = nextUrgent(store))
    yield* withProgress(store, deriveWaiting(store, session));
}

/** Derives what is not yet derived, in short steps, so that a caller can do other work between them. */
export function* deriveSteps(store: Store): Generator<Progress> {
  yield* newsSteps(store);
  markDueReviews(store, Number.MAX_SAFE_INTEGER);
  yield* assembleSteps(store, staleSessions(store));
}

/** The same for a process that follows live sessions. Of a long one, only the latest rounds are assembled. */
export function* followSteps(store: Store, onStale?: (sessions: string[]) => void): Generator<Progress> {
  yield* newsSteps(store);
  const waiting = staleSessions(store);
  if (onStale && waiting.length > 0) {
    onStale(waiting);
    // It may have stored more.
    yield* readSteps(store);
  }
  yield* assembleSteps(store, waiting, SPACING);
  spotCheck(store, Date.now(), (session, from) => spot(store, session, from, loadConfig(store)));
  if (markDueReviews(store, Date.now())) yield* assembleSteps(store, staleSessions(store));
}

/** The same for one that is about to end. It leaves out the long sessions, which the next reader reviews in any case. */
export function* closingSteps(store: Store): Generator<Progress> {
  yield* newsSteps(store);
  const isShort = (session: string): boolean => (loadSummary(store, session)?.counts.rounds ?? 0) < SPACING.first;
  yield* assembleSteps(store, staleSessions(store).filter(isShort));
}

/** Lists all sessions of the backlog, and then derives them. */
export function* backlogSteps(store: Store, options: BacklogOptions = {}): Generator<Progress> {
  discardOutdated(store);
  adoptSettings(store, loadConfig(store));
  if (!options.isHelper) freeAll(store);
  const take = (): Waiting | undefined => takeNext(store, { evenIfTaken: !options.isHelper });
  for (let next = take(); next; next = take())
    yield* withProgress(store, next.toList ? listSteps(store, next) : deriveWaiting(store, next.session, options));
}

export function catchUp(store: Store, onProgress?: (progress: Progress) => void): void {
  for (const steps of [backlogSteps(store), deriveSteps(store)]) for (const progress of steps) onProgress?.(progress);
}

/** The search index is a job of its own, so that sessions never wait for it. */
export function indexSteps(store: Store, batchMs?: number): Generator<Progress> {
  return inBatches(store, "indexing", () => indexBatch(store, batchMs));
}
