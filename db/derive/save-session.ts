import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { allTokens, roundUsage } from "../../core/model/usage";
import type { Round } from "../../core/model/vocabulary";
import { type Assembled, isReplayable } from "../../core/session/assemble";
import { contenders, sessionTotals } from "../../core/session/assemble/totals";
import { digest } from "../../core/util/digest";
import { remembered } from "../../core/util/memo";
import { denialsOf } from "../../core/views/start-page/attention";
import { alerts, retries, rounds, SESSION_TABLES, sessions } from "../schema";
import { keepDismissed } from "../sessions/alerts";
import { countRounds, rivalsOf } from "../sessions/copies";
import { listedAs } from "../sessions/list";
import { forgetRulings, saveRulings } from "../sessions/rulings";
import { saveSpending } from "../sessions/spending";
import { saveWrites } from "../sessions/writes";
import { perStore, type Store } from "../store/connection";
import { raiseRevision } from "../store/counters";

const putRound = perStore((store) => {
  const given = sql.placeholder;
  const row = {
    session: given("session"),
    id: given("id"),
    position: given("position"),
    revision: given("revision"),
    claim: given("claim"),
    usage: given("usage"),
    cost: given("cost"),
    undercounted: given("undercounted"),
    estimated: given("estimated"),
    digest: given("digest"),
    round: given("round"),
    startedAt: given("startedAt"),
    // Drizzle would write a missing value as JSON's null.
    denials: sql`nullif(${given("denials")}, '[]')`,
  };
  const columns = Object.entries(getTableColumns(rounds));
  const set = Object.fromEntries(columns.map(([key, { name }]) => [key, sql.raw(`excluded.${name}`)]));
  return store
    .insert(rounds)
    .values(row)
    .onConflictDoUpdate({ target: [rounds.session, rounds.id], set })
    .prepare();
});

const storedDigests = perStore((store) =>
  store
    .select({ id: rounds.id, digest: rounds.digest })
    .from(rounds)
    .where(eq(rounds.session, sql.placeholder("session")))
    .prepare(),
);

/** Adds up the requests that count in this session and in no other. */
function updateTotals(store: Store, session: string, revision: number): void {
  const row = store.select({ summary: sessions.summary }).from(sessions).where(eq(sessions.id, session)).get();
  if (!row) return;
  const { held, counted } = countRounds(store, session, row.summary.endedAt);
  const totals = sessionTotals([...counted.values()]);
  // With no usage on record, as from hooks alone, the cost is not known to be nothing.
  if (row.summary.cost === null && held.every((round) => allTokens(round.usage) === 0)) totals.cost = null;
  saveSpending(store, session, [...counted.values()]);
  const counts = { ...row.summary.counts, ...totals.counts, copied: held.length - counted.size };
  store
    .update(sessions)
    .set({ ...listedAs({ ...row.summary, ...totals, counts }), revision })
    .where(eq(sessions.id, session))
    .run();
}

/** A sketch shares most of its rounds with the session that it was made from. */
const digests = new WeakMap<Round, string>();

function digestOf(round: Round): string {
  return remembered(digests, round, () => digest(JSON.stringify(round)));
}

function saveRounds(store: Store, { session, claims }: Assembled, revision: number): void {
  const ofSession = eq(rounds.session, session.id);
  const stored = storedDigests(store).all({ session: session.id });
  const leftOver = new Map(stored.map((row) => [row.id, row.digest]));
  store.delete(retries).where(eq(retries.session, session.id)).run();
  for (const [position, round] of session.rounds.entries()) {
    for (const { id } of round.retries) {
      store.insert(retries).values({ session: session.id, id, round: round.id }).onConflictDoNothing().run();
    }
    const claim = claims.get(round.id) ?? 0;
    const current = `${position} ${claim} ${digestOf(round)}`;
    const unchanged = leftOver.get(round.id) === current;
    leftOver.delete(round.id);
    if (unchanged) continue;
    saveRulings(store, session.id, round);
    const usage = roundUsage(round);
    putRound(store).run({
      session: session.id,
      id: round.id,
      position,
      revision,
      claim,
      usage,
      cost: round.cost,
      undercounted: round.undercounted ?? false,
      estimated: round.estimated ?? false,
      digest: current,
      round,
      startedAt: round.startedAt,
      denials: JSON.stringify(denialsOf(round)),
    });
  }
  for (const id of leftOver.keys()) forgetRulings(store, session.id, id);
  for (const id of leftOver.keys())
    store
      .delete(rounds)
      .where(and(ofSession, eq(rounds.id, id)))
      .run();
}

/** Writes what changed. The caller holds the write lock. */
export function saveSession(store: Store, assembled: Assembled): void {
  const { rounds: _rounds, turns, threads, alerts: raised, ...summary } = assembled.session;
  const revision = raiseRevision(store);
  const rivalsBefore = rivalsOf(store, summary.id);
  saveRounds(store, assembled, revision);
  if (assembled.writes) saveWrites(store, summary.id, assembled.writes);
  for (const turn of turns) saveRulings(store, summary.id, turn);
  store.delete(alerts).where(eq(alerts.session, summary.id)).run();
  for (const alert of raised)
    store
      .insert(alerts)
      .values({ id: alert.id, session: summary.id, kind: alert.kind, at: alert.at, alert })
      .onConflictDoNothing()
      .run();
  keepDismissed(store, summary.id, raised);
  if (!isReplayable(assembled.session)) store.delete(sessions).where(eq(sessions.id, summary.id)).run();
  else {
    const set = { ...listedAs(summary), revision, turns, threads };
    store
      .insert(sessions)
      .values({ id: summary.id, ...set })
      .onConflictDoUpdate({ target: sessions.id, set })
      .run();
  }
  const rivals = [rivalsBefore, rivalsOf(store, summary.id)].flatMap(contenders);
  for (const session of new Set([summary.id, ...rivals])) updateTotals(store, session, revision);
}

/** Removes all that was assembled of a session. Its copied rounds then count in another. The caller holds the write lock. */
export function forgetSession(store: Store, session: string): void {
  const revision = raiseRevision(store);
  const rivals = new Set(contenders(rivalsOf(store, session)));
  store.delete(sessions).where(eq(sessions.id, session)).run();
  for (const table of SESSION_TABLES) store.delete(table).where(eq(table.session, session)).run();
  for (const rival of rivals) updateTotals(store, rival, revision);
}
