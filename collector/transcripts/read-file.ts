// Stores what is new in a transcript, in batches of whole lines.

import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { isSideFile } from "../../core/claude-code/side-files";
import { isObject, parseJson } from "../../core/json";
import { decodeText } from "../../core/text";
import { MAX_BODY_BYTES } from "../../core/wire/encoding";
import { type Store, writing } from "../../db/connection";
import { storeEvidence } from "../../db/evidence";
import { type FilePosition, filePosition, saveFilePosition } from "../../db/files";
import type { FoundFile } from "./find";

const BATCH_BYTES = 256 * 1024;
const FINGERPRINT_BYTES = 4096;
const NEWLINE = 0x0a;
const LIMIT = `${MAX_BODY_BYTES / 1024 / 1024} MiB`;

export interface Reader {
  store: Store;
  run?: string;
  report(problem: string): void;
  /** The last line is not whole. It is read once it is. */
  onUnfinished?(path: string, line: number): void;
}

function readAt(file: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, offset));
}

function fingerprintOf(file: number, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  return createHash("sha256")
    .update(readAt(file, 0, length))
    .update(readAt(file, offset - length, length))
    .digest("base64");
}

function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

/** Where the line that holds `offset` ends, or `size` if it does not. */
function lineEnd(file: number, offset: number, size: number): number {
  for (let at = offset; at < size; at += BATCH_BYTES) {
    const index = readAt(file, at, Math.min(BATCH_BYTES, size - at)).indexOf(NEWLINE);
    if (index >= 0) return at + index + 1;
  }
  return size;
}

/** A file that changed without growing, or whose known part differs, was rewritten and is read again. */
function resumePoint(
  file: number,
  { size }: FoundFile,
  known: FilePosition | undefined,
): { offset: number; lines: number } {
  const hasGrown = known && size > known.offset && fingerprintOf(file, known.offset) === known.fingerprint;
  return hasGrown ? known : { offset: 0, lines: 0 };
}

function* readLines(
  file: number,
  found: FoundFile,
  known: FilePosition | undefined,
  reader: Reader,
): Generator<number> {
  const { store } = reader;
  const { path, size } = found;
  let { offset, lines } = resumePoint(file, found, known);
  const save = (stamp: string): void =>
    saveFilePosition(store, { path, offset, lines, stamp, fingerprint: fingerprintOf(file, offset) });

  while (offset < size) {
    const block = readAt(file, offset, Math.min(BATCH_BYTES, size - offset));
    const length = block.lastIndexOf(NEWLINE) + 1 || lineEnd(file, offset, size) - offset;
    if (length > MAX_BODY_BYTES) {
      reader.report(`${path}:${lines + 1}: longer than ${LIMIT}, so it was skipped`);
      offset += length;
      lines++;
      continue;
    }
    const body = length <= block.length ? block.subarray(0, length) : readAt(file, offset, length);
    if (body.at(-1) !== NEWLINE && !isObject(parseJson(decodeText(body)))) {
      if (decodeText(body).trim() !== "") reader.onUnfinished?.(path, lines + 1);
      // With no stamp, an import looks at the file again and repeats its message.
      return save("");
    }
    writing(store, () => {
      storeEvidence(store, { meta: { kind: "transcript", path, firstLine: lines + 1 }, body }, reader.run);
      offset += body.length;
      lines += countLines(body);
      save("");
    });
    yield body.length;
  }
  save(found.stamp);
}

function* readChanged(found: FoundFile, known: FilePosition | undefined, reader: Reader): Generator<number> {
  const { path, size, stamp } = found;
  if (isSideFile(path)) {
    if (size > MAX_BODY_BYTES) return reader.report(`${path}: larger than ${LIMIT}, so it was skipped`);
    storeEvidence(reader.store, { meta: { kind: "side_file", path }, body: readFileSync(path) }, reader.run);
    saveFilePosition(reader.store, { path, offset: size, lines: 0, stamp, fingerprint: "" });
    return yield size;
  }
  const file = openSync(path, "r");
  try {
    yield* readLines(file, found, known, reader);
  } finally {
    closeSync(file);
  }
}

/** Yields the size of each batch that it stores. A file that cannot be read is reported; a database error is thrown. */
export function* readFile(found: FoundFile, reader: Reader): Generator<number> {
  const known = filePosition(reader.store, found.path);
  if (known?.stamp === found.stamp) return;
  try {
    yield* readChanged(found, known, reader);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    reader.report(`Cannot read ${found.path}: ${error.message}`);
  }
}
