// The process that does all that is slow: storing, reading transcripts, deriving sessions, taking snapshots.

import { once } from "node:events";
import { isOpenLoop, loopsAt } from "../../core/analysis/alerts/guard";
import type { Alert } from "../../core/model/alerts";
import type { Evidence } from "../../core/model/evidence";
import { readEvidence } from "../../core/session/read-evidence";
import { attempt } from "../../core/util/attempt";
import { errorMessage } from "../../core/util/text";
import { closingSteps, deriveSteps, followSteps, indexSteps, readSteps, staleSessions } from "../../db/derive";
import { latestLiveEvidence } from "../../db/evidence";
import { hasBacklog } from "../../db/evidence/waiting";
import { areExclusionsKnown, excludedFolders } from "../../db/exclusions";
import { trim } from "../../db/prune/room";
import { loadSession, namesOfRun, sessionsOfRun } from "../../db/sessions";
import { alertsOfSession } from "../../db/sessions/alerts";
import { healthSteps } from "../../db/sessions/health";
import { loadConfig } from "../../db/store/config";
import { ConfigError } from "../../db/store/config-file";
import { cacheLittle } from "../../db/store/connection";
import { counter, currentRevision } from "../../db/store/counters";
import { explainFault } from "../../db/store/disk";
import { openStore } from "../../db/store/open";
import { keepReserve } from "../../db/store/reserve";
import { forgetEndedServers } from "../system/running-server";
import { Backlog } from "../transcripts/backlog";
import { placeSessions } from "../transcripts/repositories";
import { Snapshots } from "../transcripts/snapshots";
import { Watcher } from "../transcripts/watcher";
import { takeIn } from "./intake";
import { JobQueue } from "./jobs";
import { takeLeftOver } from "./left-over";
import type { Arrival, FromWorker, ToWorker, WorkerData } from "./messages";
import { sweep, sweeper } from "./sweep";

const HEALTH_DELAY_MS = 5000;
const DERIVE_DELAY_MS = 150;
/** How long a run's agent is likely to be at work after a record. Its hook events come together, once it has paused. */
const AGENT_BUSY_MS = { afterHook: 5, afterOther: 100 };
/** However quick its rounds, a run derives for about a tenth of the time. */
const RUN_REST_FACTOR = 9;
const PLACE_DELAY_MS = 2000;
/** Looking for sessions to place or to work ahead on goes through them all, so while none changes it is done this seldom. */
const SURVEY_MS = 5 * 60_000;
const TICK_MS = 500;
/** While nothing is stored, a server looks this often for what time or a new setting has made due. */
const QUIET_MS = 2000;
/** A server that is told to stop leaves a first scan of many transcripts to its next start, but never this little. */
const LAST_WORK = { ms: 2000, bytes: 4 * 1024 * 1024, steps: 100 };
/** A run takes longer to end only where it meets much that others left underived. */
const RUN_END_MS = 12_000;
/** Whatever meets a lock is tried again, and a worker that waits for one keeps Reins from ending. */
const BUSY_TIMEOUT_MS = 3000;
/** A shorter lock is another Reins at work. */
const NOTABLE_LOCK_MS = 10_000;

const post = (message: FromWorker): void => void process.send?.(message, () => undefined);
const warn = (message: string): void => post({ type: "warning", message });
process.on("uncaughtException", (error) => {
  warn(`Recording failed: ${errorMessage(error)}`);
  process.exit(1);
});
// A service manager signals every process. This one ends with its owner, which may have more to save.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => undefined);

// Messages that were sent during the start come in one go, so none may find the process without a listener.
const early: ToWorker[] = [];
const keepEarly = (message: ToWorker): number => early.push(message);
const options: WorkerData = (await once(process.on("message", keepEarly), "message"))[0];
let lock = { since: 0, lastMetAt: 0 };

function onError(error: unknown): void {
  if (error instanceof ConfigError) return warn(error.message);
  const now = Date.now();
  if (errorMessage(error).includes("locked")) {
    lock = { since: now - lock.lastMetAt < 2 * BUSY_TIMEOUT_MS ? lock.since : now, lastMetAt: now };
    if (now - lock.since < NOTABLE_LOCK_MS) return;
  }
  warn(`Recording is held up: ${explainFault(options.home, error)}`);
}

