// Deleting from a database takes space before it frees any. A file sets that space aside, for a prune on a full disk.
// While a prune has the space, the file holds only its process id.

import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freeBytes } from "./disk";

export const RESERVE_BYTES = 8 * 1024 * 1024;
/** It takes at most one part in this many of what is free. */
const SHARE = 4;
const PID_BYTES = 16;
/** After that, the id may be another program's. */
const TAKEN_MS = 10 * 60_000;

const reservePath = (home: string): string => join(home, "reserve");

/** Whether another process is pruning in that space, which whatever else is written would use up. */
export function isReserveTaken(home: string): boolean {
  try {
    const stats = statSync(reservePath(home), { throwIfNoEntry: false });
    if (!stats || stats.size > PID_BYTES || Date.now() - stats.mtimeMs > TAKEN_MS) return false;
    const pid = Number(readFileSync(reservePath(home), "utf8"));
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function keepReserve(home: string): void {
  if (isReserveTaken(home)) return;
  try {
    const size = statSync(reservePath(home), { throwIfNoEntry: false })?.size ?? 0;
    if (size <= PID_BYTES) rmSync(reservePath(home), { force: true });
    const wanted = Math.floor(Math.min(RESERVE_BYTES, (size + freeBytes(home)) / SHARE));
    // Random, as a file system that compresses would set nothing aside for zeros.
    if (wanted > size + PID_BYTES)
      appendFileSync(reservePath(home), randomBytes(wanted - (size > PID_BYTES ? size : 0)), { mode: 0o600 });
  } catch {
    // A prune says what to do where there is none.
  }
}

/** Frees the space if the disk is nearly full. `keepReserve` sets it aside again. */
export function takeReserve(home: string): void {
  if (freeBytes(home) >= RESERVE_BYTES || isReserveTaken(home)) return;
  try {
    writeFileSync(reservePath(home), `${process.pid}`, { mode: 0o600 });
  } catch {
    // There was none, and not even room for the id.
  }
}
