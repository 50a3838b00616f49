// Deleted rows linger in free pages, in the log and in the search index, and their chunks are still there.

import { statSync } from "node:fs";
import { and, eq, inArray } from "drizzle-orm";
import { sum } from "../../core/collections";
import { errorMessage } from "../../core/text";
import { chunksOf } from "../chunks";
import { among, pause, type Store, writing } from "../connection";
import { counter } from "../counters";
import { chunks, counters, evidence } from "../schema";
import { compactIndex } from "../search-index";

const READERS_MS = 30_000;
const PAGE = 5000;

export function diskBytes(store: Store): number {
  return sum(["", "-wal"], (suffix) => statSync(store.$client.name + suffix, { throwIfNoEntry: false })?.size ?? 0);
}

/** Each piece with the chunks that it is made of. Those of a group are given only once. */
export function* chunkUses(store: Store, order?: number[]): Generator<[id: number, chunks: number[]]> {
  const { id, body, reply } = evidence;
  const ids =
    order ??
    store
      .select({ id })
      .from(evidence)
      .all()
      .map((row) => row.id);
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

/** All under the write lock, as a new request may find any chunk and make it its own. */
function dropUnusedChunks(store: Store): void {
  const unused = new Set(
    store
      .select({ id: chunks.id })
      .from(chunks)
      .all()
      .map(({ id }) => id),
  );
  for (const [, used] of chunkUses(store)) for (const id of used) unused.delete(id);
  store
    .delete(chunks)
    .where(inArray(chunks.id, among([...unused])))
    .run();
}

/** The log can be emptied only when nobody reads from it. */
function emptyLog(store: Store, deadline: number): void {
  while (store.$client.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0) {
    if (Date.now() > deadline) throw new Error("another program keeps reading it");
    pause(50);
  }
}

export function scrub(store: Store, patienceMs = READERS_MS): void {
  try {
    const since = writing(store, () => {
      dropUnusedChunks(store);
      compactIndex(store);
      return counter(store, "unscrubbed_since");
    });
    // Even with secure_delete, SQLite leaves copies of rows in pages that it has rearranged.
    store.$client.exec("vacuum");
    emptyLog(store, Date.now() + patienceMs);
    store
      .delete(counters)
      .where(and(eq(counters.name, "unscrubbed_since"), eq(counters.value, since)))
      .run();
  } catch (error) {
    const cause = errorMessage(error);
    throw new Error(
      `The records are deleted, but their bytes are still in ${store.$client.name}: ${cause}. Run the same reins prune again.`,
    );
  }
}
