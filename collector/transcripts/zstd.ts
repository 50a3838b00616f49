// Reads a file of concatenated zstd frames (RFC 8878). The decoder does not say where a frame ends, and takes a torn
// one for damage, so the frames are measured here by their headers.

import { Decompress } from "fzstd";
import { errorMessage } from "../../core/util/text";

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const MAX_HEADER_BYTES = 18;
const BLOCK_HEADER_BYTES = 3;
const RLE_BLOCK = 1;
/** What the standard asks of every decoder. Each block costs as much time as the window is large. */
const MAX_WINDOW_BYTES = 8 * 1024 * 1024;

export type Read = (offset: number, length: number) => Buffer;

export class UnreadableFrame extends Error {}

/** The length of the frame's header, and of its window. `head` is padded where the file ends. */
function readHeader(head: Buffer): { length: number; window: number } {
  const flags = head.readUInt8(4);
  const isSingleSegment = (flags & 0x20) !== 0;
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
  const sizeAt = (isSingleSegment ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  const descriptor = head.readUInt8(5);
  const window = isSingleSegment
    ? head.subarray(sizeAt, sizeAt + sizeBytes).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  return { length: sizeAt + sizeBytes, window };
}

/** Where the frame at `start` and each of its blocks end. Undefined where it is not whole yet. */
function measureFrame(read: Read, start: number, size: number): { end: number; blocks: number[] } | undefined {
  if (size - start < 8) return undefined;
  const head = Buffer.concat([read(start, MAX_HEADER_BYTES)], MAX_HEADER_BYTES);
  const magic = head.readUInt32LE();
  if ((magic & ~0xf) === SKIPPABLE_MAGIC) {
    const end = start + 8 + head.readUInt32LE(4);
    return end > size ? undefined : { end, blocks: [] };
  }
  if (magic !== MAGIC) throw new UnreadableFrame("not zstd data");
  const { length, window } = readHeader(head);
  if (window > MAX_WINDOW_BYTES) throw new UnreadableFrame("its window is over 8 MiB; unpack it with zstd -d first");
  const checksumBytes = head.readUInt8(4) & 4;
  const blocks: number[] = [];
  for (let end = start + length; ; ) {
    const bytes = read(end, BLOCK_HEADER_BYTES);
    if (bytes.length < BLOCK_HEADER_BYTES) return undefined;
    const header = bytes.readUIntLE(0, BLOCK_HEADER_BYTES);
    const isLast = (header & 1) === 1;
    end += BLOCK_HEADER_BYTES + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3) + (isLast ? checksumBytes : 0);
    if (end > size) return undefined;
    blocks.push(end);
    if (isLast) return { end, blocks };
  }
}

/** The content of the whole frames from `offset` on, a block at a time, each with the offset that it ends at. */
export function* readFrames(
  read: Read,
  offset: number,
  size: number,
): Generator<{ content: Buffer; end: number; endsFrame: boolean }> {
  let at = offset;
  for (let frame = measureFrame(read, at, size); frame; frame = measureFrame(read, at, size)) {
    const output: Uint8Array[] = [];
    const decoder = new Decompress((chunk) => output.push(chunk.slice()));
    for (const end of frame.blocks) {
      const block = read(at, end - at);
      try {
        // A Buffer's slices share its memory, which the decoder does not expect.
        decoder.push(new Uint8Array(block), end === frame.end);
      } catch (error) {
        throw new UnreadableFrame(errorMessage(error));
      }
      at = end;
      yield { content: Buffer.concat(output.splice(0)), end, endsFrame: end === frame.end };
    }
    at = frame.end;
    if (frame.blocks.length === 0) yield { content: Buffer.alloc(0), end: at, endsFrame: true };
  }
}
