// Reads the logs of sessions that are going on, for a command that cannot count on a running watcher.

import { catchUp } from "../../db/derive";
import { areExclusionsKnown } from "../../db/exclusions";
import { homeOf, type Store } from "../../db/store/connection";
import type { Environment } from "../system/home";
import { findFiles, findWithSideFiles, logFolders } from "./find";
import { readFile } from "./read-file";
import { Snapshots } from "./snapshots";

const LIVE_MS = 10 * 60_000;

/** Returns a function that brings the store up to date with the logs written since shortly before now. */
export function followLiveLogs(store: Store, env: Environment, report: (problem: string) => void): () => void {
  const since = Date.now() - LIVE_MS;
  const snapshots = new Snapshots(store);
  return () => {
    if (!areExclusionsKnown(homeOf(store))) return catchUp(store);
    const live = logFolders(env)
      .flatMap(({ root }) => findFiles(root, report))
      .filter(({ modifiedAt }) => modifiedAt > since);
    for (const file of live.flatMap(({ path }) => findWithSideFiles(path, report)))
      Array.from(readFile(file, { store, report }));
    catchUp(store);
    snapshots.takeOfChangedSessions();
    catchUp(store);
  };
}
