// Tells whether deriving has anything to do, without loading the code that does it.

import { crc32 } from "node:zlib";
import { gt } from "drizzle-orm";
import type { Config } from "../../core/analysis/config";
import { evidence, stale } from "../schema";
import type { Store } from "../store/connection";
import { counter } from "../store/counters";
import { hasBacklog } from "./backlog";

/** Raise this with any change to what core/ makes of evidence. Everything is then derived again. */
export const DERIVATION = 21;

export type Settings = Pick<Config, "limits" | "prices">;

/** What the counter `limits` holds once all sessions are marked to be assembled with these. */
export function settingsMark({ limits, prices }: Settings): number {
  const given = { ...limits, ...prices };
  return Object.keys(given).length > 0 ? crc32(JSON.stringify(given)) : 0;
}

function hasEvidenceAfter(store: Store, id: number): boolean {
  return store.select({ id: evidence.id }).from(evidence).where(gt(evidence.id, id)).limit(1).get() !== undefined;
}

/** Whether `catchUp` would change anything. Commands rely on it, so it must know of every kind of work that can wait. */
export function needsDeriving(store: Store, settings: Settings): boolean {
  return (
    counter(store, "derivation") !== DERIVATION ||
    counter(store, "limits") !== settingsMark(settings) ||
    hasBacklog(store) ||
    hasEvidenceAfter(store, counter(store, "read_up_to")) ||
    store.select().from(stale).limit(1).get() !== undefined
  );
}

export function needsIndexing(store: Store): boolean {
  return hasEvidenceAfter(store, counter(store, "indexed_up_to"));
}
