// Moves facts to their session when a later record shows which it is.

import { and, eq, ne, sql } from "drizzle-orm";
import { sessionOfName, type Tie } from "../../core/protocols/wire/ties";
import { facts, ties } from "../schema";
import { perStore, type Store } from "../store/connection";

const statements = perStore((store) => ({
  from: store
    .select()
    .from(ties)
    .where(eq(ties.name, sql.placeholder("name")))
    .prepare(),
  to: store
    .select()
    .from(ties)
    .where(eq(ties.to, sql.placeholder("name")))
    .prepare(),
}));

export function tiesFrom(store: Store, name: string): Pick<Tie, "to" | "strength">[] {
  return statements(store).from.all({ name });
}

export function sessionFor(store: Store, name: string): string {
  return sessionOfName(name, (from) => tiesFrom(store, from));
}

/** The session's id, and every name that leads to it. */
export function namesTiedTo(store: Store, session: string): string[] {
  const names = new Set([session]);
  for (const name of names)
    for (const tied of statements(store).to.all({ name }))
      if (sessionFor(store, tied.name) === session) names.add(tied.name);
  return [...names];
}

export interface Move {
  evidence: number;
  from: string;
  to: string;
}

/** The caller holds the write lock. */
export function saveTies(store: Store, found: Tie[]): Move[] {
  const isNew = ({ name, to, strength }: Tie): boolean =>
    store.insert(ties).values({ name, to, strength }).onConflictDoNothing().run().changes > 0;
  const affected = new Set(found.filter(isNew).map(({ name }) => name));
  for (const name of affected) for (const tied of statements(store).to.all({ name })) affected.add(tied.name);
  return [...affected].flatMap((name) => {
    const to = sessionFor(store, name);
    const astray = and(eq(facts.name, name), ne(facts.session, to));
    const moved = store.select({ evidence: facts.evidence, from: facts.session }).from(facts).where(astray).all();
    if (moved.length > 0) store.update(facts).set({ session: to }).where(astray).run();
    return moved.map((move) => ({ ...move, to }));
  });
}
