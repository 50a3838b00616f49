import { brotliCompressSync, brotliDecompressSync, constants, inflateRawSync } from "node:zlib";
import { deflateShort, inflateShort } from "../schema/usual-words";

/** Brotli is smaller and faster, but takes longer to set up. */
const BROTLI_FROM_BYTES = 16 * 1024;
/** From this size on, its quicker setting takes half the time and a twentieth more room. */
const QUICK_FROM_BYTES = 128 * 1024;
/** What has neither mark is plain deflate. No such stream starts with them: they name a kind of block that does not exist. */
const [SHORT_MARK, BROTLI_MARK] = [0x06, 0x07];

export function pack(bytes: Uint8Array): Buffer {
  if (bytes.length < BROTLI_FROM_BYTES) return Buffer.concat([Uint8Array.of(SHORT_MARK), deflateShort(bytes)]);
  const quality = bytes.length < QUICK_FROM_BYTES ? 2 : 1;
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return Buffer.concat([Uint8Array.of(BROTLI_MARK), brotliCompressSync(bytes, { params, chunkSize: 64 * 1024 })]);
}

export function unpack(packed: Uint8Array): Buffer {
  if (packed[0] === SHORT_MARK) return inflateShort(packed.subarray(1));
  return packed[0] === BROTLI_MARK
    ? brotliDecompressSync(packed.subarray(1), { chunkSize: 260 * 1024 })
    : inflateRawSync(packed);
}
