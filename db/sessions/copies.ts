// Which of a session's requests count in it, and which in another that holds a copy.

import { and, eq, gte, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Summary } from "../../core/model/session";
import { type Holder, outranks } from "../../core/session/assemble/totals";
import { rounds, sessions } from "../schema";
import { perStore, type Store } from "../store/connection";

const others = alias(rounds, "others");

const queries = perStore((store) => {
  const { id, claim, usage, cost, undercounted, estimated, startedAt } = rounds;
  const ofSession = and(eq(rounds.session, sql.placeholder("session")), gte(rounds.position, sql.placeholder("first")));
  const rival = { id: others.id, session: others.session, claim: others.claim, usage: others.usage };
  return {
    held: store
      .select({ id, claim, usage, cost, undercounted, estimated, startedAt })
      .from(rounds)
      .where(ofSession)
      .orderBy(rounds.position)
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

/** The copies that other sessions hold of this session's requests, from a position on. */
export function rivalsOf(store: Store, session: string, first = 0): (Holder & { id: string })[] {
  return queries(store).rivals.all({ session, first });
}

type Held = Pick<
  typeof rounds.$inferSelect,
  "id" | "claim" | "usage" | "cost" | "undercounted" | "estimated" | "startedAt"
>;

export function heldRounds(store: Store, session: string, first = 0): Held[] {
  return queries(store).held.all({ session, first });
}

export function countRounds(
  store: Store,
  session: string,
  endedAt: number,
): { held: Held[]; counted: Map<string, Held> } {
  const held = heldRounds(store, session);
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