const store = openStore(options.home);
store.$client.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
cacheLittle(store);
keepReserve(options.home);
const { problem } = loadConfig(store);
if (problem && !options.run) warn(problem);
const snapshots = new Snapshots(store, options);
const backlog = new Backlog(store, snapshots);
const watcher = new Watcher(store, options, warn);
/** The most urgent first. */
const jobs = new JobQueue(
  {
    derive: options.run
      ? { steps: followRun, restFactor: RUN_REST_FACTOR }
      : { steps: follow, delayMs: DERIVE_DELAY_MS },
    read: { steps: () => read(() => jobs.request("derive")) },
    backlog: { steps: () => backlog.steps() },
    place: { steps: place, delayMs: PLACE_DELAY_MS },
    index: { steps: () => indexSteps(store), delayMs: DERIVE_DELAY_MS },
    recall: { steps: recall },
    health: { steps: () => healthSteps(store), delayMs: HEALTH_DELAY_MS },
  },
  onError,
);
let hasRecalled = false;
let surveyed = { revision: -1, at: 0 };
/** The last evidence whose sessions the watcher of a run knows of. */
let followedUpTo = 0;
let storedAt = 0;
let looked: { version: unknown; at: number } = { version: undefined, at: 0 };
const sweepAtTimes = sweeper(store);
const unstored: { id: number; arrival: Arrival }[] = [];

/** One job, so that all of a round's work fits into the agent's wait for its model. */
function* followRun(): Generator<unknown> {
  yield* read();
  yield* follow();
}

function* follow(): Generator<unknown> {
  yield* followSteps(store, (stale) => snapshots.takeOfResumedSessions(stale));
  snapshots.takeOfChangedSessions();
  // A run leaves earlier sessions and the index to whoever looks, and keeps the processor free for its agent.
  if (options.run) return;
  if (hasBacklog(store)) return jobs.request("backlog");
  if (!hasRecalled) jobs.request("recall");
  hasRecalled = true;
  jobs.request("index");
  const revision = currentRevision(store);
  if (revision !== surveyed.revision || Date.now() - surveyed.at > SURVEY_MS) {
    surveyed = { revision, at: Date.now() };
    jobs.request("place", "health");
  }
  sweepAtTimes();
}

function* recall(): Generator<void> {
  for (const _session of snapshots.takeOfUnwatchedSessions()) yield jobs.request("derive");
}

function* place(): Generator<void> {
  if (placeSessions(store)) yield jobs.request("derive");
}

function* read(onNews?: () => void): Generator<void> {
  // Throws where they cannot be read, so that this is said at once and no transcript is touched.
  excludedFolders(options.home);
  for (const _file of takeLeftOver(store, options.home, warn, options.owner)) yield onNews?.();
  if (options.run) {
    const readUpTo = counter(store, "read_up_to");
    watcher.follow(namesOfRun(store, options.run, followedUpTo));
    followedUpTo = readUpTo;
  }
  for (const _batch of watcher.readChanges()) {
    if (!options.run) backlog.getHelp();
    yield onNews?.();
  }
  if (!options.run && hasBacklog(store)) jobs.request("backlog");
}

/** A session's files are copied at its first sign of life, before the agent can change them. */
function noticeSessions(evidence: Evidence): void {
  if (!areExclusionsKnown(options.home)) return;
  for (const reading of readEvidence(evidence).readings) {
    if (reading.type === "session" && reading.project)
      snapshots.takeFirst(reading.harness, reading.session, reading.project);
  }
}

