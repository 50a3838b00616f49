// Every request repeats the conversation before it. Bodies are therefore cut into chunks by content, and each chunk is
// kept once. A prune frees chunks and their ids are used again, so an id is good only within a transaction.

import { hash as hashOf } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { type ChunkSize, closesGroup, cutIntoChunks } from "../../core/util/chunking";
import { list } from "../../core/util/json";
import { chunks, type Manifest } from "../schema";
import { perStore, type Store } from "../store/connection";
import { pack, unpack } from "../store/packing";

const CHUNK_SIZE: ChunkSize = { min: 512, max: 32 * 1024, bits: 11 };
const GROUP_BITS = 5;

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

const packedAhead = new WeakMap<Uint8Array, { hash: Buffer; deflated: Buffer }>();

const hashOfChunk = (bytes: Uint8Array): Buffer => hashOf("sha256", bytes, "buffer");

/** Does the slowest part of `putWhole` before the write lock is taken, so that another thread can write meanwhile. */
export function packAhead(bytes: Uint8Array): void {
  packedAhead.set(bytes, { hash: hashOfChunk(bytes), deflated: pack(bytes) });
}

export function putChunk(store: Store, bytes: Uint8Array): number {
  const { find, insert } = statements(store);
  const { hash = hashOfChunk(bytes), deflated } = packedAhead.get(bytes) ?? {};
  return find.get({ hash })?.id ?? Number(insert.run({ hash, deflated: deflated ?? pack(bytes) }).lastInsertRowid);
}

export function getChunk(store: Store, id: number): Buffer {
  const row = statements(store).read.get({ id });
  if (!row) throw new Error(`the database is damaged: chunk ${id} is missing`);
  return unpack(row.deflated);
}

/** For bytes that nothing else repeats, which compress better whole. */
export function putWhole(store: Store, bytes: Uint8Array): Manifest {
  return { groups: [], tail: [putChunk(store, bytes)] };
}

export function putManifest(store: Store, ids: number[]): Manifest {
  const manifest: Manifest = { groups: [], tail: [] };
  for (const id of ids) {
    manifest.tail.push(id);
    if (closesGroup(id, GROUP_BITS))
      manifest.groups.push(putChunk(store, Buffer.from(JSON.stringify(manifest.tail.splice(0)))));
  }
  return manifest;
}

export function putSliced(store: Store, bytes: Uint8Array): Manifest {
  return putManifest(
    store,
    Array.from(cutIntoChunks(bytes, CHUNK_SIZE), (chunk) => putChunk(store, chunk)),
  );
}

export function chunksOf(store: Store, { groups, tail }: Manifest): number[] {
  return [...groups.flatMap((group) => list(JSON.parse(getChunk(store, group).toString())).map(Number)), ...tail];
}

export function getBytes(store: Store, manifest: Manifest): Buffer {
  const parts = chunksOf(store, manifest).map((id) => getChunk(store, id));
  return parts[0] && parts.length === 1 ? parts[0] : Buffer.concat(parts);
}
