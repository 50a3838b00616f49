import { brotliDecompressSync, constants, unzipSync } from "node:zlib";
import { Decompress } from "fzstd";

/** The most that is kept of one body, before or after decompression. */
export const MAX_BODY_BYTES = 64 * 1024 * 1024;

export class TooLargeError extends Error {
  constructor() {
    super(`the body is larger than ${MAX_BODY_BYTES / 1024 / 1024} MiB`);
  }
}

function unzstd(bytes: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  new Decompress((chunk) => {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new TooLargeError();
    chunks.push(chunk.slice());
  }).push(bytes);
  return Buffer.concat(chunks);
}

// The flush modes let a stream that was cut short give up what it has.
const unzip = (bytes: Uint8Array): Uint8Array =>
  unzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
const unbrotli = (bytes: Uint8Array): Uint8Array =>
  brotliDecompressSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH });

const DECODERS = new Map([
  ["gzip", unzip],
  ["deflate", unzip],
  ["br", unbrotli],
  ["zstd", unzstd],
]);

/** Undoes an HTTP `Content-Encoding`. */
export function decompress(bytes: Uint8Array, contentEncoding: string | undefined): Uint8Array {
  const name = contentEncoding?.trim().toLowerCase();
  if (!name || name === "identity" || bytes.length === 0) return bytes;
  const decode = DECODERS.get(name);
  if (!decode) throw new Error(`unknown content encoding "${name}"`);
  try {
    return decode(bytes);
  } catch (error) {
    throw error instanceof RangeError ? new TooLargeError() : error;
  }
}