/** What the database cannot take now stays in this list for the next tick. */
function drain(): void {
  try {
    for (let next = unstored[0]; next; next = unstored[0]) {
      post({ type: "storing", id: next.id });
      const receipt = takeIn(store, next.arrival, options, warn);
      post({ type: "receipt", id: next.id, receipt });
      unstored.shift();
      storedAt = Date.now();
      const isHook = next.arrival.meta.kind === "hook";
      if (options.run) {
        jobs.hold(isHook ? AGENT_BUSY_MS.afterHook : AGENT_BUSY_MS.afterOther);
        jobs.offer("derive");
      } else jobs.request("derive");
      if (isHook) noticeSessions(next.arrival);
    }
  } catch (error) {
    onError(error);
    if (unstored.length > 0) post({ type: "held_up" });
  }
}

function currentLoops(session: string, calls: string[]): Alert[] {
  try {
    Array.from(followSteps(store));
    const assembled = alertsOfSession(store, session).some(isOpenLoop) ? loadSession(store, session) : undefined;
    return assembled ? loopsAt(assembled, calls) : [];
  } catch (error) {
    onError(error);
    return [];
  }
}

function takeUntil(deadline: number, ...all: Iterable<unknown>[]): void {
  for (const steps of all) for (const _step of steps) if (Date.now() > deadline) break;
}

/** Whatever fails here fails again at the close, which reports it. */
function prepareEnd(): void {
  jobs.hold(TICK_MS);
  if (unstored.length === 0) attempt(() => takeUntil(Date.now() + TICK_MS, readSteps(store), read(), readSteps(store)));
}

/** The user waits for this, so a long session is left for whoever looks to assemble. */
function finishRun(run: string): void {
  const deadline = Date.now() + RUN_END_MS;
  takeUntil(deadline, readSteps(store), read(), closingSteps(store));
  const left = staleSessions(store);
  snapshots.takeOfChangedSessions(sessionsOfRun(store, run).filter(({ id }) => left.includes(id)));
  takeUntil(deadline, closingSteps(store));
}

function finishServing(): void {
  const deadline = Date.now() + LAST_WORK.ms;
  let bytes = 0;
  for (const size of watcher.readChanges()) {
    bytes += size;
    if (bytes > LAST_WORK.bytes && Date.now() > deadline) break;
  }
  for (const { done, total } of deriveSteps(store)) {
    if (total - done <= LAST_WORK.steps || Date.now() <= deadline) continue;
    // Sessions can be derived later, but their files may have changed by then.
    for (const evidence of latestLiveEvidence(store)) noticeSessions(evidence);
    break;
  }
  snapshots.takeOfChangedSessions();
  trim(store);
}

function close(): void {
  void backlog.stopHelp();
  try {
    if (options.run) finishRun(options.run);
    else finishServing();
    sweep(store);
  } catch (error) {
    warn(errorMessage(error));
    warn("The transcripts' last lines may be unread. reins serve or reins import reads them.");
  }
  const sessions = options.run ? sessionsOfRun(store, options.run).map(({ id }) => id) : [];
  post({ type: "closed", sessions });
}

function quit(): void {
  void backlog.stopHelp().then(() => {
    store.$client.close();
    process.exit();
  });
}

function obey(message: ToWorker): void {
  if (message.type === "close") return close();
  if (message.type === "ending") return prepareEnd();
  if (message.type === "quit") return quit();
  if (message.type === "loops")
    return post({ type: "loops", id: message.id, loops: currentLoops(message.session, message.calls) });
  if (unstored.push(message) === 1) drain();
}

function tick(): void {
  drain();
  setTimeout(tick, TICK_MS);
  if (unstored.length > 0 || (options.run && Date.now() - storedAt < TICK_MS)) return;
  if (!options.run) jobs.request("read");
  // Another process may have stored evidence and stopped before deriving it.
  const version = attempt(() => store.$client.pragma("data_version", { simple: true }));
  if (!options.run && version === looked.version && performance.now() - looked.at < QUIET_MS) return;
  looked = { version, at: performance.now() };
  jobs.request("derive");
}

/** A server that was killed has left its inlet open, and clients would go on writing their requests to it. */
function orphaned(): void {
  if (!options.run) forgetEndedServers(options.home, options.owner.pid);
  quit();
}

process.off("message", keepEarly).on("message", obey).on("disconnect", orphaned);
tick();
for (const message of early.slice(1)) obey(message);
if (!process.connected) orphaned();
