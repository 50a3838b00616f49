// The files that make up Codex's harness in a project, with their secrets masked.

import { join } from "node:path";
import type { HarnessFile } from "../../../core/model/evidence";
import { maskFile } from "../../../core/util/secrets/files";
import { maskSettings } from "../../../core/util/secrets/settings";
import { withAncestors } from "../../../db/exclusions/repository";
import { type Candidate, hookScripts } from "../../clients/harness-files";
import { readLessons } from "../../clients/lesson-files";
import type { Disk } from "../../system/disk";
import { codexHome } from "./config";

function instructionsIn(folder: string, scope: HarnessFile["scope"]): Candidate[] {
  return ["AGENTS.override.md", "AGENTS.md"].map((name) => ({ path: join(folder, name), role: "instructions", scope }));
}

/** config.toml is left out: it can hold keys under any name. */
function mechanismsIn(disk: Disk, folder: string, scope: HarnessFile["scope"], project: string): Candidate[] {
  const hooks = join(folder, "hooks.json");
  const rules = disk
    .entries(join(folder, "rules"))
    .flatMap(({ name }) => (name.endsWith(".rules") ? join(folder, "rules", name) : []));
  return [
    ...[hooks, ...rules].map((path): Candidate => ({ path, role: "settings", scope })),
    ...hookScripts(disk, { path: hooks, scope }, project),
  ];
}

export function codexFiles(disk: Disk, project: string): HarnessFile[] {
  const above = withAncestors(project);
  const root = above.findIndex((folder) => disk.exists(join(folder, ".git")));
  const folders = above.slice(0, Math.max(root, 0) + 1).reverse();
  const candidates = [
    ...instructionsIn(codexHome(), "user"),
    ...mechanismsIn(disk, codexHome(), "user", project),
    ...folders.flatMap((folder) => [
      ...instructionsIn(folder, "project"),
      ...mechanismsIn(disk, join(folder, ".codex"), "project", project),
    ]),
  ];
  const files = new Map(readLessons(disk, project).map((file) => [file.path, file]));
  for (const file of candidates) {
    const found = disk.read(file.path);
    const mask = file.path.endsWith(".json") ? maskSettings : maskFile;
    if (found) files.set(file.path, { ...file, ...found, text: mask(found.text) });
  }
  return [...files.values()];
}
