// Gives a copy the project's history and branch, in a repository of its own that has nowhere to push to.

import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { gitLines } from "../../git/run";
import type { Environment } from "../../system/home";
import { CLIENT } from "./cases";

/** Set by a git hook or npm, these lead back to the real project. */
const LEADS_BACK =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)|INIT_CWD|OLDPWD|npm_config_local_prefix)$/;

export function environmentIn(folder: string, env: Environment): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !LEADS_BACK.test(name) && !CLIENT.inherited.test(name));
  return { ...Object.fromEntries(kept), PWD: folder, NODE_ENV: process.env.NODE_ENV };
}

/** For making and changing a copy. Undefined where it fails, or there is no git. */
function git(cwd: string, args: string[], input?: string): string | undefined {
  const env = environmentIn(cwd, process.env);
  const { status, stdout } = spawnSync("git", args, { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 28 });
  return status === 0 ? stdout.trim() : undefined;
}

/** The top of the working tree that the project is part of, and of the main one if that is a linked tree. */
export function repositoryOf(project: string): { root: string; mainRoot: string } | undefined {
  const [top, common] = gitLines(project, ["rev-parse", "--show-toplevel", "--git-common-dir"]);
  if (!top || !common) return undefined;
  const root = realpathSync(top);
  const isIgnored = (): boolean => gitLines(project, ["--no-literal-pathspecs", "check-ignore", project]).length > 0;
  const isStray = root !== project && (root === homedir() || isIgnored());
  const gitFolder = resolve(project, common);
  return isStray ? undefined : { root, mainRoot: /[\\/]\.git$/.test(gitFolder) ? dirname(gitFolder) : root };
}

/** `copy` must be empty. The history is borrowed, not copied, so its size does not matter. */
export function cloneHistory(root: string, copy: string): void {
  if (git(root, ["clone", "--shared", "--no-checkout", "--origin", "origin", root, copy]) === undefined)
    throw new Error(`git cannot clone ${root}.`);
  git(copy, ["config", "--remove-section", "remote.origin"]);
  git(copy, ["read-tree", "HEAD"]);
}

/** The model is shown the git status, which must not tell of what Reins left out or wrote. */
export function hideFromGit(copy: string, paths: string[]): void {
  if (!existsSync(join(copy, ".git"))) return;
  const tracked = git(copy, ["--literal-pathspecs", "ls-files", "-z", "--", ...paths]);
  if (tracked) git(copy, ["update-index", "--skip-worktree", "-z", "--stdin"], tracked);
  mkdirSync(join(copy, ".git", "info"), { recursive: true });
  appendFileSync(join(copy, ".git", "info", "exclude"), `\n**/${CLIENT.added}\n`);
}
