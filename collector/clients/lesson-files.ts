// Where a project keeps its lint rules and its pitfalls.

import { homedir } from "node:os";
import { join, relative } from "node:path";
import { LRUCache } from "lru-cache";
import { isLintRuleFile } from "../../core/analysis/lessons/lint-rules";
import type { HarnessFile } from "../../core/model/evidence";
import { isPitfallsPath } from "../../core/model/snapshots";
import { uniqueBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { maskFile, maskLintRules } from "../../core/util/secrets/files";
import { checkoutOnDisk } from "../../db/exclusions/checkout-on-disk";
import { realPath } from "../../db/exclusions/repository";
import { type Disk, type Entry, THIS_DISK } from "../system/disk";
import { reinsHome } from "../system/home";

const MAX_FOLDERS = 400;
const LIKELY =
  /^(\.(claude|agents?|codex|cursor|github|ai|harness)|([\w-]*[-_])?docs?|harness|knowledge|scripts|tools|.*lint.*)$/i;
/** These hold other projects, copies of this one, or samples. */
const FOREIGN =
  /^(\.|(node_modules|worktrees|plugins|vendor|dist|build|venv|__pycache__|fixtures|examples?|templates?)$)/;

const searched = new LRUCache<string, string[]>({ max: 100, ttl: 60_000 });

function filesIn(folder: string, entries: Entry[]): string[] {
  return entries.flatMap(({ name }) =>
    name.toLowerCase() === "rules.json" || isPitfallsPath(name) ? join(folder, name) : [],
  );
}

function search(disk: Disk, project: string): string[] {
  const found: string[] = [];
  const folders = [project];
  for (const folder of folders) {
    const entries = disk.entries(folder);
    found.push(...filesIn(folder, entries));
    for (const entry of entries) {
      const isWanted = folder === project ? LIKELY.test(entry.name) : !FOREIGN.test(entry.name);
      if (isWanted && !entry.isFile() && folders.length < MAX_FOLDERS) folders.push(join(folder, entry.name));
    }
  }
  return found;
}

/**
 * The files that have either name, the shallowest first. Some may be gone, and a `rules.json` may be another tool's.
 * It is asked after every round, so beyond the `usual` folders a new file may go unseen for a minute.
 */
export function lessonFiles(project: string, usual: string[], disk = THIS_DISK): string[] {
  const deeper = remembered(searched, `${disk.name}\0${project}`, () =>
    project === homedir() ? [] : search(disk, project),
  );
  const folders = usual.map((folder) => join(project, folder));
  return [...new Set([...folders.flatMap((folder) => filesIn(folder, disk.entries(folder))), ...deeper])];
}

function readLessonsIn(disk: Disk, project: string, usual: string[]): HarnessFile[] {
  return lessonFiles(project, usual, disk).flatMap((path): HarnessFile[] => {
    const found = disk.read(path);
    const role = isPitfallsPath(path) ? "pitfalls" : "lint_rules";
    if (!found || (role === "lint_rules" && !isLintRuleFile(relative(project, path), found.text))) return [];
    return [
      { path, role, scope: "project", ...found, text: (role === "pitfalls" ? maskFile : maskLintRules)(found.text) },
    ];
  });
}

/**
 * The lint rules and pitfalls that hold in a folder, whatever the harness: its own, its checkout's, and the main
 * checkout's, where a worktree may not have them yet.
 */
export function readLessons(disk: Disk, project: string, usual = [".", "docs"]): HarnessFile[] {
  const { root, repository } = checkoutOnDisk(reinsHome(), project) ?? {};
  const folders = uniqueBy([project, root ?? project, repository ?? project], realPath);
  const found = folders.flatMap((folder) =>
    readLessonsIn(disk, folder, usual).map((file) => ({ file, copy: `${relative(folder, file.path)}\0${file.text}` })),
  );
  return uniqueBy(
    uniqueBy(found, ({ copy }) => copy),
    ({ file }) => file.path,
  ).map(({ file }) => file);
}
