// The names under which nothing is stored any more. Only their digests are kept.

import { and, eq, isNull, sql } from "drizzle-orm";
import { digest } from "../../core/util/digest";
import { withheld } from "../schema";
import { perStore, type Store } from "../store/connection";

export type Mark = Omit<typeof withheld.$inferSelect, "name">;

const statements = perStore((store) => ({
  any: store.select().from(withheld).limit(1).prepare(),
  find: store
    .select()
    .from(withheld)
    .where(eq(withheld.name, sql.placeholder("name")))
    .prepare(),
}));

export function hasMarks(store: Store): boolean {
  return statements(store).any.get() !== undefined;
}

export function markOf(store: Store, name: string): Mark | undefined {
  return statements(store).find.get({ name: digest(name) });
}

export function setMark(store: Store, name: string, { until, exclusion, sweepFrom }: Mark): void {
  const set = { until, exclusion, sweepFrom };
  store
    .insert(withheld)
    .values({ name: digest(name), ...set })
    .onConflictDoUpdate({ target: withheld.name, set })
    .run();
}

/** Only config.json lifts an exclusion. */
export function liftMark(store: Store, name: string): void {
  store
    .delete(withheld)
    .where(and(eq(withheld.name, digest(name)), isNull(withheld.exclusion)))
    .run();
}
