// Whether a path may be read or written.

import ignore, { type Ignore } from "ignore";
import { groupBy } from "../../../util/collections";
import { remembered } from "../../../util/memo";
import { folderOf, resolveFrom, withHome, withSlashes } from "../../../util/recorded-paths";
import {
  ALLOWED_BY_MODE,
  byRule,
  type Finding,
  guard,
  HARMLESS,
  restriction,
  type Situation,
  UNMATCHED,
} from "./finding";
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

function fitsPath(rule: PermissionRule, path: string, situation: Situation): boolean {
  const [starts, pattern] = anchored(rule, situation);
  const matcher = remembered(compiled, rule, () => ignore({ allowRelativePaths: true }).add(asIgnored(pattern, rule)));
  return starts
    .map((start) => rulePath(start, situation))
    .some((root) => path.startsWith(`${root}/`) && matcher.ignores(path.slice(root.length + 1)));
}

const PROTECTED_FOLDER =
  /\/(\.(git|vscode|idea|husky|cargo|devcontainer|yarn|mvn|config\/git)|\.claude(?!\/worktrees\/))(\/|$)/i;
const PROTECTED_FILES = new Set(
  `.gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin
  .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml
  .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml
  gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json
  .claude.json`.split(/\s+/),
);

/**
 * Only rules for Read and Edit have paths that count. They cover every tool that reads or writes.
 * As in .gitignore, a rule for a folder further up comes first. Among equals, it is the first to allow but the last to restrict.
 */
export function pathMatches(tool: "Read" | "Edit", path: string, situation: Situation): PermissionRule[] {
  const matches = situation.rules.filter(
    (rule) => rule.tool === tool && rule.pattern && fitsPath(rule, path, situation),
  );
  const reach = (rule: PermissionRule, inner: string): number =>
    fitsPath(rule, folderOf(inner), situation) ? 1 + reach(rule, folderOf(inner)) : 0;
  const byAnchor = groupBy(matches, ({ behavior, pattern = "", root }) =>
    [behavior, pattern.match(/^(\/\/|~\/|\/)/)?.[0], /^\/(?!\/)/.test(pattern) && root].join(),
  );
  return [...byAnchor.values()].flatMap((rules) =>
    (rules[0]?.behavior === "allow" ? rules : rules.reverse()).sort(
      (one, other) => reach(other, path) - reach(one, path),
    ),
  );
}

export function workingDirectories({ project, home, directories }: Situation): string[] {
  return [project, ...directories].map((folder) => rulePath(folder, { cwd: project, home }));
}

export function isInWorkingDirectory(path: string, situation: Situation): boolean {
  return workingDirectories(situation).some((folder) => isAtOrUnder(folder, path));
}

function isProtected(path: string): boolean {
  return PROTECTED_FOLDER.test(path) || PROTECTED_FILES.has(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
}

export function checkWrite(path: string, situation: Situation): Finding {
  const matches = pathMatches("Edit", path, situation);
  const restricted = restriction(matches);
  if (restricted) return restricted;
  if (isProtected(path)) return guard("It writes to a protected path.");
  if (situation.mode === "plan") return { verdict: "ask", by: "mode", rules: [] };
  if (situation.mode === "acceptEdits" && isInWorkingDirectory(path, situation)) return ALLOWED_BY_MODE;
  return byRule(matches, "allow") ?? UNMATCHED;
}

export function checkRead(path: string, situation: Situation): Finding {
  const matches = pathMatches("Read", path, situation);
  const restricted = restriction(matches);
  if (restricted) return restricted;
  const write = checkWrite(path, situation);
  if (write.verdict === "allow" && write.by === "rule") return write;
  return isInWorkingDirectory(path, situation) ? HARMLESS : (byRule(matches, "allow") ?? UNMATCHED);
}
