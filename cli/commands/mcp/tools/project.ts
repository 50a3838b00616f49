// Which recorded folders belong to the project that the server was started in.

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { reinsHome } from "../../../../collector/system/home";
import { attempt } from "../../../../core/util/attempt";
import { remembered } from "../../../../core/util/memo";
import { isWithin } from "../../../../core/util/recorded-paths";
import { checkoutsOf, worktreesOf } from "../../../../db/exclusions/repository";

/** With links followed, as far as the folder still exists. */
function realFolder(folder: string): string {
  const whole = resolve(folder);
  const real = attempt(() => realpathSync.native(whole));
  return real ?? (dirname(whole) === whole ? whole : join(realFolder(dirname(whole)), basename(whole)));
}

/** The folder and those above it, the nearest first. The home folder and what holds it are no project. */
function enclosing(folder: string, home: string): string[] {
  const isTooWide = folder === home || isWithin(folder, home) || dirname(folder) === folder;
  return isTooWide ? [] : [folder, ...enclosing(dirname(folder), home)];
}

/**
 * The project is the repository that holds `folder`, with its subfolders and worktrees. Without one it is `folder` with its
 * subfolders, and the nearest folder above in which a session ran, if none ran in `folder` itself.
 *
 * The disk is asked about each folder only once, so that an agent gains nothing by making a repository or a link.
 */
export class Project {
  readonly folder: string;
  private readonly above: string[];
  private readonly repository: string | undefined;
  /** The main checkout. */
  readonly main: string | undefined;
  private readonly followed = new Map<string, string>();

  constructor(folder: string) {
    this.folder = realFolder(folder);
    this.above = enclosing(this.folder, realFolder(homedir()));
    this.repository = this.above.find((path) => existsSync(join(path, ".git")));
    const main = this.repository && checkoutsOf(reinsHome(), this.repository)[0]?.repository;
    // Any folder can claim to be a worktree, so the repository has to list it.
    this.main = main && this.repository && worktreesOf(main).includes(this.repository) ? main : this.repository;
  }

  /** Those of the recorded folders that belong to it. */
  among(recorded: string[]): Set<string> {
    const { folder, above, repository } = this;
    const follow = (path: string): string => remembered(this.followed, path, () => realFolder(path));
    const real = new Map(recorded.filter(isAbsolute).map((path) => [path, follow(path)]));
    const root = repository ?? above[0];
    const used = new Set(real.values());
    const start = repository ?? above.find((path) => used.has(path)) ?? folder;
    const isOwn = (path: string): boolean => path === start || (root !== undefined && isWithin(root, path));
    return new Set([...real].flatMap(([path, followed]) => (isOwn(followed) ? path : [])));
  }
}
