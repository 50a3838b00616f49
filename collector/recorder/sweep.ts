// Erases what a prune or an exclusion left behind, in the database and beside it.

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { markOf } from "../../db/evidence/gate";
import { areExclusionsKnown } from "../../db/exclusions";
import { eraseLatecomers } from "../../db/prune";
import { isShortOfRoom } from "../../db/prune/room";
import { scrub } from "../../db/prune/scrub";
import { homeOf, type Store } from "../../db/store/connection";
import { counter } from "../../db/store/counters";
import { entriesOf, readText } from "../system/home";
import { runningServer, sharedBodyFolder } from "../system/running-server";

/** A raw body is claimed within seconds, by the telemetry that points to it. A prune is over by then too. */
const ABANDONED_MS = 5 * 60_000;
/** Sweeping takes at most one part in this many of the time. */
const REST = 20;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** Nothing will read the raw bodies that no server took. Of those that one may yet take, only these sessions' go. */
export function dropBodyFiles(store: Store, ids: string[]): void {
  const folder = sharedBodyFolder(homeOf(store));
  const isServing = runningServer(homeOf(store)) !== undefined;
  for (const { name } of entriesOf(folder).filter((entry) => entry.isFile())) {
    const path = join(folder, name);
    const isAwaited =
      isServing && Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < ABANDONED_MS;
    const text = isAwaited ? name + readText(path) : "";
    const isTheirs =
      ids.some((id) => text.includes(id)) || text.match(UUID)?.some((id) => markOf(store, id)?.until === null);
    if (!isAwaited || isTheirs) rmSync(path, { force: true });
  }
}

/** Erases what came too early to be kept out, and finishes a prune that was stopped. */
export function sweep(store: Store): void {
  if (!areExclusionsKnown(homeOf(store))) return;
  const since = counter(store, "unscrubbed_since");
  const isAbandoned = since > 0 && Date.now() - since >= ABANDONED_MS && !isShortOfRoom(store);
  if (!eraseLatecomers(store) && !isAbandoned) return;
  dropBodyFiles(store, []);
  scrub(store, 0);
}

/** For a process that records, as a sweep holds up its writing. */
export function sweeper(store: Store): () => void {
  let restsUntil = 0;
  return () => {
    const start = Date.now();
    if (start < restsUntil) return;
    try {
      sweep(store);
    } finally {
      restsUntil = Date.now() + (Date.now() - start) * REST;
    }
  };
}
