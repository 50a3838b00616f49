// Tells a full disk from other faults, which SQLite often does not.

import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../core/util/text";

const PROBE_BYTES = 64 * 1024;
/** Node has no name for a quota that is used up, and gives Linux's or macOS's number. */
const NO_SPACE = /^(SQLITE_FULL|ENOSPC|EDQUOT|Unknown system error -(122|69))$/;
const MAYBE_NO_SPACE = /^SQLITE_(IOERR|CANTOPEN)/;

export class DiskFullError extends Error {
  constructor(
    home: string,
    advice = "Free some space on it, or erase sessions, as with `reins prune --older-than 30d`.",
  ) {
    super(`The disk that holds ${home} is full. ${advice}`);
  }
}

function hasCode(error: unknown, pattern: RegExp): boolean {
  return (
    error instanceof Error && (("code" in error && pattern.test(`${error.code}`)) || hasCode(error.cause, pattern))
  );
}

/** By trying, as a quota or a lack of inodes does not show in the free space. */
export function isFull(home: string): boolean {
  const probe = join(home, `probe-${process.pid}`);
  try {
    try {
      writeFileSync(probe, Buffer.alloc(PROBE_BYTES));
    } finally {
      rmSync(probe, { force: true });
    }
    return false;
  } catch (error) {
    return hasCode(error, NO_SPACE);
  }
}

/** Infinite where the system does not say. */
export function freeBytes(home: string): number {
  try {
    const { bavail, bsize, blocks } = statfsSync(home);
    return blocks > 0 ? bavail * bsize : Infinity;
  } catch {
    return Infinity;
  }
}

/** For an error from writing in `home`: a `DiskFullError` if that is its cause, and otherwise the error itself. */
export function namingFullDisk(home: string, error: unknown): unknown {
  const isNoSpace = hasCode(error, NO_SPACE) || (hasCode(error, MAYBE_NO_SPACE) && isFull(home));
  return isNoSpace ? new DiskFullError(home) : error;
}

/** The message for an error from writing anywhere. */
export function explainFault(home: string, error: unknown): string {
  if (!hasCode(error, NO_SPACE) && !hasCode(error, MAYBE_NO_SPACE)) return errorMessage(error);
  if (isFull(home)) return new DiskFullError(home).message;
  return hasCode(error, NO_SPACE) ? `A disk is full (${errorMessage(error)}). Free some space.` : errorMessage(error);
}
