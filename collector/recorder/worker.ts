// The thread that does all that is slow: storing, reading transcripts, deriving sessions, taking snapshots.

import { setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { loopsAt } from "../../core/alerts/guard";
import { readEvidence } from "../../core/read-evidence";
import { errorMessage } from "../../core/text";
import type { Alert } from "../../core/vocabulary";
import { catchUp, deriveSteps, indexSteps } from "../../db/derive";
import { openStore } from "../../db/open";
import { loadSession, namesOfRun, sessionsOfRun } from "../../db/sessions";
import { Snapshots } from "../snapshots";
import { Watcher } from "../transcripts/watcher";
import { Chore } from "./chore";
import { takeIn } from "./intake";
import type { Arrival, FromWorker, RecorderOptions, ToWorker } from "./messages";

const DERIVE_DELAY_MS = 150;
const TICK_MS = 500;
const LAST_READ_MS = 2000;

// Only on Linux does this apply to the thread alone.
if (process.platform === "linux") {
  try {
    setPriority(15);
  } catch {
    // The process already runs at a lower priority than that.
  }
}

const options: RecorderOptions = workerData;
const post = (message: FromWorker): void => parentPort?.postMessage(message);
const warn = (message: string): void => post({ type: "warning", message });
const onError = (error: unknown): void => warn(`Recording is held up: ${errorMessage(error)}`);

const store = openStore(options.home);
const snapshots = new Snapshots(store, options);
const deriving = new Chore(derive, DERIVE_DELAY_MS, onError);
const watcher = new Watcher(store, options, warn);
const reading = new Chore(read, 0, onError);
const indexing = new Chore(() => indexSteps(store), DERIVE_DELAY_MS, onError);
const backlog: { id: number; arrival: Arrival }[] = [];

function* derive(): Generator<unknown> {
  yield* deriveSteps(store);
  snapshots.takeOfChangedSessions();
  // A run leaves the index to whoever searches, and keeps the processor free for its agent.
  if (!options.run) indexing.request();
}

function* read(): Generator<void> {
  if (options.run) watcher.follow(namesOfRun(store, options.run));
  for (const _batch of watcher.readChanges()) yield deriving.request();
}

/** A session's files are copied at its first sign of life, before the agent can change them. */
function noticeHook({ meta, body }: Arrival): void {
  if (meta.kind !== "hook") return;
  for (const reading of readEvidence({ meta, body }).readings) {
    if (reading.type === "session" && reading.project)
      snapshots.takeFirst(reading.harness, reading.session, reading.project);
  }
}

/** What the database cannot take now stays in the backlog for the next tick. */
function drain(): void {
  try {
    for (let next = backlog[0]; next; next = backlog[0]) {
      post({ type: "receipt", id: next.id, receipt: takeIn(store, next.arrival, options, warn) });
      backlog.shift();
      deriving.request();
      noticeHook(next.arrival);
    }
  } catch (error) {
    onError(error);
  }
}

function currentLoops(session: string, calls: string[]): Alert[] {
  try {
    catchUp(store);
    const assembled = loadSession(store, session);
    return assembled ? loopsAt(assembled, calls) : [];
  } catch (error) {
    onError(error);
    return [];
  }
}

function close(): void {
  drain();
  if (options.run) {
    catchUp(store);
    Array.from(read());
    Array.from(derive());
    catchUp(store);
  } else {
    // A first scan of many transcripts is not waited for. The next start goes on with it.
    const deadline = Date.now() + LAST_READ_MS;
    for (const _batch of watcher.readChanges()) if (Date.now() > deadline) break;
    for (const _step of derive()) if (Date.now() > deadline) break;
  }
  const sessions = options.run ? sessionsOfRun(store, options.run).map(({ id }) => id) : [];
  store.$client.close();
  post({ type: "closed", sessions });
  process.exit();
}

parentPort?.on("message", (message: ToWorker) => {
  if (message.type === "close") return close();
  if (message.type === "loops")
    return post({ type: "loops", id: message.id, loops: currentLoops(message.session, message.calls) });
  if (backlog.push(message) === 1) drain();
});

function tick(): void {
  drain();
  reading.request();
  // Another process may have stored evidence and stopped before deriving it.
  deriving.request();
}
tick();
setInterval(tick, TICK_MS);
