import { randomBytes } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { counters, identity } from "../schema";
import { perStore, type Store, writing } from "./connection";

type Name = (typeof counters.$inferSelect)["name"];

const statements = perStore((store) => {
  const [name, value] = [sql.placeholder("name"), sql.placeholder("value")];
  const set = { value: sql`excluded.value` };
  return {
    get: store.select().from(counters).where(eq(counters.name, name)).prepare(),
    set: store.insert(counters).values({ name, value }).onConflictDoUpdate({ target: counters.name, set }).prepare(),
  };
});

export function counter(store: Store, name: Name): number {
  return statements(store).get.get({ name })?.value ?? 0;
}

export function setCounter(store: Store, name: Name, value: number): void {
  statements(store).set.run({ name, value });
}

/** Rises whenever any session changes. */
export function currentRevision(store: Store): number {
  return counter(store, "revision");
}

/** Has open pages look again. Returns the new revision. The caller holds the write lock. */
export function raiseRevision(store: Store): number {
  const revision = currentRevision(store) + 1;
  setCounter(store, "revision", revision);
  return revision;
}

/** The name that marks this store's exports. */
export const storeId = perStore((store): string => {
  const known = (): string | undefined => store.select().from(identity).get()?.id;
  const make = (): string =>
    store
      .insert(identity)
      .values({ id: randomBytes(8).toString("hex") })
      .returning()
      .get().id;
  return known() ?? writing(store, () => known() ?? make());
});
