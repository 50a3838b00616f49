// The files that make up a project's harness, with their secrets masked.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { importsOf } from "../../../core/harnesses/claude-code/common/instruction-files";
import { LESSON_HOME, memoryFolder } from "../../../core/harnesses/claude-code/lessons/places";
import type { HarnessFile } from "../../../core/model/evidence";
import { compareText } from "../../../core/util/collections";
import { remembered } from "../../../core/util/memo";
import { withHome } from "../../../core/util/recorded-paths";
import { maskFile } from "../../../core/util/secrets/files";
import { maskSettings } from "../../../core/util/secrets/settings";
import { withAncestors } from "../../../db/exclusions/repository";
import { type Candidate, hookScripts, readSmall, SCRIPT } from "../../clients/harness-files";
import { readLessons } from "../../clients/lesson-files";
import { entriesOf } from "../../system/home";
import { configFolder, managedFolder, settingsLayers } from "./settings";
import { isTrusted } from "./settings/trust";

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
function nestedInstructions(project: string): string[] {
  return remembered(recent, project, () => search(project));
}

const MAX_DEPTH = 4;
const PROSE = /\.(md|mdc|markdown|txt)$/i;

const FOLDERS: [folder: string, role: HarnessFile["role"], name: RegExp][] = [
  ["rules", "rule", PROSE],
  ["skills", "skill", /^SKILL\.md$/],
  ["commands", "command", PROSE],
  ["agents", "agent", PROSE],
  ["output-styles", "output_style", PROSE],
  ["hooks", "hook_script", SCRIPT],
];

function filesBelow(folder: string, name: RegExp, depth = 0): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (name.test(entry.name)) return [path];
    const isWorthEntering = !entry.isFile() && depth < MAX_DEPTH && !/^(\.|node_modules$)/.test(entry.name);
    return isWorthEntering ? filesBelow(path, name, depth + 1) : [];
  });
}

function inConfigFolder(folder: string, scope: HarnessFile["scope"]): Candidate[] {
  return [
    { path: join(folder, "CLAUDE.md"), role: "instructions", scope },
    ...FOLDERS.flatMap(([name, role, pattern]) =>
      filesBelow(join(folder, name), pattern).map((path) => ({ path, role, scope })),
    ),
  ];
}

export function findHarnessFiles(
  project: string,
  known: string[],
  config = configFolder(),
): { found: HarnessFile[]; missed: string[] } {
  const layers = settingsLayers(config, project);
  const instructions = withAncestors(project).flatMap((folder) =>
    ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"].map((name) => join(folder, name)),
  );
  const memory = filesBelow(join(config, memoryFolder(project)), PROSE);
  const candidates: Candidate[] = [
    ...layers.map(({ path, scope }): Candidate => ({ path, scope, role: "settings" })),
    ...inConfigFolder(config, "user"),
    ...inConfigFolder(join(project, ".claude"), "project"),
    { path: join(managedFolder(), "CLAUDE.md"), role: "instructions", scope: "managed" },
    { path: join(project, ".mcp.json"), role: "settings", scope: "project" },
    ...memory.map((path): Candidate => ({ path, role: "memory", scope: "user" })),
    ...[...instructions, ...known.map((path) => resolve(path))].map(
      (path): Candidate => ({ path, role: "instructions", scope: "project" }),
    ),
    ...layers.flatMap((layer) => hookScripts(layer, project, { CLAUDE_PROJECT_DIR: project })),
  ];
  const files = new Map<string, HarnessFile>();
  // The list grows as imports are found.
  for (const file of candidates) {
    const found = files.has(file.path) ? undefined : readSmall(file.path);
    if (!found) continue;
    files.set(file.path, {
      ...file,
      ...found,
      text: file.role === "settings" ? maskSettings(found.text) : maskFile(found.text),
    });
    if (file.role !== "instructions" && file.role !== "rule") continue;
    const imported = importsOf(found.text).map((path) => resolve(dirname(file.path), withHome(path, homedir())));
    candidates.push(
      ...imported
        .filter((path) => PROSE.test(path))
        .map((path): Candidate => ({ path, role: "instructions", scope: file.scope })),
    );
  }
  // One that the client loads keeps the role in which it is loaded.
  for (const file of readLessons(project, LESSON_HOME.folders))
    files.set(file.path, { ...file, ...files.get(file.path), text: file.text });
  return {
    found: [...files.values()].sort((a, b) => compareText(a.path, b.path)),
    missed: [...new Set(candidates.flatMap(({ path }) => (files.has(path) ? [] : path)))],
  };
}

/** `loaded` are the instruction files that the client reported, which include imports and those of subfolders. */
export function harnessFiles(project: string, loaded: string[], config = configFolder()): HarnessFile[] {
  const known = [...nestedInstructions(project), ...loaded.filter((path) => PROSE.test(path))];
  const needsTrust = ({ role, scope, text }: HarnessFile): boolean =>
    role === "settings" && scope === "project" && text.includes('"permissions"');
  return findHarnessFiles(project, known, config).found.map((file) =>
    needsTrust(file) ? { ...file, isTrusted: isTrusted(project, config) } : file,
  );
}
