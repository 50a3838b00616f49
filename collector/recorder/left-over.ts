// Stores what a process held, or left in the spool. Evidence is kept once, so two processes may well take the same file.

import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { attempt } from "../../core/util/attempt";
import { hasSession } from "../../db/derive/gaps";
import { areExclusionsKnown } from "../../db/exclusions";
import type { Store } from "../../db/store/connection";
import { entriesOf, statsOf } from "../system/home";
import { isAlive } from "../system/processes";
import { runningServer, sharedBodyFolder } from "../system/running-server";
import { takeHeld } from "./held";
import { takeIn } from "./intake";
import type { WorkerData } from "./messages";
import type { Spooled } from "./spool";
import { ENDED, RESERVE_SUFFIX, spoolFolder } from "./waiting";

const WRITER = new RegExp(`^(\\d+|${ENDED})-`);
/** By then its writer has stored a file itself, if it still means to. */
const WRITER_MS = 5000;
/** The client exports its telemetry within seconds. */
const UNCLAIMED_MS = 5 * 60_000;
/** The gaps of a run wait this long for a session in which to be shown. */
const FIRST_SESSION_MS = 10 * 60_000;

function unpack(path: string): Spooled | undefined {
  return attempt(() => deserialize(readFileSync(path)));
}

/** In a container, a new process often has the id of the last. */
function hasEnded(pid: number, wroteAt: number, owner: WorkerData["owner"]): boolean {
  if (pid === owner.pid) return wroteAt < owner.startedAt;
  return pid === process.pid || !isAlive(pid);
}

/** The telemetry that pointed to these raw bodies found no server. They may be of an excluded project. */
function dropUnclaimedBodies(home: string): void {
  const paths = entriesOf(sharedBodyFolder(home)).map(({ name }) => join(sharedBodyFolder(home), name));
  if (paths.length === 0) return;
  // A server that is stopping has no notice any more, and may yet store some.
  const isRecording =
    runningServer(home) || entriesOf(spoolFolder(home)).some(({ name }) => name.endsWith(RESERVE_SUFFIX));
  for (const path of paths)
    if (!isRecording || Date.now() - (statsOf(path)?.mtimeMs ?? 0) > UNCLAIMED_MS)
      rmSync(path, { force: true, recursive: true });
}

/** Yields after each file. Throws where the database cannot take it now. */
export function* takeLeftOver(
  store: Store,
  home: string,
  warn: (message: string) => void,
  owner: WorkerData["owner"] = { pid: process.pid, startedAt: performance.timeOrigin },
): Generator<void> {
  if (!areExclusionsKnown(home)) return;
  yield* takeHeld(store, warn);
  const folder = spoolFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    const [, pid] = name.match(WRITER) ?? [];
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!pid || !stats?.isFile()) continue;
    const isOrphan = pid === ENDED || hasEnded(Number(pid), stats.mtimeMs, owner);
    if (!isOrphan && (name.endsWith(RESERVE_SUFFIX) || Date.now() - stats.mtimeMs < WRITER_MS)) continue;
    // A file that is not whole was never acknowledged.
    const spooled = unpack(path);
    const run = name.endsWith(RESERVE_SUFFIX) && spooled?.options.run;
    if (run && Date.now() - stats.mtimeMs < FIRST_SESSION_MS && !hasSession(store, run)) continue;
    if (spooled) for (const arrival of spooled.arrivals) takeIn(store, arrival, spooled.options, warn);
    if (spooled || isOrphan) rmSync(path, { force: true });
    yield;
  }
  dropUnclaimedBodies(home);
}
