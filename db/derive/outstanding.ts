// Tells whether deriving has anything to do, without loading the code that does it.

import { gt } from "drizzle-orm";
import { evidence, stale, unreviewed } from "../schema";
import { configChecksum } from "../store/config-file";
import { homeOf, type Store } from "../store/connection";
import { counter } from "../store/counters";
import { hasBacklog } from "./backlog";

/** Raise this with any change to what core/ makes of evidence. Everything is then derived again. */
export const DERIVATION = 22;

function hasEvidenceAfter(store: Store, id: number): boolean {
  return store.select({ id: evidence.id }).from(evidence).where(gt(evidence.id, id)).limit(1).get() !== undefined;
}

/** Whether `catchUp` would change anything. Commands rely on it, so it must know of every kind of work that can wait. */
export function needsDeriving(store: Store): boolean {
  return (
    counter(store, "derivation") !== DERIVATION ||
    counter(store, "config") !== configChecksum(homeOf(store)) ||
    hasBacklog(store) ||
    hasEvidenceAfter(store, counter(store, "read_up_to")) ||
    [stale, unreviewed].some((table) => store.select().from(table).limit(1).get() !== undefined)
  );
}

export function needsIndexing(store: Store): boolean {
  return hasEvidenceAfter(store, counter(store, "indexed_up_to"));
}
