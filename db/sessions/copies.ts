// Which of a session's requests count in it, and which in another that holds a copy.

import { and, eq, gte, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Summary } from "../../core/model/session";
import {
  type CompareAge,
  compareAge,
  contenders,
  type Holder,
  outranks,
  type Starts,
} from "../../core/session/assemble/copies";
import { remembered } from "../../core/util/memo";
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
    starts: store
      .select({ id, startedAt })
      .from(rounds)
      .where(eq(rounds.session, sql.placeholder("session")))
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

export type Rival = Holder & { id: string };

/** The copies that other sessions hold of this session's requests, from a position on. */
export function rivalsOf(store: Store, session: string, first = 0): Rival[] {
  return queries(store).rivals.all({ session, first });
}

/** Only a tie needs it, so it reads a session's rounds when it is first asked. */
function ageIn(store: Store): CompareAge {
  const [starts, compared] = [new Map<string, Starts>(), new Map<string, number>()];
  const read = (session: string): Starts =>
    new Map(
      queries(store)
        .starts.all({ session })
        .map(({ id, startedAt }) => [id, startedAt]),
    );
  const startsOf = (session: string): Starts => remembered(starts, session, () => read(session));
  return (a, b) => remembered(compared, `${a}\0${b}`, () => compareAge(startsOf(a), startsOf(b)));
}

/** The sessions whose totals may change with the one that has these rivals. */
export function contendersAmong(store: Store, ...rivals: Rival[][]): Set<string> {
  const byAge = ageIn(store);
  return new Set(rivals.flatMap((own) => contenders(own, byAge)));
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
  const byAge = ageIn(store);
  for (const rival of rivalsOf(store, session)) {
    const own = counted.get(rival.id);
    if (own && outranks(rival, { session, endedAt, claim: own.claim, usage: own.usage }, byAge))
      counted.delete(rival.id);
  }
  return { held, counted };
}

/** The session's rounds that count in another. */
export function copiedRounds(store: Store, session: Summary): Set<string> {
  const { held, counted } = countRounds(store, session.id, session.endedAt);
  return new Set(held.map(({ id }) => id).filter((id) => !counted.has(id)));
}
