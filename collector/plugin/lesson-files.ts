// Where a project keeps its lint rules and its pitfalls.

import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { isPitfallsPath } from "../../core/analysis/lessons/pitfalls";

const MAX_FOLDERS = 400;
const LIKELY =
  /^(\.(claude|agents?|codex|cursor|github|ai|harness)|([\w-]*[-_])?docs?|harness|knowledge|scripts|tools|.*lint.*)$/i;
/** These hold other projects, copies of this one, or samples. */
const FOREIGN =
  /^(\.|(node_modules|worktrees|plugins|vendor|dist|build|venv|__pycache__|fixtures|examples?|templates?)$)/;

const searched = new LRUCache<string, string[]>({ max: 100, ttl: 60_000 });

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function filesIn(folder: string, entries = entriesOf(folder)): string[] {
  return entries.flatMap(({ name }) =>
    name.toLowerCase() === "rules.json" || isPitfallsPath(name) ? join(folder, name) : [],
  );
}

function search(project: string): string[] {
  const found: string[] = [];
  const folders = [project];
  for (const folder of folders) {
    const entries = entriesOf(folder);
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
export function lessonFiles(project: string, usual: string[]): string[] {
  const deeper = searched.get(project) ?? (project === homedir() ? [] : search(project));
  if (!searched.has(project)) searched.set(project, deeper);
  return [...new Set([...usual.flatMap((folder) => filesIn(join(project, folder))), ...deeper])];
}
