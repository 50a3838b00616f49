// Paths in rules, which are written as in .gitignore.

import ignore, { type Ignore } from "ignore";
import { remembered } from "../../../util/memo";
import { resolveFrom, withHome, withSlashes } from "../../../util/recorded-paths";
import type { Situation } from "./finding";
import type { PermissionRule } from "./rules";

const compiled = new WeakMap<PermissionRule, Ignore>();

/** As rules see it: whole, with slashes, and `/c/` for `C:\`. */
export function rulePath(path: string, { cwd, home = "~" }: Pick<Situation, "cwd" | "home">): string {
  const whole = resolveFrom(cwd, withHome(withSlashes(path), home));
  return whole
    .replace(/^(\w):/, (_drive, letter: string) => `/${letter.toLowerCase()}`)
    .replace(/\/{2,}/g, "/")
    .replace(/\/$/, "");
}

export function isAtOrUnder(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

/** After a `cd`, a relative rule that restricts still holds from the project's folder too. */
function anchored(
  { pattern = "", root, behavior }: PermissionRule,
  { project, cwd, home }: Situation,
): [string[], string] {
  if (pattern.startsWith("//")) return [["/"], pattern.slice(1)];
  if (pattern.startsWith("~/")) return [home ? [home] : [], pattern.slice(1)];
  if (pattern.startsWith("/")) return [[root ?? project], pattern];
  return [behavior === "allow" ? [cwd] : [cwd, project], pattern.replace(/^\.\//, "")];
}

/** A folder's `/**` takes in the folder itself. One bare name before it counts at any depth, except to allow. */
function asIgnored(pattern: string, { behavior }: PermissionRule): string {
  if (!pattern.endsWith("/**") || pattern === "/**") return pattern;
  const folder = pattern.slice(0, -3);
  return behavior === "allow" && !folder.includes("/") ? `/${folder}` : folder;
}

export function fitsPath(rule: PermissionRule, path: string, situation: Situation): boolean {
  const [starts, pattern] = anchored(rule, situation);
  const matcher = remembered(compiled, rule, () => ignore({ allowRelativePaths: true }).add(asIgnored(pattern, rule)));
  return starts
    .map((start) => rulePath(start, situation))
    .some((root) => path.startsWith(`${root}/`) && matcher.ignores(path.slice(root.length + 1)));
}
