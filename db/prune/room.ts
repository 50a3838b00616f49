// Erasing where the disk has little room. Every step is a transaction, so a prune that is stopped harms nothing.

import { attempt } from "../../core/util/attempt";
import { formatBytes } from "../../core/util/format";
import { pause } from "../../core/util/pause";
import { clearIndex } from "../search";
import { homeOf, type Store, writing } from "../store/connection";
import { counter, setCounter } from "../store/counters";
import { DiskFullError, freeBytes, namingFullDisk } from "../store/disk";

/** A process that waits for the lock tries again within this time. */
const TURN_MS = 110;
const PAGES_AT_ONCE = 4096;
/** Beyond the pages themselves: the log's headers and index. */
const OVERHEAD = { share: 1.02, bytes: 128 * 1024 };

const pragma = (store: Store, name: string): number => Number(store.$client.pragma(name, { simple: true }));

/** The size that the file has once its free pages are gone. */
export function usedBytes(store: Store): number {
  return (pragma(store, "page_count") - pragma(store, "freelist_count")) * pragma(store, "page_size");
}

/** Whether the log could not hold a copy of the database, as rewriting it takes. */
export function isShortOfRoom(store: Store): boolean {
  return freeBytes(homeOf(store)) < usedBytes(store) * OVERHEAD.share + OVERHEAD.bytes;
}

export function howToMakeRoom(bytes: number): string {
  const wanted = formatBytes(Math.ceil(bytes / 1e6 + 1) * 1e6);
  return `Free ${wanted} on it, and run the same reins prune again. Or first stop Reins, move that folder to another disk, and set REINS_HOME to its new place.`;
}

/** Gives the log's space back, and cuts the file to its size. There may be no room even for that, until more is erased. */
export function foldLog(store: Store): void {
  try {
    store.$client.pragma("wal_checkpoint(TRUNCATE)");
  } catch (error) {
    if (!(namingFullDisk(homeOf(store), error) instanceof DiskFullError)) throw error;
  }
}

/** Taking sessions out of the search index means writing it anew. Dropping it takes no room, and it is built again. */
export function dropIndex(store: Store): void {
  writing(store, () => {
    clearIndex(store);
    setCounter(store, "erasures", counter(store, "erasures") + 1);
  });
}

/** Short transactions, so that recording goes on between them. One that the disk has no room for is done in halves. */
export function inBatches<Item>(store: Store, items: Item[], most: number, work: (batch: Item[]) => void): void {
  for (let start = 0, size = most; start < items.length; ) {
    const batch = items.slice(start, start + size);
    if (isShortOfRoom(store)) foldLog(store);
    try {
      writing(store, () => work(batch));
    } catch (error) {
      if (!(error instanceof DiskFullError) || batch.length === 1) throw error;
      size = Math.ceil(batch.length / 2);
      continue;
    }
    start += batch.length;
    size = Math.min(Math.ceil(size * 1.25), most);
    if (start < items.length) pause(TURN_MS);
  }
}

/** Hands the free pages back to the disk. A database that was made without `auto_vacuum` has to be rewritten for that. */
export function shrink(store: Store): void {
  const pages = pragma(store, "auto_vacuum") === 0 ? 0 : pragma(store, "freelist_count");
  inBatches(store, Array.from({ length: pages }), PAGES_AT_ONCE, ({ length }) =>
    store.$client.exec(`pragma incremental_vacuum(${length})`),
  );
  foldLog(store);
}

/** Merging the search index leaves pages free. This hands some back, unless it would have to wait for the lock or for room. */
export function trim(store: Store): void {
  const { $client: client } = store;
  const patienceMs = pragma(store, "busy_timeout");
  client.pragma("busy_timeout = 0");
  attempt(() => writing(store, () => client.exec(`pragma incremental_vacuum(${PAGES_AT_ONCE})`)));
  client.pragma(`busy_timeout = ${patienceMs}`);
}
