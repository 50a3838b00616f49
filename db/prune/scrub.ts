// Deleted rows linger in free pages, in the log and in the search index, and their chunks are still there.

import { statSync } from "node:fs";
import { and, eq, inArray } from "drizzle-orm";
import { sum } from "../../core/util/collections";
import { formatBytes } from "../../core/util/format";
import { pause } from "../../core/util/pause";
import { errorMessage } from "../../core/util/text";
import { evidenceAfter, latestEvidence } from "../evidence";
import { chunksOf } from "../evidence/chunks";
import { chunks, counters, evidence } from "../schema";
import { compactIndex } from "../search";
import { among, homeOf, reading, type Store, writing } from "../store/connection";
import { counter } from "../store/counters";
import { DiskFullError, namingFullDisk } from "../store/disk";
import { dropIndex, foldLog, howToMakeRoom, inBatches, isShortOfRoom, shrink, usedBytes } from "./room";

const READERS_MS = 30_000;
const PAGE = 5000;
const IN_MEMORY_BYTES = 1024 ** 3;

export class NoRoomToRewrite extends Error {
  constructor(store: Store) {
    const used = usedBytes(store);
    const temporary = used > IN_MEMORY_BYTES ? ` The temporary folder needs ${formatBytes(used)} too.` : "";
    super(
      `The records are deleted, but some of their bytes stay until the database is rewritten. The disk that holds ${homeOf(store)} is too full for that. ${howToMakeRoom(2 * used)}${temporary}`,
    );
  }
}

export function diskBytes(store: Store): number {
  return sum(["", "-wal"], (suffix) => statSync(store.$client.name + suffix, { throwIfNoEntry: false })?.size ?? 0);
}

/** Each piece with the chunks that it is made of. Those of a group are given only once. */
export function* chunkUses(store: Store, ids: number[]): Generator<[id: number, chunks: number[]]> {
  const { id, body, reply } = evidence;
  const opened = new Set<number>();
  for (let start = 0; start < ids.length; start += PAGE) {
    const page = ids.slice(start, start + PAGE);
    const rows = store
      .select({ id, body, reply })
      .from(evidence)
      .where(inArray(id, among(page)))
      .all();
    const byId = new Map(rows.map((row) => [row.id, row.reply ? [row.body, row.reply] : [row.body]]));
    for (const piece of page) {
      const used = (byId.get(piece) ?? []).flatMap(({ groups, tail }) => {
        const fresh = groups.filter((group) => !opened.has(group) && opened.add(group));
        return [...fresh, ...chunksOf(store, { groups: fresh, tail })];
      });
      yield [piece, used];
    }
  }
}

function unusedChunks(store: Store): Set<number> {
  const all = store.select({ id: chunks.id }).from(chunks).all();
  const unused = new Set(all.map(({ id }) => id));
  for (const [, used] of chunkUses(store, evidenceAfter(store, 0))) for (const id of used) unused.delete(id);
  return unused;
}

/** A new request may find any chunk and make it its own, so each batch looks at what has been stored since. */
function dropUnusedChunks(store: Store): void {
  const look = (): { unused: Set<number>; upTo: number; erasures: number } => ({
    unused: unusedChunks(store),
    upTo: latestEvidence(store),
    erasures: counter(store, "erasures"),
  });
  let seen = reading(store, look);
  inBatches(store, [...seen.unused], seen.unused.size, (batch) => {
    // Another prune has changed pieces in place.
    if (counter(store, "erasures") !== seen.erasures) seen = look();
    const newer = evidenceAfter(store, seen.upTo);
    for (const [, used] of chunkUses(store, newer)) for (const id of used) seen.unused.delete(id);
    const gone = batch.filter((id) => seen.unused.has(id));
    store
      .delete(chunks)
      .where(inArray(chunks.id, among(gone)))
      .run();
  });
}

/** Frees what can be freed with no room to rewrite the database. */
export function freeSpace(store: Store): void {
  dropIndex(store);
  dropUnusedChunks(store);
  shrink(store);
}

/** Even with secure_delete, SQLite leaves copies of rows in pages that it has rearranged. */
function rewrite(store: Store): void {
  const { $client: client } = store;
  const vacuum = (): unknown => client.exec("pragma auto_vacuum = incremental; vacuum");
  try {
    vacuum();
  } catch (error) {
    const isFull = namingFullDisk(homeOf(store), error) instanceof DiskFullError;
    if (!isFull || usedBytes(store) > IN_MEMORY_BYTES) throw error;
    // SQLite's own copy goes to the temporary folder, which may be on the same disk.
    foldLog(store);
    client.pragma("temp_store = memory");
    try {
      vacuum();
    } finally {
      client.pragma("temp_store = default");
    }
  }
}

/** The log can be emptied only when nobody reads from it. */
function emptyLog(store: Store, deadline: number): void {
  while (store.$client.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0) {
    if (Date.now() > deadline) throw new Error("another program keeps reading it");
    pause(50);
  }
}

export function scrub(store: Store, patienceMs = READERS_MS): void {
  const home = homeOf(store);
  try {
    const since = counter(store, "unscrubbed_since");
    if (isShortOfRoom(store)) freeSpace(store);
    else dropUnusedChunks(store);
    // An attempt would only fill the disk.
    if (isShortOfRoom(store)) throw new DiskFullError(home);
    writing(store, () => compactIndex(store));
    if (isShortOfRoom(store)) foldLog(store);
    rewrite(store);
    emptyLog(store, Date.now() + patienceMs);
    store
      .delete(counters)
      .where(and(eq(counters.name, "unscrubbed_since"), eq(counters.value, since)))
      .run();
    foldLog(store);
  } catch (error) {
    if (namingFullDisk(home, error) instanceof DiskFullError) {
      foldLog(store);
      throw new NoRoomToRewrite(store);
    }
    const cause = errorMessage(error);
    throw new Error(
      `The records are deleted, but their bytes are still in ${store.$client.name}: ${cause}. Run the same reins prune again.`,
    );
  }
}
