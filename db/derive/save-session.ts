import { and, eq, getTableColumns, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { allTokens, roundUsage } from "../../core/model/usage";
import type { Round, Summary } from "../../core/model/vocabulary";
import { type Assembled, isReplayable } from "../../core/session/assemble";
import { contenders, type Holder, outranks, sessionTotals } from "../../core/session/assemble/totals";
import { digest } from "../../core/util/digest";
import { remembered } from "../../core/util/memo";
import { denialsOf } from "../../core/views/start-page/attention";
import { alerts, retries, rounds, SESSION_TABLES, sessions } from "../schema";
import { listedAs } from "../sessions/list";
import { forgetRulings, saveRulings } from "../sessions/rulings";
import { saveSpending } from "../sessions/spending";
import { saveWrites } from "../sessions/writes";
import { perStore, type Store } from "../store/connection";
import { raiseRevision } from "../store/counters";

const others = alias(rounds, "others");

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

const queries = perStore((store) => {
  const { id, claim, usage, cost, undercounted, digest, startedAt } = rounds;
  const ofSession = eq(rounds.session, sql.placeholder("session"));
  const rival = { id: others.id, session: others.session, claim: others.claim, usage: others.usage };
  return {
    digests: store.select({ id, digest }).from(rounds).where(ofSession).prepare(),
    held: store
      .select({ id, claim, usage, cost, undercounted, startedAt })
      .from(rounds)
      .where(ofSession)
      .orderBy(id)
      .prepare(),
    rivals: store
      .select({ ...rival, endedAt: sessions.endedAt })
      .from(rounds)
      .innerJoin(others, and(eq(others.id, rounds.id), ne(others.session, rounds.session)))
      .innerJoin(sessions, eq(sessions.id, others.session))
      .where(ofSession)
      .prepare(),
  };
});

/** The copies that other sessions hold of this session's requests. */
function rivalsOf(store: Store, session: string): (Holder & { id: string })[] {
  return queries(store).rivals.all({ session });
}

type Held = Pick<typeof rounds.$inferSelect, "id" | "claim" | "usage" | "cost" | "undercounted" | "startedAt">;

function countRounds(store: Store, session: string, endedAt: number): { held: Held[]; counted: Map<string, Held> } {
  const held = queries(store).held.all({ session });
  const counted = new Map(held.map((round) => [round.id, round]));
  for (const rival of rivalsOf(store, session)) {
    const own = counted.get(rival.id);
    if (own && outranks(rival, { session, endedAt, claim: own.claim, usage: own.usage })) counted.delete(rival.id);
  }
  return { held, counted };
}

/** The session's rounds that count in another. */
export function copiedRounds(store: Store, session: Summary): Set<string> {
  const { held, counted } = countRounds(store, session.id, session.endedAt);
  return new Set(held.map(({ id }) => id).filter((id) => !counted.has(id)));
}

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
  const stored = queries(store).digests.all({ session: session.id });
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
