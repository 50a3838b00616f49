// Where a session ran, and how its paths and files relate to a clone on this machine.

import { join, relative } from "node:path";
import type { HarnessFile } from "../../core/model/evidence";
import type { Summary } from "../../core/model/session";
import { extended } from "../../core/util/collections";
import { isWithin, withSlashes } from "../../core/util/recorded-paths";
import { checkoutOnDisk } from "../../db/exclusions/checkout-on-disk";

/** Where a session ran. `project` and `root` are spelt as its records spell them. */
export interface Place {
  harness: string;
  project: string;
  root: string;
  repository: string;
  /** It ran on this machine, so that the files which git does not keep may be here still. */
  isHere: boolean;
}

/** A session that need not have been assembled yet. */
export type Located = Pick<Summary, "id" | "harness" | "project" | "imported"> &
  Partial<Pick<Summary, "repository" | "root" | "endedAt">>;

/** Undefined where it is not known to have run in a repository. */
export function placeOf(home: string, session: Located): Place | undefined {
  const { harness, project, imported } = session;
  const checkout = project && !imported ? checkoutOnDisk(home, project) : undefined;
  const { repository, root } = session.repository === undefined ? { ...(checkout?.isSure && checkout) } : session;
  if (!project || !repository || !root || !isWithin(root, `${project}/`)) return undefined;
  return { harness, project, root, repository, isHere: checkout?.repository === repository };
}

export function onThisDisk(path: string, { root, repository }: Place): string | undefined {
  const inner = `${withSlashes(path)}/`;
  return isWithin(root, inner) ? join(repository, inner.slice(root.length, -1)) : undefined;
}

/** A name that was found by another case is given as git spells it. */
export function asRecorded(file: HarnessFile, { repository, root }: Place): HarnessFile {
  const spell = (path: string): string =>
    [root, ...withSlashes(relative(repository, path)).split("/")].join(root.includes("\\") ? "\\" : "/");
  const { path, realPath } = file;
  return realPath === undefined || realPath.toLowerCase() === path.toLowerCase()
    ? { ...file, path: spell(realPath ?? path), realPath: undefined }
    : { ...file, path: spell(path), realPath: spell(realPath) };
}

/** A copy that was last changed before that moment is surer than git. A later one stands in only for what git never had. */
export function withCopies(
  fromGit: HarnessFile[],
  copies: HarnessFile[],
  at: number,
  isTracked: (path: string) => boolean,
): HarnessFile[] {
  const keyOf = ({ path }: HarnessFile): string => withSlashes(path).toLowerCase();
  const files = new Map(fromGit.map((file) => [keyOf(file), file]));
  for (const copy of copies) {
    const isUnknown = !files.has(keyOf(copy)) && !isTracked(copy.path) && !isTracked(copy.realPath ?? copy.path);
    if (isUnknown || (copy.modifiedAt ?? Infinity) <= at) files.set(keyOf(copy), copy);
  }
  // Trust has no date, but is given and not taken back: only its lack says anything about the time before.
  const untrusted = new Set(copies.filter(({ isTrusted }) => isTrusted === false).map(keyOf));
  return [...files].map(([key, file]) => extended(file, { isTrusted: untrusted.has(key) ? false : undefined }));
}
