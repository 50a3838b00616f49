// The files that make up a project's harness, with their secrets masked.

import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { allHooks } from "../../../core/harnesses/claude-code/common/hooks";
import { importsOf } from "../../../core/harnesses/claude-code/common/imports";
import { LESSON_HOME } from "../../../core/harnesses/claude-code/lessons/places";
import type { HarnessFile } from "../../../core/model/evidence";
import { compareText } from "../../../core/util/collections";
import { remembered } from "../../../core/util/memo";
import { isWithin, pathBelow, withHome } from "../../../core/util/recorded-paths";
import { checkoutOnDisk } from "../../../db/exclusions/checkout-on-disk";
import { checkoutsOf, withAncestors } from "../../../db/exclusions/repository";
import { type Candidate, filesBelow, hookScripts, MAX_DEPTH, SCRIPT, textsNamedIn } from "../../clients/harness-files";
import { readLessons } from "../../clients/lesson-files";
import { type Disk, THIS_DISK } from "../../system/disk";
import { reinsHome } from "../../system/home";
import { pluginFiles } from "./files/plugin-files";
import { loadedPlugins } from "./files/plugins";
import { frontMatterScripts, PROSE, readMasked, skillsIn } from "./files/search";
import { serversInState } from "./files/servers";
import { memoryFolderOf } from "./memory";
import { configFolder, managedFolder, settingsLayers } from "./settings";
import { isTrusted } from "./settings/state";

export const INSTRUCTION_FILE = /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$/;

const MAX_FOLDERS = 1500;
const NOT_SOURCE = /^(\.|(node_modules|vendor|target|dist|build|venv|__pycache__)$)/;

const recent = new LRUCache<string, string[]>({ max: 100, ttl: 60_000 });

/** Only what looks like a project is searched: an agent may have been started in a home folder, which is no place to rummage in. */
function search(disk: Disk, project: string): string[] {
  const found: string[] = [];
  const folders =
    [".git", "CLAUDE.md", "AGENTS.md"].some((name) => disk.exists(join(project, name))) && project !== homedir()
      ? [project]
      : [];
  for (const folder of folders) {
    for (const entry of disk.entries(folder)) {
      if (INSTRUCTION_FILE.test(entry.name)) found.push(join(folder, entry.name));
      else if (entry.isDirectory() && !NOT_SOURCE.test(entry.name) && folders.length < MAX_FOLDERS)
        folders.push(join(folder, entry.name));
    }
  }
  return found;
}

/** The instruction files of a project's subfolders, the shallowest first, so that one that never loaded can be named. */
function nestedInstructions(disk: Disk, project: string): string[] {
  return remembered(recent, `${disk.name}\0${project}`, () => search(disk, project));
}

const FOLDERS: [folder: string, role: HarnessFile["role"], name: RegExp][] = [
  ["rules", "rule", PROSE],
  ["commands", "command", PROSE],
  ["agents", "agent", PROSE],
  ["output-styles", "output_style", PROSE],
  ["hooks", "hook_script", SCRIPT],
  ["workflows", "workflow", /\.js$/],
];

const SKILL_FILE = /^SKILL\.md$/;

/** Where people put a skill by mistake. Those that are in their right place are among them. */
function possibleSkills(disk: Disk, config: string): string[] {
  const skills = join(config, "skills");
  const folders = disk.entries(skills).map(({ name }) => join(skills, name));
  const unfit = folders.filter((path) => !disk.exists(join(path, "SKILL.md")));
  const plugins = folders.filter((path) => disk.exists(join(path, ".claude-plugin")));
  return [
    ...filesBelow(disk, skills, SKILL_FILE),
    ...unfit.flatMap((path) => (PROSE.test(path) ? [path] : filesBelow(disk, path, PROSE, MAX_DEPTH))),
    ...filesBelow(disk, join(config, "skill"), PROSE, MAX_DEPTH - 1),
    ...skillsIn(disk, config),
  ].filter((path) => !/readme\.\w+$/i.test(path) && !plugins.some((root) => isWithin(root, path)));
}

/** Files that the client does not load, though a person may expect it to. */
function unloadedFiles(disk: Disk, project: string, config: string, known: HarnessFile[]): Candidate[] {
  const own = join(project, ".claude");
  const as = (role: HarnessFile["role"], scope: HarnessFile["scope"], paths: string[]): Candidate[] =>
    paths.map((path) => ({ path, role, scope }));
  const elsewhere = [join(project, "skills"), join(project, ".agents", "skills")].flatMap((own) => skillsIn(disk, own));
  return [
    ...as("misplaced_skill", "user", possibleSkills(disk, config)),
    ...as("misplaced_skill", "project", [...possibleSkills(disk, own), ...elsewhere]),
    ...as(
      "unloaded",
      "project",
      [project, own].flatMap((folder) => filesBelow(disk, folder, /^claude\.md$/i, MAX_DEPTH)),
    ),
    ...known.flatMap((file) => as("unloaded", file.scope, importedBy(file, true))),
    ...allHooks(known).flatMap(({ command, scripts, settings }) => {
      const starts = settings.role === "plugin" ? [project, dirname(dirname(settings.path))] : [project];
      return as("unloaded", settings.scope, [
        ...textsNamedIn(command, starts),
        ...scripts.flatMap(({ path, text }) => textsNamedIn(text, [...starts, dirname(path), own])),
      ]);
    }),
  ];
}

