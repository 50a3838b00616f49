// Finds the repository of sessions whose folder does not tell it: by their clues, or by the user's word.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Clues, cluesOf, type Repository, rootIn } from "../../core/analysis/projects/clues";
import { bestMatches } from "../../core/analysis/projects/match";
import { chooseTied } from "../../core/analysis/projects/tie";
import { groupBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { sessionFacts } from "../../db/evidence/facts";
import { hasBacklog } from "../../db/evidence/waiting";
import { whyExcluded } from "../../db/exclusions";
import { checkoutOnDisk, isRepository } from "../../db/exclusions/checkout-on-disk";
import { noteWorktreesOf, realPath } from "../../db/exclusions/repository";
import { eraseFilesFromGit } from "../../db/prune/erase";
import { loadSession } from "../../db/sessions";
import { type KeptCheckout, keepCheckouts, keptCheckout, unplacedSessions } from "../../db/sessions/checkouts";
import { homeOf, type Store } from "../../db/store/connection";
import { repositoryAt } from "../git/repository";

function loadClues(store: Store, ids: string[]): Clues[] {
  return ids.flatMap((id) => {
    const session = loadSession(store, id);
    return (session && cluesOf(session, sessionFacts(store, id))) ?? [];
  });
}

function opener(all: Clues[]): (path: string) => Repository {
  const hashes = [...new Set(all.flatMap(({ heads, commits }) => [...heads, ...commits]))];
  const since = all.reduce((earliest, { startedAt }) => Math.min(earliest, startedAt), Date.now());
  const opened = new Map<string, Repository>();
  return (path) => remembered(opened, path, () => repositoryAt(path, hashes, since));
}

/**
 * Tries the sessions that no folder places against the repositories that others ran in. They are tried again whenever
 * there is a new one, so the order of imports makes no difference. Returns whether any has to be assembled again.
 */
export function placeSessions(store: Store): boolean {
  if (hasBacklog(store)) return false;
  const home = homeOf(store);
  const { known, tried, waiting } = unplacedSessions(store);
  if (waiting.length === 0) return false;
  const present = known.filter(isRepository);
  // Clues take the whole session to find, and tell nothing where there is no repository to try.
  const tryable = [...groupBy(waiting, ({ folder }) => folder)].flatMap(([folder, own]) =>
    present.length > 0 || checkoutOnDisk(home, folder) ? own.map(({ session }) => session) : [],
  );
  const all = loadClues(store, tryable);
  const open = opener(all);
  for (const path of all.length > 0 ? present : []) noteWorktreesOf(home, path);
  const matches = bestMatches(present.map(open), all);
  const answers = new Map<string, Partial<KeptCheckout>>();
  for (const [folder, own] of groupBy(all, (clues) => clues.folder)) {
    const { repository, root: around, isSure } = checkoutOnDisk(home, folder) ?? {};
    const root = repository && (isSure ? around : rootIn(open(repository), folder, own, around));
    for (const clues of own) {
      const match = isSure ? undefined : matches.get(clues);
      if (match) answers.set(clues.session, { repository: match.repository, root: match.root });
      else if (repository) answers.set(clues.session, { repository, root, basis: isSure ? "disk" : "clues" });
    }
  }
  // Where nothing fits, an earlier answer stands: the clone or the branch that gave it may be gone by now.
  return keepCheckouts(
    store,
    waiting.map((row) => ({ ...row, tried, ...answers.get(row.session) })),
  );
}

/** The repository that `--project` names. Throws where nothing can be tied to it. */
export function repositoryNamed(home: string, given: string): string {
  const folder = realPath(resolve(given));
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--project: ${given} is not a folder.`);
  const exclusion = whyExcluded(home, folder);
  if (exclusion) throw new Error(`--project: ${exclusion}`);
  return checkoutOnDisk(home, folder)?.repository ?? folder;
}

/** `isSure`: the user meant these very sessions. Returns how many were tied, and the folders of the others. */
export function tieSessions(
  store: Store,
  ids: string[],
  path: string,
  isSure: boolean,
): { tied: number; left: string[] } {
  const all = loadClues(store, ids);
  const repository = opener(all)(path);
  const kept = new Map(all.map((clues) => [clues, keptCheckout(store, clues.session)]));
  const offered = all.map((clues) => {
    const { repository, basis } = kept.get(clues) ?? {};
    // The user may be putting an earlier tie right.
    const holds = repository === path || (repository && basis !== "user" && isRepository(repository));
    return { clues, repository: holds ? repository : undefined };
  });
  const tied = chooseTied(repository, offered, isSure);
  const moved = [...tied.keys()].filter((clues) => (kept.get(clues)?.repository ?? path) !== path);
  eraseFilesFromGit(
    store,
    moved.map(({ session }) => session),
  );
  keepCheckouts(
    store,
    [...tied].map(([clues, inferred]) => {
      const before = kept.get(clues);
      const root =
        before?.basis === "disk" || (before?.basis === "user" && before.repository === path) ? before.root : inferred;
      return { session: clues.session, folder: clues.folder, repository: path, root, basis: "user", tried: null };
    }),
  );
  return { tied: tied.size, left: all.filter((clues) => !tied.has(clues)).map(({ folder }) => folder) };
}
