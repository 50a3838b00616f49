// Whether sessions are of a repository, by their clues. A folder's name is never enough.

import { compareText, groupBy, once } from "../../util/collections";
import { foldersUp, pathBelow } from "../../util/recorded-paths";
import { baseName } from "../../util/text";
import { type Clues, filesBelow, namesOf, type Repository, rootAround, rootIn } from "./clues";

/** Most repositories have one of these. */
const COMMON_BRANCH = /^(main|master|trunk|dev|develop|development|next|staging|production|release|gh-pages)$/;
/** Files speak for a repository where it has so many of those in subfolders, and this share of them. */
export const FILES = { least: 3, share: 0.5 };
const ALL_FILES = { least: 1, share: 1 };
const MANY_FILES = { least: 8, share: 0.8 };

/** `same`: the client named its remote or its commit. `other`: it named another remote. Else the hints are counted. */
export interface Fit {
  verdict?: "same" | "other";
  /** Git's own: a commit that the session made, or a branch that it was on. */
  hints: number;
}

export function fitOf(repository: Repository, { remote, heads, commits, branches }: Clues): Fit {
  const isSameRemote = remote !== undefined && repository.remotes().includes(remote);
  if (isSameRemote) return { verdict: "same", hints: 1 };
  // A fork, or a repository that was renamed, has another remote and the same commits.
  if (heads.some(repository.hasCommit)) return { verdict: "same", hints: 0 };
  if (remote !== undefined && repository.remotes().length > 0) return { verdict: "other", hints: 0 };
  const hasBranch = branches.some((name) => !COMMON_BRANCH.test(name) && repository.hasBranch(name));
  return { hints: Number(commits.some(repository.hasCommit)) + Number(hasBranch) };
}

/** As in `shop`, `shop__worktrees/fix`, `workspaces/shop/fix` and `shop-fix`. */
export function isNamedIn(repository: Repository, folder: string): boolean {
  const parts = foldersUp(folder).map((one) => baseName(one).toLowerCase());
  return namesOf(repository).some((name) =>
    parts.some((part) => part.startsWith(name) && !/^[\p{L}\p{N}]/u.test(part.slice(name.length))),
  );
}

/** Of the files that the sessions touched below the root: how many there are, and how many the repository has. */
export function fileCounts(repository: Repository, root: string, all: Clues[]): { touched: number; found: number } {
  const touched = filesBelow(root, all).filter((path) => path.includes("/"));
  return { touched: touched.length, found: touched.filter(repository.hasPath).length };
}

export function hasFilesOf(repository: Repository, root: string, all: Clues[], { least, share } = FILES): boolean {
  const { touched, found } = fileCounts(repository, root, all);
  return found >= least && found >= touched * share;
}

export interface Match {
  repository: string;
  root: string;
  strength: number;
}

const CERTAIN = 10;

/**
 * For sessions that share a working folder. Each needs the client's word, or two hints: a commit, a branch, its files,
 * the folder's name. A commit or a branch may be another session's, as a folder seldom changes its repository.
 */
function matchesIn(repository: Repository, folder: string, all: Clues[]): Map<Clues, Match> {
  const fits = all
    .map((clues) => ({ clues, ...fitOf(repository, clues) }))
    .filter(({ verdict }) => verdict !== "other");
  const matches = new Map<Clues, Match>();
  const isKnownToGit = fits.some(({ verdict, hints }) => verdict || hints > 0);
  const isNamed = isNamedIn(repository, folder);
  if (!isKnownToGit && !isNamed) return matches;
  const own = fits.map(({ clues }) => clues);
  const root = once(() => rootIn(repository, folder, own));
  // Projects of one name may have a template's files in common.
  const fitTogether = once(
    () =>
      hasFilesOf(repository, root(), own, isKnownToGit ? FILES : MANY_FILES) ||
      // A short task in a worktree of its own touches few files.
      (own.some(({ commits }) => commits.some(repository.hasCommit)) && hasFilesOf(repository, root(), own, ALL_FILES)),
  );
  const hasFiles = (clues: Clues): boolean => {
    const { touched, found } = fileCounts(repository, root(), [clues]);
    return fitTogether() && (touched < FILES.least || found >= touched * FILES.share);
  };
  for (const { clues, verdict, hints } of fits) {
    const strength = verdict
      ? CERTAIN + hints
      : (hints || Number(isKnownToGit) / 2) + Number(isNamed) + Number(hasFiles(clues));
    if (strength > 1) matches.set(clues, { repository: repository.path, root: clues.root ?? root(), strength });
  }
  return matches;
}

/** Of two clones that fit alike, the one that is nearer to the folder is taken. */
export function bestMatches(repositories: Repository[], all: Clues[]): Map<Clues, Match> {
  const best = new Map<Clues, Match>();
  for (const [folder, own] of groupBy(all, (clues) => clues.folder)) {
    const shared = ({ path }: Repository): number =>
      foldersUp(path).filter((above) => pathBelow(above, folder) !== undefined).length;
    for (const repository of repositories.toSorted((a, b) => shared(b) - shared(a) || compareText(a.path, b.path)))
      for (const [clues, match] of matchesIn(repository, folder, own))
        if (match.strength > (best.get(clues)?.strength ?? 0)) best.set(clues, match);
  }
  for (const repository of repositories) {
    const roots = new Set(
      [...best.values()].flatMap((match) => (match.repository === repository.path ? match.root : [])),
    );
    for (const clues of roots.size > 0 ? all.filter((one) => !best.has(one)) : []) {
      const around = rootAround(repository, clues, roots);
      if (around && fitOf(repository, clues).verdict !== "other")
        best.set(clues, { repository: repository.path, root: clues.root ?? around, strength: 1 });
    }
  }
  return best;
}
