// A project's files, listed when first asked for and only ever read.

import { accessSync, constants } from "node:fs";
import type { Tree } from "../../../core/model/interfaces/check";
import { once } from "../../../core/util/collections";
import { isWithin } from "../../../core/util/recorded-paths";
import { maskFile } from "../../../core/util/secrets/files";
import { removalsOf, textsBefore } from "../../git/removals";
import { MAX_FILE_BYTES, THIS_DISK } from "../../system/disk";
import { statsOf } from "../../system/home";
import { GitIgnores, type Listing, listProject } from "./listing";

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function read(path: string): string | undefined {
  const text = THIS_DISK.read(path)?.text;
  return text === undefined || text.includes("\0") ? undefined : maskFile(text);
}

export function treeOf(project: string, listed?: Listing): Tree {
  const listing = once(() => listed ?? listProject(project));
  const ignores = once(() => {
    const all = new GitIgnores();
    for (const [folder, source] of listing().gitIgnores) all.add(folder, source);
    return all;
  });
  return {
    get files() {
      return listing().files;
    },
    get folders() {
      return listing().folders;
    },
    get isWhole() {
      return listing().isWhole;
    },
    kindOf: (path) => {
      const stats = statsOf(path);
      return stats && (stats.isDirectory() ? "folder" : "file");
    },
    savedAt: (path) => statsOf(path)?.mtime.getTime(),
    isExecutable,
    isIgnored: (path) => {
      const inner = isWithin(project, path) ? path.slice(project.length + 1).replace(/\/+$/, "") : "";
      return inner !== "" && (ignores().has(inner) || ignores().has(`${inner}/`));
    },
    read,
    removalsOf: (paths) => removalsOf(project, paths),
    textsBefore: (asked) => textsBefore(project, asked, MAX_FILE_BYTES),
  };
}
