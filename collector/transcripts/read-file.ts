// Stores what is new in a transcript, in batches of whole lines.

import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { LRUCache } from "lru-cache";
import type { Evidence, SideFileMeta, TranscriptMeta } from "../../core/model/evidence";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { readEvidence } from "../../core/session/read-evidence";
import { Transcript } from "../../core/session/transcript";
import { sum } from "../../core/util/collections";
import { baseName } from "../../core/util/text";
import type { Waiting } from "../../db/derive/backlog";
import { storeGap } from "../../db/derive/gaps";
import { storeForLater } from "../../db/derive/store-for-later";
import { storeEvidence } from "../../db/evidence";
import { packAhead } from "../../db/evidence/chunks";
import { type FilePosition, filePosition, hideFile, saveFilePosition } from "../../db/evidence/files";
import { readmit } from "../../db/evidence/gate";
import { type Store, writing } from "../../db/store/connection";
import { type Batch, compressedBatches, countLines, plainBatches } from "./batches";
import { type FoundFile, isCompressed, isSideFile } from "./find";

const FINGERPRINT_BYTES = 4096;
/** For the backlog, this much is stored in one transaction. */
const BULK_BYTES = 2 * 1024 * 1024;
const LIMIT = `${MAX_BODY_BYTES / 1024 / 1024} MiB`;

export interface Reader {
  store: Store;
  run?: string;
  report(problem: string): void;
  /** The last line is not whole. It is read once it is. */
  onUnfinished?(path: string, line: number): void;
  /** The files that bring their session back if it was pruned. */
  restores?: Set<string>;
  /** Set where the lines are to wait in the backlog. */
  later?: Omit<Waiting, "toList">;
}

function keep(item: Evidence<TranscriptMeta | SideFileMeta>, { store, run, restores, later }: Reader): void {
  if (restores?.has(item.meta.path)) readmit(store, item);
  const id = later ? storeForLater(store, item, later) : storeEvidence(store, item, run);
  if (id === undefined) hideFile(store, item.meta.path);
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

/** A file that changed without growing, or whose known part differs, was rewritten and is read again. */
function resumePoint(
  file: number,
  { size }: FoundFile,
  known: FilePosition | undefined,
): { offset: number; lines: number } {
  const hasGrown = known && size > known.offset && fingerprintOf(file, known.offset) === known.fingerprint;
  return hasGrown ? known : { offset: 0, lines: 0 };
}

/** By path. A live log is looked at again for each new line. */
const readers = new LRUCache<string, string>({ max: 1000 });

/** It is noted on each piece, as a later one may hold no row that tells. */
function harnessOf(path: string, batches: Iterable<Batch>): string | undefined {
  for (const batch of batches)
    if (batch.type === "lines")
      return new Transcript({ kind: "transcript", path, firstLine: 1 }, batch.body).harness?.name;
  return undefined;
}

/** Whose log this is, by its first lines that can be read. */
function sessionsOf(path: string, batches: Iterable<Batch>): string[] {
  for (const batch of batches) {
    if (batch.type !== "lines") continue;
    const last = readEvidence({ meta: { kind: "transcript", path, firstLine: 1 }, body: batch.body }).readings.at(-1);
    if (last) return [last.session];
  }
  return [];
}

function* readLines(
  file: number,
  found: FoundFile,
  known: FilePosition | undefined,
  reader: Reader,
): Generator<number> {
  const { store } = reader;
  const { path, size } = found;
  let position = resumePoint(file, found, known);
  let { lines } = position;
  const save = (stamp: string): void =>
    saveFilePosition(store, { ...position, path, stamp, fingerprint: fingerprintOf(file, position.offset) });

  const batches = isCompressed(path) ? compressedBatches : plainBatches;
  const read = (offset: number, length: number): Buffer => readAt(file, offset, length);
  if (position.offset === 0) readers.delete(path);
  const harness = readers.get(path) ?? harnessOf(path, batches(read, 0, size));
  readers.set(path, harness);
  const unstored: Evidence<TranscriptMeta>[] = [];
  let storedTo = position.offset;
  /** With no stamp, the file is looked at again. */
  function* flush(stamp = ""): Generator<number> {
    const items = unstored.splice(0);
    writing(store, () => {
      for (const item of items) keep(item, reader);
      save(stamp);
    });
    if (items.length > 0) yield position.offset - storedTo;
    storedTo = position.offset;
  }
  for (const batch of batches(read, position.offset, size)) {
    const firstLine = lines + 1;
    if (batch.type === "unfinished" || batch.type === "unreadable") {
      if (batch.type === "unreadable") reader.report(`${path}:${firstLine}: cannot be unpacked (${batch.cause}).`);
      else if (!batch.isBlank) reader.onUnfinished?.(path, firstLine);
      return yield* flush();
    }
    lines += batch.type === "lines" ? countLines(batch.body) : 1;
    if (batch.resumeAt !== undefined) position = { offset: batch.resumeAt, lines };
    if (batch.type === "too_long") {
      reader.report(`${path}:${firstLine}: longer than ${LIMIT}, so it was skipped`);
      const sessions = sessionsOf(path, batches(read, 0, size));
      const place = `${baseName(path)}:${firstLine}`;
      storeGap(
        store,
        { kind: "gap", cause: "too_large", channel: "transcript", count: 1, place, sessions },
        reader.run,
      );
    } else if (batch.body.length > 0) {
      if (reader.later) packAhead(batch.body);
      unstored.push({ meta: { kind: "transcript", path, firstLine, harness }, body: batch.body });
      const isFull = !reader.later || sum(unstored, ({ body }) => body.length) >= BULK_BYTES;
      if (isFull && position.offset < size) yield* flush();
    }
  }
  yield* flush(found.stamp);
}

function* readChanged(found: FoundFile, known: FilePosition | undefined, reader: Reader): Generator<number> {
  const { path, size, stamp } = found;
  if (isSideFile(path)) {
    if (size > MAX_BODY_BYTES) return reader.report(`${path}: larger than ${LIMIT}, so it was skipped`);
    const body = readFileSync(path);
    writing(reader.store, () => {
      keep({ meta: { kind: "side_file", path }, body }, reader);
      saveFilePosition(reader.store, { path, offset: size, lines: 0, stamp, fingerprint: "" });
    });
    return yield size;
  }
  const file = openSync(path, "r");
  try {
    yield* readLines(file, found, known, reader);
  } finally {
    closeSync(file);
  }
}

/** Yields how far each batch that it stores takes it in the file. A file that cannot be read is reported; a database error is thrown. */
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
