// A request is mostly the one before it. The latest are kept in memory with their chunks, so that only what is new in
// the next is cut and hashed as it is stored, or unpacked as it is loaded.

import { and, eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { jsonChunkEnd, LONG_STRING } from "../../core/util/chunking";
import { remembered } from "../../core/util/memo";
import { evidence, type Manifest } from "../schema";
import { perStore, type Store } from "../store/connection";
import { chunksOf, getChunk, putChunk, putManifest } from "./chunks";

const KEPT = { max: 32, maxSize: 32 * 1024 * 1024, ttl: 10 * 60_000, ttlAutopurge: true };

interface Chunk {
  id: number;
  start: number;
  end: number;
  next?: Chunk;
}

interface Body {
  /** Of its evidence. */
  digest: Buffer;
  manifest: string;
  bytes: Buffer;
  chunks: Map<number, Chunk>;
}

const latest = perStore(() => new LRUCache<Body, Body>(KEPT));

const storedAs = perStore((store) =>
  store
    .select({ id: evidence.id })
    .from(evidence)
    .where(and(eq(evidence.digest, sql.placeholder("digest")), sql`${evidence.body} = ${sql.placeholder("manifest")}`))
    .prepare(),
);

/** For one transaction. A body's ids hold only while its evidence is there, which a prune or a rollback may have ended. */
class EarlierBodies {
  private readonly all: Body[];
  private readonly isStored = new Map<Body, boolean>();

  constructor(private readonly store: Store) {
    this.all = [...latest(store).values()];
  }

  storedAs(digest: Buffer, manifest: Manifest): Body | undefined {
    return this.all.find((body) => body.digest.equals(digest) && body.manifest === JSON.stringify(manifest));
  }

  withChunk(id: number): Body | undefined {
    const check = ({ digest, manifest }: Body): boolean => storedAs(this.store).get({ digest, manifest }) !== undefined;
    return this.all.find((body) => body.chunks.has(id) && remembered(this.isStored, body, () => check(body)));
  }

  /** It takes the place of those that it mostly repeats. */
  add(digest: Buffer, manifest: Manifest, bytes: Buffer, inOrder: Chunk[]): void {
    for (const [index, chunk] of inOrder.entries()) chunk.next = inOrder[index + 1];
    const chunks = new Map(inOrder.map((chunk) => [chunk.id, chunk]));
    for (const [earlier, isStored] of this.isStored) {
      const lost = [...earlier.chunks.keys()].filter((id) => !chunks.has(id));
      if (!isStored || lost.length < earlier.chunks.size / 4) latest(this.store).delete(earlier);
    }
    const body = { digest, manifest: JSON.stringify(manifest), bytes, chunks };
    latest(this.store).set(body, body, { size: bytes.length + 1 });
  }
}

/** With the bytes after it, on which its end depends. */
function isRepeated(earlier: Buffer, { start, end }: Chunk, bytes: Buffer, at: number): boolean {
  const length = end - start + LONG_STRING;
  const fits = start + length <= earlier.length && at + length <= bytes.length;
  return fits && earlier.compare(bytes, at, at + length, start, start + length) === 0;
}

/** The caller holds the write lock, and stores the manifest under the digest that `digestFor` gives. */
export function putRequest(store: Store, body: Uint8Array, digestFor: (manifest: Manifest) => Buffer): Manifest {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const earlier = new EarlierBodies(store);
  const chunks: Chunk[] = [];
  let model: Body | undefined;
  let expected: Chunk | undefined;
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    if (model && expected && isRepeated(model.bytes, expected, bytes, start)) {
      end = start + expected.end - expected.start;
      chunks.push({ id: expected.id, start, end });
      expected = expected.next;
    } else {
      end = jsonChunkEnd(bytes, start);
      const id = putChunk(store, bytes.subarray(start, end));
      chunks.push({ id, start, end });
      model = earlier.withChunk(id);
      expected = model?.chunks.get(id)?.next;
    }
  }
  const manifest = putManifest(
    store,
    chunks.map(({ id }) => id),
  );
  earlier.add(digestFor(manifest), manifest, bytes, chunks);
  return manifest;
}

/** The caller has begun a transaction. The bytes are shared, and must not be changed. */
export function getRequest(store: Store, digest: Buffer, manifest: Manifest): Buffer {
  const earlier = new EarlierBodies(store);
  const same = earlier.storedAs(digest, manifest);
  if (same) return same.bytes;
  const chunks: Chunk[] = [];
  const parts = chunksOf(store, manifest).map((id) => {
    const body = earlier.withChunk(id);
    const known = body?.chunks.get(id);
    const part = body && known ? body.bytes.subarray(known.start, known.end) : getChunk(store, id);
    const start = chunks.at(-1)?.end ?? 0;
    chunks.push({ id, start, end: start + part.length });
    return part;
  });
  const bytes = Buffer.concat(parts);
  earlier.add(digest, manifest, bytes, chunks);
  return bytes;
}
