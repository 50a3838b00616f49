// Tells whether deriving has anything to do, without loading the code that does it.

import { type SQL, sql } from "drizzle-orm";
import { backlog, evidence, stale, unreviewed } from "../schema";
import { configChecksum } from "../store/config-file";
import { homeOf, type Store } from "../store/connection";
import { counter } from "../store/counters";

/** Raise this with any change to what core/ makes of evidence. Everything is then derived again. */
export const DERIVATION = 23;

const hasAny = (store: Store, rows: SQL): boolean => store.get(sql`select 1 from ${rows} limit 1`) !== undefined;

function hasEvidenceAfter(store: Store, id: number): boolean {
  return hasAny(store, sql`${evidence} where ${evidence.id} > ${id}`);
}

/** Whether `catchUp` would change anything. Commands rely on it, so it must know of every kind of work that can wait. */
export function needsDeriving(store: Store): boolean {
  return (
    counter(store, "derivation") !== DERIVATION ||
    counter(store, "config") !== configChecksum(homeOf(store)) ||
    hasEvidenceAfter(store, counter(store, "read_up_to")) ||
    [backlog, stale, unreviewed].some((table) => hasAny(store, sql`${table}`))
  );
}

export function needsIndexing(store: Store): boolean {
  return hasEvidenceAfter(store, counter(store, "indexed_up_to"));
}
