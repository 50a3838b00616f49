import { and, eq, getTableColumns, gte, sql } from "drizzle-orm";
import { roundUsage } from "../../core/model/usage";
import type { Assembled } from "../../core/session/assemble";
import { digest } from "../../core/util/digest";
import { denialsOf } from "../../core/views/start-page/attention";
import { retries, rounds } from "../schema";
import { forgetRulings, saveRulings } from "../sessions/rulings";
import { perStore, type Store } from "../store/connection";

const statements = perStore((store) => {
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
  const ofSession = eq(rounds.session, row.session);
  return {
    put: store
      .insert(rounds)
      .values(row)
      .onConflictDoUpdate({ target: [rounds.session, rounds.id], set })
      .prepare(),
    stored: store
      .select({ id: rounds.id, digest: rounds.digest, position: rounds.position })
      .from(rounds)
      .where(and(ofSession, gte(rounds.position, row.position)))
      .prepare(),
    drop: store
      .delete(rounds)
      .where(and(ofSession, eq(rounds.id, row.id)))
      .prepare(),
    putRetry: store
      .insert(retries)
      .values({ session: row.session, id: row.id, round: row.round })
      .onConflictDoUpdate({ target: [retries.session, retries.id], set: { round: sql`excluded.round` } })
      .prepare(),
    dropRetries: store
      .delete(retries)
      .where(and(eq(retries.session, row.session), eq(retries.round, row.id)))
      .prepare(),
  };
});

/** A round that was written or deleted. */
export interface Changed {
  id: string;
  position: number;
}

/** Replaces the rounds from position `first` on. The caller holds the write lock. */
export function saveRounds(store: Store, { session, claims }: Assembled, revision: number, first = 0): Changed[] {
  const { put, stored, drop, putRetry, dropRetries } = statements(store);
  const leftOver = new Map(stored.all({ session: session.id, position: first }).map((row) => [row.id, row]));
  const changed: Changed[] = [];
  for (const [index, round] of session.rounds.entries()) {
    const [place, position] = [{ session: session.id, id: round.id }, first + index];
    const claim = claims.get(round.id) ?? 0;
    const current = `${position} ${claim} ${digest(JSON.stringify(round))}`;
    const before = leftOver.get(round.id);
    leftOver.delete(round.id);
    if (before?.digest === current) continue;
    changed.push({ id: round.id, position });
    if (before) dropRetries.run(place);
    for (const { id } of round.retries) putRetry.run({ session: session.id, id, round: round.id });
    saveRulings(store, session.id, round);
    put.run({
      ...place,
      position,
      revision,
      claim,
      usage: roundUsage(round),
      cost: round.cost,
      undercounted: round.undercounted ?? false,
      estimated: round.estimated ?? false,
      digest: current,
      round,
      startedAt: round.startedAt,
      denials: JSON.stringify(denialsOf(round)),
    });
  }
  for (const { id, position } of leftOver.values()) {
    changed.push({ id, position });
    forgetRulings(store, session.id, id);
    for (const statement of [drop, dropRetries]) statement.run({ session: session.id, id });
  }
  return changed;
}

const billStatements = perStore(({ $client: client }) => ({
  forget: client.prepare("delete from rounds where session = ?"),
  put: client.prepare(`insert or replace into rounds
    (session, id, position, revision, claim, usage, cost, undercounted, estimated, started_at, digest, round)
    values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', x'')`),
}));

/** For the light pass: only what totals are made from. Deriving replaces these rows. The caller holds the write lock. */
export function saveBills(store: Store, { session, claims }: Assembled, revision: number): void {
  const { forget, put } = billStatements(store);
  forget.run(session.id);
  for (const [position, round] of session.rounds.entries()) {
    const { id, cost, undercounted = false, estimated = false, startedAt } = round;
    const bill = [JSON.stringify(roundUsage(round)), cost, Number(undercounted), Number(estimated), startedAt];
    put.run(session.id, id, position, revision, claims.get(id) ?? 0, ...bill);
  }
}
