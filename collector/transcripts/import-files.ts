// Stores transcripts, the newest first. Where there is much to read, it goes to the backlog, which lists it first.

import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { groupBy, sum } from "../../core/util/collections";
import { indexSteps, type Progress, readSteps } from "../../db/derive";
import { setFree } from "../../db/derive/backlog";
import { listSteps } from "../../db/derive/list-sessions";
import { filePosition } from "../../db/evidence/files";
import { type Store, writing } from "../../db/store/connection";
import { setCounter } from "../../db/store/counters";
import { Backlog } from "./backlog";
import { type FoundFile, newestFirst, withoutExtension } from "./find";
import { type Reader, readFile } from "./read-file";
import type { Snapshots } from "./snapshots";

/** Less is derived in a moment. */
const WORTH_LISTING_BYTES = 1024 * 1024;
/** A screenful of sessions is listed before the rest is even stored. */
const LISTED_AT_ONCE = 20;

/** Each transcript, followed by the files in the folder beside it, which are of the same session. */
function bySession(files: FoundFile[]): FoundFile[][] {
  const stems = new Set(files.map(({ path }) => withoutExtension(path)));
  const ownerOf = (path: string): string | undefined =>
    dirname(path) === path ? undefined : (ownerOf(dirname(path)) ?? (stems.has(path) ? path : undefined));
  const groups = groupBy(newestFirst(files), ({ path }) => ownerOf(withoutExtension(path)));
  return [...groups.values()].map((own) => own.sort((a, b) => a.path.length - b.path.length));
}

export function changedFiles(store: Store, files: FoundFile[]): FoundFile[] {
  return files.filter(({ path, stamp }) => filePosition(store, path)?.stamp !== stamp);
}

/** Yields how many bytes each step has stored. */
export function* storeSteps(files: FoundFile[], reader: Reader, worthListing = WORTH_LISTING_BYTES): Generator<number> {
  const { store } = reader;
  const logs = bySession(files);
  if (sum(files, ({ path, size }) => Math.abs(size - (filePosition(store, path)?.offset ?? 0))) <= worthListing) {
    for (const file of logs.flat()) yield* readFile(file, reader);
    return;
  }
  // Storing for later would do this under the write lock.
  for (const steps of [readSteps(store), indexSteps(store)]) for (const _step of steps) yield 0;
  for (const [index, own] of logs.entries()) {
    const later = { session: own[0]?.path ?? "", at: Math.floor(Math.max(...own.map((file) => file.modifiedAt))) };
    for (const file of own) yield* readFile(file, { ...reader, later });
    writing(store, () => {
      setCounter(store, "logs_left", logs.length - index - 1);
      if (index >= LISTED_AT_ONCE) setFree(store, later.session, true);
    });
    if (index < LISTED_AT_ONCE) for (const _step of listSteps(store, later)) yield 0;
  }
}

/** The caller catches up afterwards. */
export async function importFiles(
  files: FoundFile[],
  reader: Reader,
  snapshots: Snapshots,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const changed = changedFiles(reader.store, files);
  const backlog = new Backlog(reader.store, snapshots);
  const progress: Progress = { stage: "storing", done: 0, total: sum(changed, ({ size }) => size) };
  // The pause lets the helping thread be heard.
  const show = (step: Progress): Promise<void> => setImmediate(onProgress(step));
  try {
    for (const size of storeSteps(changed, reader)) {
      backlog.getHelp();
      progress.done += size;
      await show(progress);
    }
    for (const step of backlog.steps()) await show(step);
  } finally {
    await backlog.stopHelp();
  }
}
