// The instruction files that Copilot CLI reads, with their secrets masked.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isExcluded, MODULAR } from "../../../core/harnesses/copilot/instructions";
import type { HarnessFile } from "../../../core/model/evidence";
import { maskFile } from "../../../core/util/secrets/files";
import { withAncestors } from "../../../db/exclusions/repository";
import { filesBelow } from "../../clients/harness-files";
import type { Disk } from "../../system/disk";

const NAMES = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];

export const copilotHome = (env: Record<string, string | undefined>): string =>
  resolve(env.COPILOT_HOME || join(homedir(), ".copilot"));

export function copilotFiles(disk: Disk, project: string): HarnessFile[] {
  const above = withAncestors(project);
  const root = above.findIndex((folder) => disk.exists(join(folder, ".git")));
  const folders = above.slice(0, Math.max(root, 0) + 1).reverse();
  const fileAt = (path: string, scope: HarnessFile["scope"]): HarnessFile[] => {
    const found = disk.read(path);
    if (!found) return [];
    const role = isExcluded({ path, text: found.text }) ? "unloaded" : MODULAR.test(path) ? "rule" : "instructions";
    return [{ ...found, path, role, scope, text: maskFile(found.text) }];
  };
  const rulesIn = (folder: string, scope: HarnessFile["scope"]): HarnessFile[] =>
    filesBelow(disk, join(folder, "instructions"), MODULAR).flatMap((path) => fileAt(path, scope));
  return [
    ...fileAt(join(copilotHome(process.env), "copilot-instructions.md"), "user"),
    ...folders.flatMap((folder) => NAMES.flatMap((name) => fileAt(join(folder, name), "project"))),
    ...rulesIn(copilotHome(process.env), "user"),
    ...folders.flatMap((folder) => rulesIn(join(folder, ".github"), "project")),
  ];
}
