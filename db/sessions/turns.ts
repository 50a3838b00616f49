import { and, eq, gte, sql } from "drizzle-orm";
import type { Turn } from "../../core/model/session";
import { turns } from "../schema";
import { perStore, type Store } from "../store/connection";

const queries = perStore((store) => {
  const given = sql.placeholder;
  const later = and(eq(turns.session, given("session")), gte(turns.position, given("position")));
  return {
    from: store.select({ turn: turns.turn }).from(turns).where(later).orderBy(turns.position).prepare(),
    drop: store.delete(turns).where(later).prepare(),
    keep: store
      .insert(turns)
      .values({ session: given("session"), position: given("position"), turn: given("turn") })
      .prepare(),
  };
});

export function loadTurns(store: Store, session: string, position = 0): Turn[] {
  return queries(store)
    .from.all({ session, position })
    .map(({ turn }) => turn);
}

export function loadTurn(store: Store, session: string, id: string): Turn | undefined {
  return loadTurns(store, session).find((turn) => turn.id === id);
}

/** Replaces those from `position` on, and returns the ones that it had to write and to delete. */
export function saveTurns(store: Store, session: string, all: Turn[], position = 0): { put: Turn[]; gone: Turn[] } {
  const stored = loadTurns(store, session, position);
  let same = 0;
  while (same < stored.length && JSON.stringify(stored[same]) === JSON.stringify(all[same])) same++;
  const [put, gone] = [all.slice(same), stored.slice(same)];
  if (gone.length > 0) queries(store).drop.run({ session, position: position + same });
  for (const [index, turn] of put.entries())
    queries(store).keep.run({ session, position: position + same + index, turn });
  return { put, gone };
}
