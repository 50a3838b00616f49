// Walking the folders in which the client keeps texts and scripts.

import { dirname, join } from "node:path";
import { clientFrontMatter } from "../../../../core/harnesses/claude-code/common/front-matter";
import type { HarnessFile } from "../../../../core/model/evidence";
import { maskFile } from "../../../../core/util/secrets/files";
import { maskSettings } from "../../../../core/util/secrets/settings";
import { type Candidate, hookScripts } from "../../../clients/harness-files";
import type { Disk } from "../../../system/disk";
import { serverNames, withoutServerDetails } from "./servers";

export const PROSE = /\.(md|mdc|markdown|txt)$/i;

export function skillsIn(disk: Disk, folder: string): string[] {
  return disk
    .entries(folder)
    .map(({ name }) => join(folder, name, "SKILL.md"))
    .filter((path) => disk.exists(path));
}

export function readMasked(disk: Disk, file: Candidate): HarnessFile | undefined {
  const found = disk.read(file.path);
  if (!found) return undefined;
  const isJson = file.role === "settings" || file.role === "plugin";
  const source = file.role === "plugin" ? withoutServerDetails(found.text) : found.text;
  const text = file.role === "servers" ? serverNames(source) : (isJson ? maskSettings : maskFile)(source);
  return { ...file, ...found, text };
}

/** The scripts of the hooks in a skill's, a command's or an agent's front matter. `root` is that of its plugin. */
export function frontMatterScripts(disk: Disk, file: HarnessFile, project: string, root?: string): Candidate[] {
  if (!["skill", "command", "agent"].includes(file.role) || !file.text.includes("hooks:")) return [];
  const folder = dirname(file.path);
  const variables = { CLAUDE_PROJECT_DIR: project, CLAUDE_SKILL_DIR: folder, CLAUDE_PLUGIN_ROOT: root ?? folder };
  return hookScripts(disk, file, project, variables, clientFrontMatter(file.text).fields);
}
