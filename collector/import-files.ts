// Reads transcripts in waves, the newest first, so that the first sessions show while the rest are still being read.

import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { Worker } from "node:worker_threads";
import { groupBy, sum } from "../core/collections";
import { factsOf } from "../core/facts";
import type { Store } from "../db/connection";
import { counter } from "../db/counters";
import { assembleSteps, indexSteps, readSteps, staleSessions } from "../db/derive";
import { factsOfEvidence } from "../db/facts";
import { filePosition } from "../db/files";
import type { Snapshots } from "./snapshots";
import { type FoundFile, newestFirst, withoutExtension } from "./transcripts/find";
import { type Reader, readFile } from "./transcripts/read-file";

/** What one wave has read is still in memory when it is indexed. */
const WAVE_BYTES = 4 * 1024 * 1024;
const WORTH_A_THREAD_BYTES = 2 * WAVE_BYTES;

/** Each transcript, followed by the files in the folder beside it, which are of the same session. */
function bySession(files: FoundFile[]): FoundFile[][] {
  const stems = new Set(files.map(({ path }) => withoutExtension(path)));
  const ownerOf = (path: string): string | undefined =>
    dirname(path) === path ? undefined : (ownerOf(dirname(path)) ?? (stems.has(path) ? path : undefined));
  const groups = groupBy(newestFirst(files), ({ path }) => ownerOf(withoutExtension(path)));
  return [...groups.values()].map((own) => own.sort((a, b) => a.path.length - b.path.length));
}

function startAssembler(store: Store): Worker {
  const worker = new Worker(new URL("assembler.js", import.meta.url), { workerData: dirname(store.$client.name) });
  // What it leaves undone stays marked as stale, and is done here.
  return worker.on("error", () => undefined);
}

/** A snapshot that is taken before its session is assembled saves assembling that again. */
function digestWave(store: Store, snapshots: Snapshots): void {
  let id = counter(store, "read_up_to");
  for (const _batch of readSteps(store)) {
    for (const last = counter(store, "read_up_to"); id < last; ) {
      const about = factsOf(factsOfEvidence(store, ++id, "if at hand"), "session");
      snapshots.takeOfPastSessions(
        about.flatMap(({ session, harness, project, imported }) =>
          project ? { id: session, harness, project, imported } : [],
        ),
      );
    }
  }
  Array.from(readSteps(store));
  Array.from(indexSteps(store, Infinity));
}

/** `onProgress` is given the bytes read, and of how many. */
export function importFiles(
  files: FoundFile[],
  reader: Reader,
  snapshots: Snapshots,
  onProgress: (done: number, total: number) => void,
): void {
  const { store } = reader;
  const changed = files.filter(({ path, stamp }) => filePosition(store, path)?.stamp !== stamp);
  const total = sum(changed, ({ size }) => size);
  const assembler = total > WORTH_A_THREAD_BYTES && availableParallelism() > 1 ? startAssembler(store) : undefined;
  const handedOver = new Set<string>();
  let [done, digested] = [0, 0];
  try {
    for (const own of bySession(changed)) {
      const before = digested;
      for (const file of own)
        for (const size of readFile(file, reader)) {
          done += size;
          onProgress(done, total);
          if (done - digested < WAVE_BYTES) continue;
          digestWave(store, snapshots);
          digested = done;
        }
      if (digested === before) continue;
      digestWave(store, snapshots);
      digested = done;
      const ready = staleSessions(store).filter((session) => !handedOver.has(session) && handedOver.add(session));
      if (!assembler) Array.from(assembleSteps(store, ready));
      else if (ready.length > 0) assembler.postMessage(ready);
    }
    digestWave(store, snapshots);
    // The two threads meet in the middle.
    for (const _step of assembleSteps(store, staleSessions(store).reverse())) onProgress(done, total);
  } finally {
    assembler?.postMessage([]);
  }
}
