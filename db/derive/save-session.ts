import { eq, getTableColumns, sql } from "drizzle-orm";
import type { Session } from "../../core/model/session";
import { allTokens } from "../../core/model/usage";
import { type Assembled, type Assembly, isReplayable } from "../../core/session/assemble";
import type { Size } from "../../core/session/assemble/earlier";
import { replaceInTotals, sessionTotals } from "../../core/session/assemble/totals";
import { alerts, SESSION_TABLES, sessions } from "../schema";
import { keepDismissed } from "../sessions/alerts";
import { contendersAmong, countRounds, heldRounds, type Rival, rivalsOf } from "../sessions/copies";
import { listedAs } from "../sessions/list";
import { forgetRulings, saveRulings } from "../sessions/rulings";
import { replaceSpending, saveSpending } from "../sessions/spending";
import { saveTurns } from "../sessions/turns";
import { saveWrites } from "../sessions/writes";
import { perStore, type Store } from "../store/connection";
import { raiseRevision } from "../store/counters";
import type { Growth } from "./reviews";
import { saveBills, saveRounds } from "./save-rounds";

const putSession = perStore((store) => {
  const columns = Object.entries(getTableColumns(sessions));
  const names = columns.map(([, { name }]) => name);
  const statement = store.$client.prepare(
    `insert or replace into sessions (${names.join()}) values (${names.map(() => "?").join()})`,
  );
  return (row: typeof sessions.$inferSelect): void => {
    const values: Record<string, unknown> = row;
    statement.run(columns.map(([key, column]) => (values[key] === null ? null : column.mapToDriverValue(values[key]))));
  };
});

const getSession = perStore((store) =>
  store
    .select({ summary: sessions.summary, threads: sessions.threads })
    .from(sessions)
    .where(eq(sessions.id, sql.placeholder("session")))
    .prepare(),
);

/** Adds up the requests that count in this session and in no other. */
function updateTotals(store: Store, session: string, revision: number): void {
  const row = getSession(store).get({ session });
  if (!row) return;
  const { held, counted } = countRounds(store, session, row.summary.endedAt);
  const totals = sessionTotals([...counted.values()]);
  // With no usage on record, as from hooks alone, the cost is not known to be nothing.
  if (row.summary.cost === null && held.every((round) => allTokens(round.usage) === 0)) totals.cost = null;
  saveSpending(store, session, [...counted.values()]);
  const counts = { ...row.summary.counts, ...totals.counts, copied: held.length - counted.size };
  putSession(store)({
    ...listedAs({ ...row.summary, ...totals, counts }),
    id: session,
    revision,
    threads: row.threads,
  });
}

function replaceTurns(store: Store, { id, turns }: Session, position = 0): void {
  const { put, gone } = saveTurns(store, id, turns, position);
  for (const turn of gone) forgetRulings(store, id, turn.id);
  for (const turn of put) saveRulings(store, id, turn);
}

/** Its rounds are saved already. The totals of the sessions that share some are brought up to date too. */
function saveSummary(store: Store, session: Session, revision: number, rivalsBefore: Rival[]): void {
  const { rounds: _rounds, turns: _turns, threads, alerts: _alerts, ...summary } = session;
  if (isReplayable(session)) putSession(store)({ ...listedAs(summary), id: summary.id, revision, threads });
  else store.delete(sessions).where(eq(sessions.id, summary.id)).run();
  const rivals = contendersAmong(store, rivalsBefore, rivalsOf(store, summary.id));
  for (const id of new Set([summary.id, ...rivals])) updateTotals(store, id, revision);
}

/** Writes what changed, and returns the position of the first round that did. The caller holds the write lock. */
export function saveSession(store: Store, assembled: Assembled): number | undefined {
  const { id, alerts: raised } = assembled.session;
  const revision = raiseRevision(store);
  const rivalsBefore = rivalsOf(store, id);
  const changed = saveRounds(store, assembled, revision);
  if (assembled.writes) saveWrites(store, id, assembled.writes);
  replaceTurns(store, assembled.session);
  store.delete(alerts).where(eq(alerts.session, id)).run();
  for (const alert of raised)
    store
      .insert(alerts)
      .values({ id: alert.id, session: id, kind: alert.kind, at: alert.at, alert })
      .onConflictDoNothing()
      .run();
  keepDismissed(store, id, raised);
  saveSummary(store, assembled.session, revision, rivalsBefore);
  return changed.length > 0 ? changed.reduce((first, { position }) => Math.min(first, position), Infinity) : undefined;
}

/** For the light pass. The caller holds the write lock. */
export function saveOutline(store: Store, assembled: Assembled): void {
  const revision = raiseRevision(store);
  const rivalsBefore = rivalsOf(store, assembled.session.id);
  saveBills(store, assembled, revision);
  saveSummary(store, assembled.session, revision, rivalsBefore);
}

/** Writes the part after a checkpoint, and leaves what a review finds as it is. The caller holds the write lock. */
export function saveLatest(store: Store, assembly: Assembly, earlier: Size): Growth {
  const { rounds, turns: _turns, threads, alerts: _alerts, ...summary } = assembly.session;
  const [id, first] = [summary.id, earlier.rounds];
  const stored = store.select().from(sessions).where(eq(sessions.id, id)).get();
  if (!stored) throw new Error("It has a checkpoint, but no rounds.");
  const revision = raiseRevision(store);
  const [rivalsBefore, before] = [rivalsOf(store, id, first), heldRounds(store, id, first)];
  const changed = saveRounds(store, assembly, revision, first);
  saveWrites(
    store,
    id,
    assembly.writes,
    [...before, ...rounds].map((round) => round.id),
  );
  replaceTurns(store, assembly.session, earlier.turns);
  const [rivalsAfter, after] = [rivalsOf(store, id, first), heldRounds(store, id, first)];
  const { gaps, drift, counts: counted } = stored.summary;
  const totals = replaceInTotals(stored.summary, before, after);
  const cost = summary.cost === null && allTokens(totals.usage) === 0 ? null : totals.cost;
  const counts = { ...summary.counts, ...totals.counts, copied: counted.copied };
  store
    .update(sessions)
    .set({
      ...listedAs({ ...summary, usage: totals.usage, cost, counts, gaps, drift }),
      revision,
      threads: [...stored.threads.slice(0, earlier.threads), ...threads],
    })
    .where(eq(sessions.id, id))
    .run();
  const rivals = contendersAmong(store, rivalsBefore, rivalsAfter);
  if (rivals.size === 0) replaceSpending(store, id, before, after);
  else for (const session of new Set([id, ...rivals])) updateTotals(store, session, revision);
  return { latest: assembly.session, changed, drift, before: first + before.length, after: first + after.length };
}

/** Removes all that was assembled of a session. Its copied rounds then count in another. The caller holds the write lock. */
export function forgetSession(store: Store, session: string): void {
  const revision = raiseRevision(store);
  const rivals = contendersAmong(store, rivalsOf(store, session));
  store.delete(sessions).where(eq(sessions.id, session)).run();
  for (const table of SESSION_TABLES) store.delete(table).where(eq(table.session, session)).run();
  for (const rival of rivals) updateTotals(store, rival, revision);
}
