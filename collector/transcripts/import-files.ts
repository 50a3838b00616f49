// Reads transcripts in waves, the newest first, so that the first sessions show while the rest are still being read.

import { on } from "node:events";
import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { groupBy, sum } from "../../core/util/collections";
import { assembleSteps, indexSteps, readSteps, staleSessions } from "../../db/derive";
import { type ReadWave, saveWave, type Wave } from "../../db/derive/read-ahead";
import { latestEvidence } from "../../db/evidence";
import { filePosition } from "../../db/evidence/files";
import { homeOf, type Store } from "../../db/store/connection";
import { counter } from "../../db/store/counters";
import { type FoundFile, newestFirst, withoutExtension } from "./find";
import { type Reader, readFile } from "./read-file";
import type { Snapshots } from "./snapshots";

/** The first waves are small, and each is as large as all before it, up to this. */
const WAVE_BYTES = 4 * 1024 * 1024;
const WORTH_A_THREAD_BYTES = 2 * WAVE_BYTES;
/** The reading thread has the next waves at hand while this one saves and assembles. */
const WAVES_AHEAD = 2;

/** Each transcript, followed by the files in the folder beside it, which are of the same session. */
function bySession(files: FoundFile[]): FoundFile[][] {
  const stems = new Set(files.map(({ path }) => withoutExtension(path)));
  const ownerOf = (path: string): string | undefined =>
    dirname(path) === path ? undefined : (ownerOf(dirname(path)) ?? (stems.has(path) ? path : undefined));
  const groups = groupBy(newestFirst(files), ({ path }) => ownerOf(withoutExtension(path)));
  return [...groups.values()].map((own) => own.sort((a, b) => a.path.length - b.path.length));
}

/** Stores the files, and yields whenever that makes a wave. */
function* storeInWaves(files: FoundFile[], reader: Reader, onStored: (bytes: number) => void): Generator<Wave> {
  const { store } = reader;
  let [after, done, inWaves] = [counter(store, "read_up_to"), 0, 0];
  const nextWave = (): Wave => {
    const wave = { after, upTo: latestEvidence(store) };
    [after, inWaves] = [wave.upTo, done];
    return wave;
  };
  for (const file of bySession(files).flat())
    for (const size of readFile(file, reader)) {
      done += size;
      onStored(done);
      if (done - inWaves >= Math.min(inWaves, WAVE_BYTES)) yield nextWave();
    }
  yield nextWave();
}

/** Leaves the last sessions stale, and all else that the thread could not do. */
async function deriveWaves(store: Store, waves: Iterable<Wave>, snapshots: Snapshots): Promise<void> {
  // V8 would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=70");
  const worker = new Worker(new URL("import-worker.js", import.meta.url), { workerData: homeOf(store) });
  const answers: AsyncIterator<ReadWave[]> = on(worker, "message");
  /** Sessions, by the wave in which they were last heard of. */
  const recent: Set<string>[] = [];
  const finishOne = async (): Promise<void> => {
    const answer = await answers.next().catch(() => undefined);
    const [wave] = answer && !answer.done ? answer.value : [];
    if (!wave) return;
    saveWave(store, wave);
    snapshots.takeOfPastSessions(wave.sessions);
    // A session waits for the rest of its files, and for the wave that holds its snapshot.
    recent.unshift(new Set(wave.reads.flatMap(({ packed }) => packed.map(([name]) => name))));
    recent.splice(WAVES_AHEAD + 1);
    const whole = staleSessions(store).filter((session) => !recent.some((heard) => heard.has(session)));
    Array.from(assembleSteps(store, whole));
  };
  let waiting = 0;
  try {
    for (const wave of waves) {
      worker.postMessage(wave);
      if (waiting < WAVES_AHEAD) waiting++;
      else await finishOne();
    }
    while (waiting-- > 0) await finishOne();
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
  const waves = storeInWaves(changed, reader, (done) => onProgress(done, total));
  if (total <= WORTH_A_THREAD_BYTES) return void Array.from(waves);
  // Waves can only follow on from what is derived.
  for (const steps of [readSteps(store), indexSteps(store)]) Array.from(steps);
  await deriveWaves(store, waves, snapshots);
}
