import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import type { Placement } from "../../core/model/projects";
import { foldersUp, pathBelow, withSlashes } from "../../core/util/recorded-paths";
import { checkoutsOf, realPath } from "./repository";

export function isRepository(folder: string): boolean {
  return [".git", "HEAD"].some((name) => existsSync(join(folder, name)));
}

/**
 * What this machine's disk says. It is not sure of a folder that is gone from inside a checkout, which may have been a
 * worktree or another repository. A home folder that is kept in git is not the project of all that is in it.
 */
export function checkoutOnDisk(home: string, folder: string): (Placement & { isSure: boolean }) | undefined {
  const real = realPath(folder);
  const [checkout] = checkoutsOf(home, folder).filter(
    ({ repository }) =>
      isRepository(repository) && (pathBelow(repository, realPath(homedir())) === undefined || repository === real),
  );
  if (!checkout) return undefined;
  const below = withSlashes(relative(checkout.root, real));
  const spelt = foldersUp(folder).find((one) => pathBelow(one, folder)?.toLowerCase() === below.toLowerCase());
  const isSure = existsSync(folder) || checkout.isWorktree;
  return { repository: checkout.repository, root: spelt ?? checkout.root, isSure };
}
