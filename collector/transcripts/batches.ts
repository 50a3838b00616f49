// Cuts what is new in a log, plain or compressed, into batches of whole lines.

import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { isObject, parseJson } from "../../core/util/json";
import { decodeText } from "../../core/util/text";
import { type Read, readFrames, UnreadableFrame } from "./zstd";

const BATCH_BYTES = 256 * 1024;
const NEWLINE = 0x0a;
/** Logs shrink to a tenth or so. What shrinks far more than that could fill the disk. */
const MAX_EXPANSION = 200;

export type Batch =
  /** `resumeAt` is the offset of what follows, where reading can begin there. */
  | { type: "lines"; body: Buffer; resumeAt?: number }
  | { type: "too_long"; resumeAt?: number }
  | { type: "unfinished"; isBlank: boolean }
  | { type: "unreadable"; cause: string };

export function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

function lastLine(body: Buffer, resumeAt: number): Batch {
  const line = decodeText(body);
  return isObject(parseJson(line))
    ? { type: "lines", body, resumeAt }
    : { type: "unfinished", isBlank: line.trim() === "" };
}

/** Where the line that holds `offset` ends, or `size` if it does not. */
function lineEnd(read: Read, offset: number, size: number): number {
  for (let at = offset; at < size; at += BATCH_BYTES) {
    const index = read(at, Math.min(BATCH_BYTES, size - at)).indexOf(NEWLINE);
    if (index >= 0) return at + index + 1;
  }
  return size;
}

export function* plainBatches(read: Read, start: number, size: number): Generator<Batch> {
  for (let offset = start; offset < size; ) {
    const block = read(offset, Math.min(BATCH_BYTES, size - offset));
    const length = block.lastIndexOf(NEWLINE) + 1 || lineEnd(read, offset, size) - offset;
    const resumeAt = offset + length;
    if (length > MAX_BODY_BYTES) yield { type: "too_long", resumeAt };
    else {
      const body = length <= block.length ? block.subarray(0, length) : read(offset, length);
      yield body.at(-1) === NEWLINE ? { type: "lines", body, resumeAt } : lastLine(body, resumeAt);
    }
    offset = resumeAt;
  }
}

/** Reading can resume only where both a frame and a line end. */
export function* compressedBatches(read: Read, start: number, size: number): Generator<Batch> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let unpacked = 0;
  let offset = start;
  let cause: string | undefined;
  function* release(resumeAt: number | undefined): Generator<Batch> {
    const bytes = Buffer.concat(held);
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    held = [bytes.subarray(length)];
    heldBytes = bytes.length - length;
    yield { type: "lines", body: bytes.subarray(0, length), resumeAt: heldBytes === 0 ? resumeAt : undefined };
  }

  let isAtFrameEnd = true;
  try {
    for (const { content, end, endsFrame } of readFrames(read, start, size)) {
      unpacked += content.length;
      heldBytes += content.length;
      if (heldBytes > MAX_BODY_BYTES || unpacked > MAX_BODY_BYTES / 4 + (end - start) * MAX_EXPANSION)
        throw new UnreadableFrame("it unpacks to far more than a log would");
      held.push(content);
      offset = end;
      isAtFrameEnd = endsFrame;
      if (heldBytes >= BATCH_BYTES && content.includes(NEWLINE)) yield* release(endsFrame ? end : undefined);
    }
  } catch (error) {
    if (!(error instanceof UnreadableFrame)) throw error;
    cause = error.message;
  }
  yield* release(isAtFrameEnd ? offset : undefined);
  if (cause) yield { type: "unreadable", cause };
  else if (offset < size) yield { type: "unfinished", isBlank: false };
  else if (heldBytes > 0) yield lastLine(Buffer.concat(held), offset);
}
