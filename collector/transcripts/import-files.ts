// Reads transcripts in batches, the newest first, so that the first sessions show while the rest are still being read.

import { on } from "node:events";
import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { groupBy, sum } from "../../core/util/collections";
import { assembleSteps, indexSteps, readSteps, staleSessions } from "../../db/derive";
import { type EvidenceBatch, type ReadBatch, saveBatch } from "../../db/derive/read-ahead";
import { latestEvidence } from "../../db/evidence";
import { filePosition } from "../../db/evidence/files";
import { homeOf, type Store } from "../../db/store/connection";
import { counter } from "../../db/store/counters";
import { builtFile } from "../system/built-file";
import { type FoundFile, newestFirst, withoutExtension } from "./find";
import { type Reader, readFile } from "./read-file";
import type { Snapshots } from "./snapshots";

/** The first batches are small, and each is as large as all before it, up to this. */
const BATCH_BYTES = 4 * 1024 * 1024;
const WORTH_A_THREAD_BYTES = 2 * BATCH_BYTES;
/** The reading thread has the next batches at hand while this one saves and assembles. */
const BATCHES_AHEAD = 2;

/** Each transcript, followed by the files in the folder beside it, which are of the same session. */
function bySession(files: FoundFile[]): FoundFile[][] {
  const stems = new Set(files.map(({ path }) => withoutExtension(path)));
  const ownerOf = (path: string): string | undefined =>
    dirname(path) === path ? undefined : (ownerOf(dirname(path)) ?? (stems.has(path) ? path : undefined));
  const groups = groupBy(newestFirst(files), ({ path }) => ownerOf(withoutExtension(path)));
  return [...groups.values()].map((own) => own.sort((a, b) => a.path.length - b.path.length));
}

/** Stores the files, and yields whenever that makes a batch. */
function* storeInBatches(
  files: FoundFile[],
  reader: Reader,
  onStored: (bytes: number) => void,
): Generator<EvidenceBatch> {
  const { store } = reader;
  let [after, done, inBatches] = [counter(store, "read_up_to"), 0, 0];
  const nextBatch = (): EvidenceBatch => {
    const batch = { after, upTo: latestEvidence(store) };
    [after, inBatches] = [batch.upTo, done];
    return batch;
  };
  for (const file of bySession(files).flat())
    for (const size of readFile(file, reader)) {
      done += size;
      onStored(done);
      if (done - inBatches >= Math.min(inBatches, BATCH_BYTES)) yield nextBatch();
    }
  yield nextBatch();
}

/** Leaves the last sessions stale, and all else that the thread could not do. */
async function deriveBatches(store: Store, batches: Iterable<EvidenceBatch>, snapshots: Snapshots): Promise<void> {
  // V8 would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=70");
  const worker = new Worker(builtFile("import-worker.js"), { workerData: homeOf(store) });
  const answers: AsyncIterator<ReadBatch[]> = on(worker, "message");
  /** Sessions, by the batch in which they were last heard of. */
  const recent: Set<string>[] = [];
  let unfinished: ReadBatch["sessions"] = [];
  const finishOne = async (): Promise<void> => {
    const answer = await answers.next().catch(() => undefined);
    const [batch] = answer && !answer.done ? answer.value : [];
    if (!batch) return;
    saveBatch(store, batch);
    const heard = [...unfinished, ...batch.sessions];
    // Only the last session can go on in the next batch.
    unfinished = heard.filter(({ id }) => id === heard.at(-1)?.id).slice(0, 1);
    snapshots.takeOfPastSessions(heard.filter(({ id }) => id !== unfinished[0]?.id));
    // A session waits for the rest of its files, and for the batch that holds its snapshot.
    const names = batch.reads.flatMap(({ packed }) => packed.map(([name]) => name));
    recent.unshift(new Set([...names, ...heard.map(({ id }) => id)]));
    recent.splice(BATCHES_AHEAD + 1);
    const whole = staleSessions(store).filter((session) => !recent.some((heard) => heard.has(session)));
    Array.from(assembleSteps(store, whole));
  };
  let waiting = 0;
  try {
    for (const batch of batches) {
      worker.postMessage(batch);
      if (waiting < BATCHES_AHEAD) waiting++;
      else await finishOne();
    }
    while (waiting-- > 0) await finishOne();
    snapshots.takeOfPastSessions(unfinished);
  } finally {
    await worker.terminate();
  }
}

/** `onProgress` is given the bytes read, and of how many. The caller catches up afterwards. */
export async function importFiles(
  files: FoundFile[],
  reader: Reader,
  snapshots: Snapshots,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const { store } = reader;
  const changed = files.filter(({ path, stamp }) => filePosition(store, path)?.stamp !== stamp);
  const total = sum(changed, ({ size }) => size);
  const batches = storeInBatches(changed, reader, (done) => onProgress(done, total));
  if (total <= WORTH_A_THREAD_BYTES) return void Array.from(batches);
  // Batches can only follow on from what is derived.
  for (const steps of [readSteps(store), indexSteps(store)]) Array.from(steps);
  await deriveBatches(store, batches, snapshots);
}
