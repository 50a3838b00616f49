// A project's files, listed once and only ever read.

import { accessSync, constants, type Stats, statSync } from "node:fs";
import { maskSecrets } from "../../core/credentials";
import type { Tree } from "../../core/health/check";
import { isWithin } from "../../core/recorded-paths";
import { MAX_FILE_BYTES } from "../harness-files";
import { entriesOf, readText } from "../home";
import { GitIgnores } from "./git-ignores";

const MAX_ENTRIES = 300_000;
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

/** Links to folders are listed but not entered, so a cycle of them does no harm. With `isShallow`, no folder is. */
export function treeOf(project: string, isShallow = false): Tree {
  const ignores = new GitIgnores();
  const [files, folders, waiting]: [string[], string[], string[]] = [[], [], [""]];
  let isWhole = !isShallow;
  for (const prefix of waiting) {
    if (files.length + folders.length > MAX_ENTRIES) {
      isWhole = false;
      break;
    }
    const entries = entriesOf(`${project}/${prefix}`);
    if (entries.some(({ name }) => name === ".gitignore"))
      ignores.add(prefix, readText(`${project}/${prefix}.gitignore`) ?? "");
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isFolder = entry.isSymbolicLink() ? statsOf(`${project}/${path}`)?.isDirectory() : entry.isDirectory();
      if (!isFolder) files.push(path);
      else if (!FOREIGN.test(path) && (path.startsWith(".claude") || !ignores.skips(prefix, entry.name))) {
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
      return inner !== "" && (ignores.has(inner) || ignores.has(`${inner}/`));
    },
    read,
  };
}
