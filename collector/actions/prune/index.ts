// Erases what the user chose, even on a full disk.

import { sum } from "../../../core/util/collections";
import { catchUp } from "../../../db/derive";
import { excludedFolders } from "../../../db/exclusions";
import { erase, eraseLatecomers } from "../../../db/prune";
import { type Choice, choose, type Selection } from "../../../db/prune/choose";
import { dropIndex, foldLog, howToMakeRoom, isShortOfRoom, usedBytes } from "../../../db/prune/room";
import { diskBytes, freeSpace, NoRoomToRewrite, scrub } from "../../../db/prune/scrub";
import { requestIdsOf } from "../../../db/sessions";
import { homeOf, reading, type Store } from "../../../db/store/connection";
import { counter } from "../../../db/store/counters";
import { DiskFullError, freeBytes, namingFullDisk } from "../../../db/store/disk";
import { openEvenIfFull } from "../../../db/store/open";
import { isReserveTaken, keepReserve, RESERVE_BYTES, takeReserve } from "../../../db/store/reserve";
import { databasePath } from "../../../db/store/version";
import { takeLeftOver } from "../../recorder/left-over";
import { dropBodyFiles } from "../../recorder/sweep";
import { statsOf } from "../../system/home";

const MAX_ROUNDS = 20;
/** Enough to erase from a database of any size, though not to rewrite it. */
const WORKING_BYTES = 64e6;

/** A lack of room to rewrite the database must not keep more from being erased. The last scrub reports it. */
function evenWithoutRoom(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof NoRoomToRewrite)) throw error;
  }
}

/** Gives a prune the room that is kept on the disk for it. */
export async function withReserve(home: string, prune: () => Promise<void>): Promise<void> {
  takeReserve(home);
  try {
    await prune();
  } catch (error) {
    if (!(namingFullDisk(home, error) instanceof DiskFullError) || isReserveTaken(home)) throw error;
    const size = sum(["", "-wal"], (suffix) => statsOf(databasePath(home) + suffix)?.size ?? 0);
    throw new DiskFullError(home, `A prune needs room to work. ${howToMakeRoom(Math.min(2 * size, WORKING_BYTES))}`);
  } finally {
    keepReserve(home);
  }
}

/** The little room that a full disk has goes to the prune, and not to waiting records or the search index. */
export async function openToErase(home: string, openAsUsual: () => Promise<Store>): Promise<Store> {
  // Throws where config.json is broken, which would stop the prune halfway.
  excludedFolders(home);
  if (freeBytes(home) >= 2 * RESERVE_BYTES) return openAsUsual();
  const store = openEvenIfFull(home);
  foldLog(store);
  try {
    catchUp(store, () => foldLog(store));
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    foldLog(store);
    dropIndex(store);
    catchUp(store, () => foldLog(store));
  }
  return store;
}

export const isUnfinished = (store: Store): boolean => counter(store, "unscrubbed_since") > 0;

/** Goes on with a prune that was stopped. Returns whether there was one. */
export function resume(store: Store): boolean {
  if (!isUnfinished(store)) return false;
  evenWithoutRoom(() => scrub(store));
  return true;
}

export function pruneChoice(store: Store, choice: Choice, isForGood: boolean): void {
  const ids = choice.sessions.flatMap(({ id }) => [id, ...requestIdsOf(store, id)]);
  erase(store, choice, isForGood);
  try {
    if (isShortOfRoom(store)) freeSpace(store);
    // What waits there is stored now, unless it is of these sessions.
    Array.from(takeLeftOver(store, homeOf(store), () => undefined));
    eraseLatecomers(store);
    dropBodyFiles(store, ids);
  } catch (error) {
    // The rest goes on waiting, and the scrub says what to do.
    if (!(error instanceof DiskFullError)) throw error;
  }
  scrub(store);
}

/** Sizes are estimates, so a limit may take another round. Nothing is rewritten unless the user `canAgree`. */
export async function eraseAll(
  store: Store,
  selection: Selection,
  canAgree: boolean,
  agrees: (choice: Choice) => Promise<boolean>,
): Promise<Choice[]> {
  const isForGood = selection.before === undefined && selection.maxBytes === undefined;
  const done: Choice[] = [];
  const isTooLarge = diskBytes(store) > (selection.maxBytes ?? Infinity);
  if (isTooLarge && !isShortOfRoom(store) && canAgree) evenWithoutRoom(() => scrub(store));
  while (done.length < MAX_ROUNDS) {
    const choice = reading(store, () => choose(store, selection));
    if (!(await agrees(choice))) break;
    evenWithoutRoom(() => pruneChoice(store, choice, isForGood));
    done.push(choice);
    if (usedBytes(store) <= (selection.maxBytes ?? Infinity)) break;
  }
  return done;
}
