import { and, eq, gte, sql } from "drizzle-orm";
import type { Round } from "../../core/model/rounds";
import { roundUsage } from "../../core/model/usage";
import type { Assembled } from "../../core/session/assemble";
import { digest } from "../../core/util/digest";
import { denialsOf } from "../../core/views/start-page/attention";
import { retries, rounds } from "../schema";
import { packRound } from "../schema/packed-round";
import { forgetRulings, saveRulings } from "../sessions/rulings";
import { perStore, type Store } from "../store/connection";

const statements = perStore((store) => {
  const given = sql.placeholder;
  const row = { session: given("session"), id: given("id") };
  const ofSession = eq(rounds.session, row.session);
  return {
    put: store.$client.prepare(`insert or replace into rounds
      (session, id, position, revision, claim, usage, cost, undercounted, estimated, started_at, digest, round, denials)
      values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, '[]'))`),
    dropAll: store.delete(rounds).where(ofSession).prepare(),
    stored: store
      .select({ id: rounds.id, digest: rounds.digest, position: rounds.position })
      .from(rounds)
      .where(and(ofSession, gte(rounds.position, given("position"))))
      .prepare(),
    drop: store
      .delete(rounds)
      .where(and(ofSession, eq(rounds.id, row.id)))
      .prepare(),
    putRetry: store
      .insert(retries)
      .values({ session: row.session, id: row.id, round: given("round") })
      .onConflictDoUpdate({ target: [retries.session, retries.id], set: { round: sql`excluded.round` } })
      .prepare(),
    dropRetries: store
      .delete(retries)
      .where(and(eq(retries.session, row.session), eq(retries.round, row.id)))
      .prepare(),
  };
});

/** The columns that totals are made from. */
function billOf(round: Round): unknown[] {
  const { cost, undercounted = false, estimated = false, startedAt } = round;
  return [JSON.stringify(roundUsage(round)), cost, Number(undercounted), Number(estimated), startedAt];
}

interface Packing {
  digest: string;
  packed(): Buffer;
}

function packingOf(round: Round): Packing {
  const json = JSON.stringify(round);
  return { digest: digest(json), packed: () => packRound(json) };
}

const packedAhead = new WeakMap<Round, Packing>();

/** Where all are new, this is done before the write lock is taken, so that another thread can write meanwhile. */
export function packRoundsAhead(all: Round[]): void {
  for (const round of all) {
    const packing = packingOf(round);
    const packed = packing.packed();
    packedAhead.set(round, { digest: packing.digest, packed: () => packed });
  }
}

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
    const packing = packedAhead.get(round) ?? packingOf(round);
    const current = `${position} ${claim} ${packing.digest}`;
    const before = leftOver.get(round.id);
    leftOver.delete(round.id);
    if (before?.digest === current) continue;
    changed.push({ id: round.id, position });
    if (before) dropRetries.run(place);
    for (const { id } of round.retries) putRetry.run({ session: session.id, id, round: round.id });
    saveRulings(store, session.id, round);
    const content = [current, packing.packed(), JSON.stringify(denialsOf(round))];
    put.run(session.id, round.id, position, revision, claim, billOf(round), content);
  }
  for (const { id, position } of leftOver.values()) {
    changed.push({ id, position });
    forgetRulings(store, session.id, id);
    for (const statement of [drop, dropRetries]) statement.run({ session: session.id, id });
  }
  return changed;
}

/** For the light pass: only what totals are made from. Deriving replaces these rows. The caller holds the write lock. */
export function saveBills(store: Store, { session, claims }: Assembled, revision: number): void {
  const { dropAll, put } = statements(store);
  dropAll.run({ session: session.id });
  const noContent = ["", Buffer.alloc(0), null];
  for (const [position, round] of session.rounds.entries())
    put.run(session.id, round.id, position, revision, claims.get(round.id) ?? 0, billOf(round), noContent);
}
