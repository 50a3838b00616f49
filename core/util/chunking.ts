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

export function chunkEnd(bytes: Uint8Array, start: number, { min, max, bits }: ChunkSize): number {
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

/** A string of JSON with this many bytes has chunks of its own. No cut depends on bytes that are further ahead. */
export const LONG_STRING = 1024;
const IN_STRINGS: ChunkSize = { min: 4096, max: 32 * 1024, bits: 11 };
const BETWEEN_STRINGS: ChunkSize = { min: 512, max: 32 * 1024, bits: 10 };
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

/** The first that is not escaped, or else the end. */
function nextQuote(bytes: Uint8Array, from: number, end: number): number {
  let at = from;
  while (at < end && (bytes[at] !== QUOTE || bytes[at - 1] === BACKSLASH)) at++;
  return Math.min(at, end);
}

/**
 * Where the chunk that begins at `start` ends, for JSON. What is around a long text changes from one request to the
 * next, as a cache marker moves on, so the text is cut out by its quotes. Any other bytes are cut well enough too.
 */
export function jsonChunkEnd(bytes: Uint8Array, start: number): number {
  const isInString = start > 0 && bytes[start] !== QUOTE;
  if (isInString) return nextQuote(bytes, start + 1, chunkEnd(bytes, start, IN_STRINGS));
  const end = chunkEnd(bytes, start, BETWEEN_STRINGS);
  let quote = start;
  while (quote < end) {
    const next = nextQuote(bytes, quote + 1, Math.min(quote + LONG_STRING, bytes.length));
    if (next === quote + LONG_STRING) return quote + 1;
    quote = next;
  }
  return quote;
}

/** Cuts a list of chunks by content too, after one in `2 ** bits`. Such lists would otherwise grow quadratically. */
export function closesGroup(id: number, bits: number): boolean {
  return Math.imul(id, 0x9e3779b1) >>> (32 - bits) === 0;
}
