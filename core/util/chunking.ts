// Content-defined chunking. Bytes are cut where their content says so, which gives the same chunks for the same text
// wherever it stands.

import { hash as hashOf } from "node:crypto";

export interface ChunkSize {
  min: number;
  max: number;
  /** A cut needs this many zero bits in the rolling hash. */
  bits: number;
}

const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  hashOf("sha256", Uint8Array.of(byte), "buffer").readInt32LE(),
);

function chunkEnd(bytes: Uint8Array, start: number, { min, max, bits }: ChunkSize): number {
  const limit = Math.min(bytes.length, start + max);
  let hash = 0;
  for (let at = start + min; at < limit; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0;
    if (hash >>> (32 - bits) === 0) return at + 1;
  }
  return limit;
}

export function* cutIntoChunks(bytes: Uint8Array, size: ChunkSize): Generator<Uint8Array> {
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = chunkEnd(bytes, start, size);
    yield bytes.subarray(start, end);
  }
}

/** Cuts a list of chunks by content too, after one in `2 ** bits`. Such lists would otherwise grow quadratically. */
export function closesGroup(id: number, bits: number): boolean {
  return Math.imul(id, 0x9e3779b1) >>> (32 - bits) === 0;
}
