// What a folder covers when it is excluded or pruned: all below it, and the same places in its repositories' worktrees.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative } from "node:path";
import { attempt } from "../../core/util/attempt";
import { isWithin, resolveFrom } from "../../core/util/recorded-paths";
import { type Checkout, checkoutsOf, noteWorktreesOf, realPath } from "./repository";

/** A search for repositories reads at most so many folders, the nearest first, and holds for this long. */
const SEARCH = { folders: 5000, holdsMs: 10_000 };

const searchedAt = new Map<string, number>();

export function withHome(path: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => homedir());
}

function comparable(path: string): string {
  const whole = resolveFrom("", path).replace(/\/+$/, "").normalize();
  return process.platform === "linux" && !/^\w:/.test(whole) ? whole : whole.toLowerCase();
}

/** As written, with its links followed, and as the same place in the repositories of the checkouts that count. */
function spellings(home: string, path: string, counts: (checkout: Checkout) => boolean): string[] {
  const all = new Set([realPath(path)]);
  // A repository may itself be in a worktree, as a submodule is. Each is entered once.
  const entered = new Set<string>();
  for (const place of all)
    for (const { root, repository } of checkoutsOf(home, place).filter(counts)) {
      if (!entered.has(root)) all.add(join(repository, relative(root, place)));
      entered.add(root);
    }
  return [path, ...all].map(comparable);
}

function subfoldersOf(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && !["node_modules", ".git"].includes(entry.name))
    .map(({ name }) => join(folder, name));
}

/** A worktree that was deleted by hand is known only to its repository, which may be above the folder or below it. */
function noteWorktreesAround(home: string, folder: string, looksBelow: boolean): void {
  const key = [home, folder, looksBelow].join("\0");
  if (!isAbsolute(folder) || Date.now() - (searchedAt.get(key) ?? 0) < SEARCH.holdsMs) return;
  for (const { root } of checkoutsOf(home, folder)) noteWorktreesOf(home, root);
  const found = looksBelow ? [realPath(folder)] : [];
  for (const one of found) {
    noteWorktreesOf(home, one);
    if (!existsSync(join(one, ".git")) || one === found[0])
      found.push(...subfoldersOf(one).slice(0, SEARCH.folders - found.length));
  }
  searchedAt.set(key, Date.now());
}

/** The first of the folders that covers the project. A worktree, or a folder in one, covers only itself. */
export function coveringFolder(home: string, folders: string[], project: string): string | undefined {
  if (folders.length === 0) return undefined;
  const isGone = isAbsolute(project) && !existsSync(project);
  for (const folder of folders) noteWorktreesAround(home, folder, isGone);
  const places = spellings(home, project, ({ isWorktree }) => isWorktree);
  return folders.find((folder) =>
    spellings(home, folder, ({ isWorktree }) => !isWorktree).some((own) =>
      places.some((place) => place === own || isWithin(own, place)),
    ),
  );
}
