// Every request repeats the conversation before it. Bodies are therefore cut where their content says so, which
// gives the same chunks for the same text wherever it stands, and each chunk is kept once. A prune frees chunks and
// their ids are used again, so an id is good only within a transaction.

import { hash as hashOf } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { list } from "../../core/util/json";
import { chunks, type Manifest } from "../schema";
import { perStore, type Store } from "../store/connection";
import { pack, unpack } from "../store/packing";

const MIN_CHUNK = 512;
const MAX_CHUNK = 32 * 1024;
/** A cut needs this many zero bits in the rolling hash: one position in 2,048. */
const CUT_BITS = 11;
/** One chunk in 32 closes a group. Without groups the lists alone would grow with the square of a session's length. */
const GROUP_BITS = 5;

const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  hashOf("sha256", Uint8Array.of(byte), "buffer").readInt32LE(),
);

const statements = perStore((store) => ({
  find: store
    .select({ id: chunks.id })
    .from(chunks)
    .where(eq(chunks.hash, sql.placeholder("hash")))
    .prepare(),
  insert: store
    .insert(chunks)
    .values({ hash: sql.placeholder("hash"), deflated: sql.placeholder("deflated") })
    .prepare(),
  read: store
    .select({ deflated: chunks.deflated })
    .from(chunks)
    .where(eq(chunks.id, sql.placeholder("id")))
    .prepare(),
}));

function chunkEnd(bytes: Uint8Array, start: number): number {
  const limit = Math.min(bytes.length, start + MAX_CHUNK);
  let hash = 0;
  for (let at = start + MIN_CHUNK; at < limit; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0;
    if (hash >>> (32 - CUT_BITS) === 0) return at + 1;
  }
  return limit;
}

function putChunk(store: Store, bytes: Uint8Array): number {
  const { find, insert } = statements(store);
  const hash = hashOf("sha256", bytes, "buffer");
  return find.get({ hash })?.id ?? Number(insert.run({ hash, deflated: pack(bytes) }).lastInsertRowid);
}

function getChunk(store: Store, id: number): Buffer {
  const row = statements(store).read.get({ id });
  if (!row) throw new Error(`the database is damaged: chunk ${id} is missing`);
  return unpack(row.deflated);
}

/** For bytes that nothing else repeats, which compress better whole. */
export function putWhole(store: Store, bytes: Uint8Array): Manifest {
  return { groups: [], tail: [putChunk(store, bytes)] };
}

export function putSliced(store: Store, bytes: Uint8Array): Manifest {
  const manifest: Manifest = { groups: [], tail: [] };
  for (let start = 0; start < bytes.length; ) {
    const end = chunkEnd(bytes, start);
    const id = putChunk(store, bytes.subarray(start, end));
    manifest.tail.push(id);
    if (Math.imul(id, 0x9e3779b1) >>> (32 - GROUP_BITS) === 0) {
      manifest.groups.push(putChunk(store, Buffer.from(JSON.stringify(manifest.tail.splice(0)))));
    }
    start = end;
  }
  return manifest;
}

export function chunksOf(store: Store, { groups, tail }: Manifest): number[] {
  return [...groups.flatMap((group) => list(JSON.parse(getChunk(store, group).toString())).map(Number)), ...tail];
}

export function getBytes(store: Store, manifest: Manifest): Buffer {
  const parts = chunksOf(store, manifest).map((id) => getChunk(store, id));
  return parts[0] && parts.length === 1 ? parts[0] : Buffer.concat(parts);
}
