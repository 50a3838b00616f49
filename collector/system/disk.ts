// Where a harness's files are read from: this machine's disk, or a commit that stands in for it.

import { existsSync, realpathSync } from "node:fs";
import type { HarnessFile } from "../../core/model/evidence";
import { attempt } from "../../core/util/attempt";
import { entriesOf, readText, statsOf } from "./home";

export const MAX_FILE_BYTES = 512 * 1024;

/** A link is neither a file nor a folder. */
export interface Entry {
  name: string;
  isFile(): boolean;
  isDirectory(): boolean;
}

export interface Disk {
  /** Equal for disks whose folders have the same entries. */
  name: string;
  /** An entry may turn out not to exist. */
  entries(folder: string): Entry[];
  exists(path: string): boolean;
  /** Undefined where it is no file, or too large for one of a harness. */
  read(path: string): Pick<HarnessFile, "text" | "modifiedAt" | "realPath" | "commit"> | undefined;
}

export const THIS_DISK: Disk = {
  name: "",
  entries: entriesOf,
  exists: existsSync,
  read(path) {
    const stats = statsOf(path);
    const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(path) : undefined;
    if (!stats || text === undefined) return undefined;
    const real = attempt(() => realpathSync.native(path));
    return { text, modifiedAt: Math.round(stats.mtimeMs), realPath: real === path ? undefined : real };
  },
};
