// What an instruction file, rule, skill or agent says about itself.

import ignore from "ignore";
import type { HarnessFile } from "../../../model/evidence";
import { text } from "../../../util/json";
import { folderOf, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import { clientFrontMatter } from "./front-matter";

const MAX_PATTERNS = 1000;

/** A rule with none is loaded at the start. */
export function globsOf(source: string): string[] {
  const { paths } = clientFrontMatter(source).fields;
  const lists = Array.isArray(paths) ? paths.map(String) : [text(paths) ?? ""];
  return lists.flatMap((globs) => globs.split(/,(?![^{]*\})/).flatMap((glob) => glob.trim() || []));
}

/** The client expands braces, drops a last `/**`, and reads what is left as lines of a `.gitignore`. */
export function patternsOfGlob(glob: string): string[] {
  const patterns = [glob];
  for (let index = 0; index < patterns.length && patterns.length < MAX_PATTERNS; ) {
    const [, before, choices, after] = patterns[index]?.match(/^([^{]*)\{([^}]+)\}(.*)$/) ?? [];
    if (choices) patterns.splice(index, 1, ...choices.split(",").map((choice) => before + choice.trim() + after));
    else index++;
  }
  return patterns.map((pattern) => pattern.replace(/\/\*\*$/, ""));
}

/** Its paths are relative to the project. */
export function globMatcher(glob: string): (path: string) => boolean {
  const patterns = ignore().add(patternsOfGlob(glob));
  return (path) => ignore.isPathValid(path) && patterns.ignores(path);
}

export function matchesGlob(path: string, glob: string): boolean {
  return globMatcher(glob)(path);
}

/** The names by which the client may list it: the one that it declares, then the one of its place. */
export function namesOf({ path, role, listedAs, text: source }: HarnessFile): string[] {
  const byPlace = role === "skill" ? baseName(folderOf(path)) : baseName(path).replace(/\.\w+$/, "");
  return listedAs ? [listedAs, listedAs] : [text(clientFrontMatter(source).fields.name) ?? byPlace, byPlace];
}

/** The one that the client prefers comes first. `a:b` is a command in a subfolder, or else a plugin's. */
export function filesNamed(files: HarnessFile[], roles: HarnessFile["role"][], name = ""): HarnessFile[] {
  const isNamed = (file: HarnessFile): boolean =>
    name.includes(":") && !file.plugin
      ? withSlashes(file.path).endsWith(`/commands/${name.replaceAll(":", "/")}.md`)
      : namesOf(file).includes(name);
  const rank = ({ role, scope }: HarnessFile): number =>
    scope === "managed" ? 2 : Number(scope === (role === "skill" || role === "command" ? "user" : "project"));
  return files.filter((file) => roles.includes(file.role) && isNamed(file)).sort((a, b) => rank(b) - rank(a));
}

/** Why an instruction file was loaded, whether a hook reported it or it was worked out. */
export const LOAD_REASONS = {
  start: "loaded at the start",
  changed: "loaded again because it had changed",
  imported: (by: string): string => `imported by ${by}`,
  nested: (trigger: string): string => `loaded with ${trigger}, which lies in its folder`,
  glob: (glob: string, trigger: string): string => `${glob} matched ${trigger}`,
};
