import { brotliCompressSync, brotliDecompressSync, constants, deflateRawSync, inflateRawSync } from "node:zlib";

/** Brotli is smaller and faster, but takes longer to set up. */
const BROTLI_FROM_BYTES = 16 * 1024;
/** No deflate stream starts with this byte: it names a kind of block that does not exist. */
const BROTLI_MARK = 0x07;

export function pack(bytes: Uint8Array): Buffer {
  if (bytes.length < BROTLI_FROM_BYTES) return deflateRawSync(bytes, { level: 4 });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return Buffer.concat([Uint8Array.of(BROTLI_MARK), brotliCompressSync(bytes, { params, chunkSize: 64 * 1024 })]);
}

export function unpack(packed: Uint8Array): Buffer {
  return packed[0] === BROTLI_MARK
    ? brotliDecompressSync(packed.subarray(1), { chunkSize: 128 * 1024 })
    : inflateRawSync(packed);
}
