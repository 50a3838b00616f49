// Takes sessions out of the tables. What SQLite keeps of deleted rows is left to scrub.ts.

import { hash } from "node:crypto";
import { and, eq, inArray, notInArray, or, sql } from "drizzle-orm";
import { readEvidence } from "../../core/session/read-evidence";
import { factNumbers, type OwnedRecord, recordsOf, withoutRecords } from "../../core/session/without-sessions";
import { readSteps } from "../derive";
import { saveTracesAndProblems } from "../derive/read-facts";
import { forgetSession } from "../derive/save-session";
import { loadEvidence, putBody } from "../evidence";
import { hideFile } from "../evidence/files";
import { evidence, facts, problems, ties, traces } from "../schema";
import { unindex } from "../search";
import { among, type Store } from "../store/connection";
import { counter, raiseRevision, setCounter } from "../store/counters";
import { forgetQuotes } from "./quotes";
import { dropIndex, inBatches, isShortOfRoom } from "./room";

const SESSIONS_AT_ONCE = 20;
const PIECES_AT_ONCE = 500;

/** Other processes drop the work that a batch overtakes. */
function erasing<Item>(store: Store, items: Item[], size: number, work: (batch: Item[]) => void): void {
  inBatches(store, items, size, (batch) => {
    Array.from(readSteps(store));
    work(batch);
  });
}

function noteErasure(store: Store): void {
  setCounter(store, "erasures", counter(store, "erasures") + 1);
  setCounter(store, "unscrubbed_since", Date.now());
  raiseRevision(store);
}

function erasePiece(store: Store, id: number): void {
  const { meta } = store.delete(evidence).where(eq(evidence.id, id)).returning().get() ?? {};
  if (meta?.kind === "transcript" || meta?.kind === "side_file") hideFile(store, meta.path);
  for (const table of [facts, traces, problems]) store.delete(table).where(eq(table.evidence, id)).run();
}

/** Returns whether there were any such records. */
function eraseRecords(store: Store, id: number, isGone: (record: OwnedRecord) => boolean): boolean {
  const item = loadEvidence(store, id);
  if (!item) return false;
  const records = recordsOf(item);
  const gone = records.filter(isGone);
  // With no records it can only have been chosen by itself.
  if (gone.length === 0 && (records.length > 0 || !isGone({ position: 0, readings: [] }))) return false;
  if (gone.length === records.length) {
    erasePiece(store, id);
    return true;
  }
  const rest = withoutRecords(item, gone);
  const before = item.meta.erased ?? [];
  const numbers = factNumbers(records.flatMap(({ readings }) => readings).length, before);
  const lost = gone.flatMap(({ readings }) => readings);
  const meta = { ...rest.meta, erased: [...before, ...lost.flatMap(({ index }) => numbers[index] ?? [])] };
  // The piece as it arrived is no longer here, and an import may store it again.
  const digest = hash("sha256", `erased from ${id}`, "buffer");
  store
    .update(evidence)
    .set({ meta, digest, body: putBody(store, rest, digest) })
    .where(eq(evidence.id, id))
    .run();
  const left = readEvidence(rest);
  const names = among(left.readings.map(({ session }) => session));
  store
    .delete(facts)
    .where(and(eq(facts.evidence, id), notInArray(facts.name, names)))
    .run();
  for (const table of [traces, problems]) store.delete(table).where(eq(table.evidence, id)).run();
  saveTracesAndProblems(store, id, left);
  return true;
}

/** Of records that no fact was read from, such as metrics. No session changes by that. */
export function eraseUnread(store: Store, ids: number[], isGone: (record: OwnedRecord) => boolean): void {
  const isUnread = (record: OwnedRecord): boolean => record.readings.every(({ reading }) => reading.type === "tie");
  const goes = (record: OwnedRecord): boolean => isUnread(record) && isGone(record);
  // Most have nothing to erase, which is found out without the write lock.
  const affected = ids.filter((id) => {
    const item = loadEvidence(store, id);
    const records = item ? recordsOf(item) : [];
    return records.length > 0 ? records.some(goes) : goes({ position: 0, readings: [] });
  });
  erasing(store, affected, PIECES_AT_ONCE, (batch) => {
    if (batch.filter((id) => eraseRecords(store, id, goes)).length > 0) noteErasure(store);
  });
}

/** `namesOf` gives all that a session goes by. */
export function eraseSessions(store: Store, sessions: string[], namesOf: (session: string) => string[]): void {
  erasing(store, sessions, SESSIONS_AT_ONCE, (batch) => {
    const isOwn = inArray(facts.session, batch);
    const own = store.select({ name: facts.name, id: facts.evidence }).from(facts).where(isOwn).all();
    const names = new Set([...batch.flatMap(namesOf), ...own.map(({ name }) => name)]);
    const pieces = store
      .select({
        id: evidence.id,
        isShared: sql`${evidence.meta} ->> 'kind' = 'otlp' or not min(${isOwn})`.mapWith(Boolean),
      })
      .from(evidence)
      .innerJoin(facts, eq(facts.evidence, evidence.id))
      .where(inArray(evidence.id, among(own.map(({ id }) => id))))
      .groupBy(evidence.id)
      .all();
    forgetQuotes(store, batch);
    if (isShortOfRoom(store)) dropIndex(store);
    unindex(
      store,
      pieces.map(({ id }) => id),
      names,
    );
    for (const { id, isShared } of pieces) {
      if (isShared) eraseRecords(store, id, ({ name }) => name !== undefined && names.has(name));
      else erasePiece(store, id);
    }
    store.delete(facts).where(isOwn).run();
    store
      .delete(ties)
      .where(or(inArray(ties.name, among([...names])), inArray(ties.to, among([...names]))))
      .run();
    for (const session of batch) forgetSession(store, session);
    noteErasure(store);
  });
}

/** The harness files that were taken from git for sessions that have since been tied to another repository. */
export function eraseFilesFromGit(store: Store, sessions: string[]): void {
  erasing(store, sessions, SESSIONS_AT_ONCE, (batch) => {
    const isFromGit = and(eq(evidence.channel, "snapshot"), sql`${evidence.meta} ->> 'commit' is not null`);
    const ids = store
      .selectDistinct({ id: evidence.id })
      .from(evidence)
      .innerJoin(facts, eq(facts.evidence, evidence.id))
      .where(and(inArray(facts.session, batch), isFromGit))
      .all()
      .map(({ id }) => id);
    if (ids.length === 0) return;
    unindex(store, ids, new Set(batch));
    for (const id of ids) erasePiece(store, id);
    noteErasure(store);
  });
}
