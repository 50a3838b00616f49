import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { entriesOf } from "../home";

export const INSTRUCTION_FILE = /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$/;

const MAX_FOLDERS = 1500;
const NOT_SOURCE = /^(\.|(node_modules|vendor|target|dist|build|venv|__pycache__)$)/;

const recent = new LRUCache<string, string[]>({ max: 100, ttl: 60_000 });

/**
 * The instruction files of a project's subfolders, the shallowest first, so that one that never loaded can be named.
 * Only what looks like a project is searched: an agent may have been started in a home folder, which is no place to rummage in.
 */
export function nestedInstructions(project: string): string[] {
  const known = recent.get(project);
  if (known) return known;
  const found: string[] = [];
  const folders =
    [".git", "CLAUDE.md", "AGENTS.md"].some((name) => existsSync(join(project, name))) && project !== homedir()
      ? [project]
      : [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (INSTRUCTION_FILE.test(entry.name)) found.push(join(folder, entry.name));
      else if (entry.isDirectory() && !NOT_SOURCE.test(entry.name) && folders.length < MAX_FOLDERS)
        folders.push(join(folder, entry.name));
    }
  }
  recent.set(project, found);
  return found;
}
