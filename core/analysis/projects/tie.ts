// Which of the sessions that the user imports for a repository are of it. A folder may hold those of several.

import { groupBy } from "../../util/collections";
import { type Clues, type Repository, rootAround, rootIn } from "./clues";
import { FILES, fileCounts, fitOf, hasFilesOf, isNamedIn } from "./match";

export interface Offered {
  clues: Clues;
  /** The repository of this machine that it is known to be of. */
  repository?: string;
}

interface Judged {
  clues: Clues;
  root: string;
  /** `doubtful`: its files are not the clone's. */
  standing: "fits" | "other" | "doubtful" | "unknown";
}

function judge(repository: Repository, folder: string, offered: Offered[]): Judged[] {
  const fitted = offered.map((one) => {
    const { verdict, hints } = fitOf(repository, one.clues);
    const isOwn = verdict === "same" || one.repository === repository.path;
    return { clues: one.clues, isOwn, hints, isOther: !isOwn && (verdict === "other" || one.repository !== undefined) };
  });
  const open = fitted.filter(({ isOther }) => !isOther);
  const all = open.map(({ clues }) => clues);
  const root = rootIn(repository, folder, all);
  const { touched, found } = fileCounts(repository, root, all);
  const fits =
    open.some(({ isOwn, hints }) => isOwn || hints > 0) ||
    hasFilesOf(repository, root, all) ||
    (found > 0 && found === touched) ||
    (isNamedIn(repository, folder) && (found > 0 || touched < FILES.least));
  const standing = fits ? "fits" : touched > 0 ? "doubtful" : "unknown";
  return fitted.map(({ clues, isOther }) => ({
    clues,
    root: clues.root ?? root,
    standing: isOther ? "other" : standing,
  }));
}

/**
 * The sessions to tie, with their roots. The user is believed, unless a session is known to be of another repository,
 * or has files that are not the clone's while others' are. Once the import has proved to be mixed, each needs a clue.
 */
export function chooseTied(repository: Repository, offered: Offered[], isSure: boolean): Map<Clues, string> {
  const judged = [...groupBy(offered, ({ clues }) => clues.folder)].flatMap(([folder, own]) =>
    judge(repository, folder, own),
  );
  const roots = new Set(judged.flatMap(({ root, standing }) => (standing === "fits" ? root : [])));
  for (const one of judged.filter(({ standing }) => standing !== "other")) {
    const around = rootAround(repository, one.clues, roots);
    if (around) Object.assign(one, { root: one.clues.root ?? around, standing: "fits" });
  }
  const has = (wanted: Judged["standing"]): boolean => judged.some(({ standing }) => standing === wanted);
  const isMixed = !isSure && (has("other") || (has("fits") && has("doubtful")));
  return new Map(
    judged.flatMap(({ clues, root, standing }) => (!isMixed || standing === "fits" ? [[clues, root]] : [])),
  );
}
