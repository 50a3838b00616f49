// What keeps the client from loading a file in any session. `reins gc` and `reins why` both give these reasons.

import picomatch from "picomatch";
import type { HarnessFile } from "../../../model/evidence";
import type { Setting } from "../../../model/snapshots";
import { relativeTo } from "../../../util/format";
import { list, object, parseJson } from "../../../util/json";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";

export interface LoadFault {
  message: string;
  fix: string;
}

export const MAX_IMPORT_DEPTH = 4;

const LOADED_NAME = /^(CLAUDE(\.local)?|AGENTS)\.md$/;

export function isLoadedByName(path: string): boolean {
  return LOADED_NAME.test(baseName(path));
}

/** The folder whose CLAUDE.md keeps an AGENTS.md from being loaded: its own, or the project's. */
export function outrankedIn(
  path: string,
  project: string | null,
  exists: (path: string) => boolean,
): string | undefined {
  if (baseName(path) !== "AGENTS.md") return undefined;
  const folders = [folderOf(path), ...(project !== null && isWithin(project, path) ? [withSlashes(project)] : [])];
  return folders.find((folder) => exists(`${folder}/CLAUDE.md`) || exists(`${folder}/.claude/CLAUDE.md`));
}

export function whyExcluded({ path }: HarnessFile, { project, files }: Setting): string | undefined {
  for (const settings of files.filter(({ role }) => role === "settings")) {
    const globs = list(object(parseJson(settings.text)).claudeMdExcludes).map(String);
    const glob = globs.find(
      (pattern) => pattern !== "" && picomatch.isMatch(withSlashes(path), pattern, { dot: true }),
    );
    if (glob) return `claudeMdExcludes in ${relativeTo(project, settings.path)} leaves it out, by ${glob}.`;
  }
  return undefined;
}

/** Ways of writing a glob that other tools take and Claude Code does not, each with its right spelling. */
const MISSPELLINGS: [wrong: RegExp, right: (glob: string) => string][] = [
  [/^\.\//, (glob) => glob.slice(2)],
  [/\\[\w*]/, (glob) => glob.replaceAll("\\", "/")],
  [/@\([^()]+\)/, (glob) => glob.replace(/@\(([^()]+)\)/g, (_, names: string) => `{${names.replaceAll("|", ",")}}`)],
  // In a glob, the folder `[id]` stands for one letter.
  [/\/\[[\w.]{2,}\](\/|$)/, (glob) => glob.replace(/(?<=\/)\[[\w.]{2,}\](?=\/|$)/g, "*")],
];

export function misspelling(glob: string): (LoadFault & { right: string }) | undefined {
  const right = MISSPELLINGS.reduce((own, [wrong, mend]) => (wrong.test(own) ? mend(own) : own), glob);
  const message = `Claude Code matches no file with \`${glob}\`, because of how it is written.`;
  return right === glob ? undefined : { right, message, fix: `Write \`${right}\`.` };
}

/** Of a skill whose file is not where the client looks for it. */
export function misplacement(path: string): LoadFault {
  const [name, folder] = [baseName(path), baseName(folderOf(path))];
  const own = /^skills?$/.test(folder) ? name.replace(/^SKILL\.md$/, "NAME").replace(/\.md$/, "") : folder;
  return {
    message: "Claude Code does not load this skill, as it looks for skills only at .claude/skills/NAME/SKILL.md.",
    fix: `Move it to .claude/skills/${own}/SKILL.md.`,
  };
}
