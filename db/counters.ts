import { eq } from "drizzle-orm";
import type { Store } from "./connection";
import { counters } from "./schema";

type Name = (typeof counters.$inferSelect)["name"];

export function counter(store: Store, name: Name): number {
  return store.select().from(counters).where(eq(counters.name, name)).get()?.value ?? 0;
}

export function setCounter(store: Store, name: Name, value: number): void {
  store.insert(counters).values({ name, value }).onConflictDoUpdate({ target: counters.name, set: { value } }).run();
}

/** Rises whenever any session changes. */
export function currentRevision(store: Store): number {
  return counter(store, "revision");
}
