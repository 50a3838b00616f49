// A project's files, listed once and only ever read.

import { accessSync, constants, type Stats, statSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { maskSecrets } from "../../core/credentials";
import type { Tree } from "../../core/health/check";
import { folderOf, isWithin } from "../../core/recorded-paths";
import { entriesOf, readText } from "../home";

export const MAX_ENTRIES = 300_000;
const MAX_FILE_BYTES = 512 * 1024;
/** Installed packages, and the client's copies of this same project. */
const FOREIGN = /(^|\/)(\.git|node_modules|__pycache__|\.venv|\.claude\/worktrees)$/;

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function read(path: string): string | undefined {
  const stats = statsOf(path);
  const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(path) : undefined;
  return text === undefined || text.includes("\0") ? undefined : maskSecrets(text);
}

/** `lists` has each `.gitignore` by its folder, which ends in a slash unless it is the project. The nearest decides. */
function isListed(lists: Map<string, Ignore>, path: string): boolean {
  for (let folder = path.replace(/\/$/, ""); folder !== ""; ) {
    folder = folder.includes("/") ? folderOf(folder) : "";
    const prefix = folder && `${folder}/`;
    const { ignored, unignored } = lists.get(prefix)?.test(path.slice(prefix.length)) ?? {};
    if (ignored || unignored) return ignored === true;
  }
  return false;
}

/** Links to folders are listed but not entered, so a cycle of them does no harm. With `isShallow`, no folder is. */
export function treeOf(project: string, isShallow = false): Tree {
  const lists = new Map<string, Ignore>();
  const [files, folders, waiting]: [string[], string[], string[]] = [[], [], [""]];
  let isWhole = !isShallow;
  for (const prefix of waiting) {
    if (files.length + folders.length > MAX_ENTRIES) {
      isWhole = false;
      break;
    }
    const entries = entriesOf(`${project}/${prefix}`);
    if (entries.some(({ name }) => name === ".gitignore"))
      lists.set(prefix, ignore({ allowRelativePaths: true }).add(readText(`${project}/${prefix}.gitignore`) ?? ""));
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isFolder = entry.isSymbolicLink() ? statsOf(`${project}/${path}`)?.isDirectory() : entry.isDirectory();
      if (!isFolder) files.push(path);
      else if (!FOREIGN.test(path) && (path.startsWith(".claude") || !isListed(lists, `${path}/`))) {
        folders.push(path);
        if (entry.isDirectory() && !isShallow) waiting.push(`${path}/`);
      }
    }
  }
  return {
    files,
    folders,
    isWhole,
    kindOf: (path) => {
      const stats = statsOf(path);
      return stats && (stats.isDirectory() ? "folder" : "file");
    },
    isExecutable,
    isIgnored: (path) => {
      const inner = isWithin(project, path) ? path.slice(project.length + 1).replace(/\/+$/, "") : "";
      return inner !== "" && (isListed(lists, inner) || isListed(lists, `${inner}/`));
    },
    read,
  };
}