/** The files that it imports, or else those that it fails to. */
function importedBy({ path, role, text }: HarnessFile, failing: boolean): string[] {
  return (role === "instructions" || role === "rule" ? importsOf(text) : [])
    .filter(({ target, fault }) => PROSE.test(target) && (fault !== undefined) === failing)
    .map(({ target }) => resolve(dirname(path), withHome(target, homedir())));
}

function inConfigFolder(disk: Disk, folder: string, scope: HarnessFile["scope"]): Candidate[] {
  return [
    { path: join(folder, "CLAUDE.md"), role: "instructions", scope },
    ...skillsIn(disk, join(folder, "skills")).map((path): Candidate => ({ path, role: "skill", scope })),
    ...FOLDERS.flatMap(([name, role, pattern]) =>
      filesBelow(disk, join(folder, name), pattern).map((path) => ({ path, role, scope })),
    ),
  ];
}

/** A worktree inside its main checkout has the shared ones of its own, and the client skips the main checkout's. */
function instructionsAbove(project: string): string[] {
  const [checkout] = checkoutsOf(reinsHome(), project);
  const isSkipped = (folder: string): boolean =>
    checkout !== undefined && isWithin(folder, checkout.root) && pathBelow(checkout.repository, folder) !== undefined;
  return withAncestors(project).flatMap((folder) =>
    (isSkipped(folder) ? ["CLAUDE.local.md"] : ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"]).map((name) =>
      join(folder, name),
    ),
  );
}

/** In a subfolder, the client also loads the texts and skills of each folder above, up to the checkout's root. */
function inheritedFiles(disk: Disk, project: string, config: string): Candidate[] {
  const root = checkoutOnDisk(reinsHome(), project)?.root;
  const above = withAncestors(dirname(project)).filter((folder) => root && pathBelow(root, folder) !== undefined);
  return above
    .flatMap((folder) =>
      join(folder, ".claude") === config ? [] : inConfigFolder(disk, join(folder, ".claude"), "project"),
    )
    .filter(({ role }) => role !== "hook_script");
}

export function findHarnessFiles(
  disk: Disk,
  project: string,
  known: string[],
  config = configFolder(),
  inherited: Candidate[] = [],
): { found: HarnessFile[]; missed: string[] } {
  const layers = settingsLayers(config, project);
  const instructions = instructionsAbove(project);
  const memory = filesBelow(disk, memoryFolderOf(project, config, layers), PROSE);
  const candidates: Candidate[] = [
    ...layers.map(({ path, scope }): Candidate => ({ path, scope, role: "settings" })),
    ...inConfigFolder(disk, config, "user"),
    ...inConfigFolder(disk, join(project, ".claude"), "project"),
    ...inherited,
    { path: join(managedFolder(), "CLAUDE.md"), role: "instructions", scope: "managed" },
    ...inConfigFolder(disk, join(managedFolder(), ".claude"), "managed"),
    { path: join(managedFolder(), "managed-mcp.json"), role: "servers", scope: "managed" },
    { path: join(project, ".mcp.json"), role: "settings", scope: "project" },
    ...memory.map((path): Candidate => ({ path, role: "memory", scope: "user" })),
    ...[...instructions, ...known.map((path) => resolve(path))].map(
      (path): Candidate => ({ path, role: "instructions", scope: "project" }),
    ),
    ...layers.flatMap((layer) => hookScripts(disk, layer, project, { CLAUDE_PROJECT_DIR: project })),
  ];
  const plugins = loadedPlugins(disk, project, config, layers);
  const files = new Map(
    [
      ...plugins.flatMap((plugin) => pluginFiles(disk, plugin, project)),
      ...(disk === THIS_DISK ? serversInState(project, config) : []),
    ].map((file) => [file.path, file]),
  );
  // The list grows as imports and scripts are found.
  for (const candidate of candidates) {
    const file = files.has(candidate.path) ? undefined : readMasked(disk, candidate);
    if (!file) continue;
    files.set(file.path, file);
    candidates.push(
      ...importedBy(file, false).map((path): Candidate => ({ path, role: "instructions", scope: file.scope })),
      ...frontMatterScripts(disk, file, project),
    );
  }
  // One that the client loads keeps the role in which it is loaded.
  for (const file of readLessons(disk, project, LESSON_HOME.folders))
    files.set(file.path, { ...file, ...files.get(file.path), text: file.text });
  const targets = new Set([...files.values()].flatMap(({ path, realPath }) => [path, realPath]));
  for (const candidate of unloadedFiles(disk, project, config, [...files.values()])) {
    const file = targets.has(candidate.path) ? undefined : readMasked(disk, candidate);
    if (!file || targets.has(file.realPath ?? file.path)) continue;
    files.set(file.path, file);
    targets.add(file.path).add(file.realPath);
  }
  return {
    found: [...files.values()].sort((a, b) => compareText(a.path, b.path)),
    missed: [...new Set(candidates.flatMap(({ path }) => (files.has(path) ? [] : path)))],
  };
}

/** `loaded` are the instruction files that the client reported, which include imports and those of subfolders. */
export function harnessFiles(disk: Disk, project: string, loaded: string[], config = configFolder()): HarnessFile[] {
  const known = [...nestedInstructions(disk, project), ...loaded.filter((path) => PROSE.test(path))];
  const needsTrust = ({ role, scope, text }: HarnessFile): boolean =>
    role === "settings" && scope === "project" && text.includes('"permissions"');
  return findHarnessFiles(disk, project, known, config, inheritedFiles(disk, project, config)).found.map((file) =>
    needsTrust(file) ? { ...file, isTrusted: isTrusted(project, config) } : file,
  );
}
