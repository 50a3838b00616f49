// The folders in which records wait for the database. Every reading command looks into them, so this loads little.

import { join } from "node:path";
import { entriesOf } from "../system/home";
import { isAlive } from "../system/processes";
import { sharedBodyFolder } from "../system/running-server";

export const heldFolder = (home: string): string => join(home, "held");
export const spoolFolder = (home: string): string => join(home, "waiting");
export const RESERVE_SUFFIX = ".gaps";
/** In a file's name, it stands for a writer that records no more. */
export const ENDED = "ended";

/** Each process that records keeps one, and nobody else reads it meanwhile. */
function isLiveReserve(name: string): boolean {
  const pid = Number.parseInt(name, 10);
  return name.endsWith(RESERVE_SUFFIX) && pid !== process.pid && isAlive(pid);
}

/** Whether `takeLeftOver` may find anything to do. */
export function hasLeftOver(home: string): boolean {
  return (
    [heldFolder, sharedBodyFolder].some((folder) => entriesOf(folder(home)).length > 0) ||
    entriesOf(spoolFolder(home)).some(({ name }) => !isLiveReserve(name))
  );
}
