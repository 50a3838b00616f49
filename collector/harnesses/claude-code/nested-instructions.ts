import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { remembered } from "../../../core/util/memo";
import { entriesOf } from "../../system/home";

export const INSTRUCTION_FILE = /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$/;

const MAX_FOLDERS = 1500;
const NOT_SOURCE = /^(\.|(node_modules|vendor|target|dist|build|venv|__pycache__)$)/;

const recent = new LRUCache<string, string[]>({ max: 100, ttl: 60_000 });

/** Only what looks like a project is searched: an agent may have been started in a home folder, which is no place to rummage in. */
function search(project: string): string[] {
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
  return found;
}

/** The instruction files of a project's subfolders, the shallowest first, so that one that never loaded can be named. */
export function nestedInstructions(project: string): string[] {
  return remembered(recent, project, () => search(project));
}
