// The calls that made a commit, and those that wrote its lines or a file.

import { commitMakers, subjectsIn } from "../../../core/analysis/blame/commits";
import { Authorship, type FileChange } from "../../../core/analysis/blame/lines";
import { type Credit, type GitCommit, SLACK_MS, type Target } from "../../../core/analysis/blame/vocabulary";
import { once } from "../../../core/util/collections";
import type { ProjectWrites } from "../../../db/queries/blame";
import {
  type ChangedFile,
  changesOf,
  committedName,
  isAncestor,
  readCommit,
  renamesOf,
  wasSaidBefore,
} from "../../git/blame";
import { committedChanges } from "./changes";

export interface Found {
  target: Target;
  credits: Credit[];
}

export function shown({ hash, subject, at, parents }: GitCommit): Target["commit"] {
  return { hash, subject, at, isMerge: parents.length > 1 || undefined };
}

function writersOf(changes: FileChange[]): Set<string> {
  return new Set(changes.flatMap((change) => new Authorship(change, () => false).writers()));
}

function makersOf(project: ProjectWrites, commit: GitCommit, files: ChangedFile[], writers: Set<string>): Credit[] {
  const { root } = project.place;
  // Seven digits may by chance be those of another repository's commit.
  const reported = project
    .withHash(commit.hash)
    .filter(({ session, subject }) => project.isOwn(session) || subject === commit.subject);
  const paths = once(() => new Set(files.map(({ path }) => path)));
  const isOtherWork = (hash: string): boolean => {
    const other = readCommit(root, hash);
    if (!other) return false;
    const changed = changesOf(root, other);
    const isApart = changed.length > 0 && files.length > 0 && !changed.some(({ path }) => paths().has(path));
    return isApart || isAncestor(root, other.hash, commit.hash);
  };
  const isReused = (subject: string): boolean => wasSaidBefore(root, commit, subject);
  const known = { writers, isReported: reported.length > 0, isOtherWork, isReused };
  return [
    ...reported.map((write): Credit => ({ write, basis: "hash" })),
    ...commitMakers(commit, project.like(commit, subjectsIn(commit)), known),
  ];
}

/** `files` are all that the commit changed, and `changes` those of them that are asked about. */
export function examine(
  project: ProjectWrites,
  commit: GitCommit,
  files: ChangedFile[],
  changes: FileChange[],
): { makers: Credit[]; writers: Set<string>; authorships: Authorship[] } {
  const writers = writersOf(changes);
  const makers = makersOf(project, commit, files, writers);
  const committers = new Set(makers.map(({ write }) => write.session));
  return {
    makers,
    writers,
    authorships: changes.map((change) => new Authorship(change, ({ session }) => committers.has(session))),
  };
}

export function blameCommit(project: ProjectWrites, commit: GitCommit): Found {
  const files = changesOf(project.place.root, commit);
  // A merge only brings in what other commits wrote.
  const changes = commit.parents.length > 1 ? [] : committedChanges(project, commit, files);
  const { makers, writers, authorships } = examine(project, commit, files, changes);
  const credits = [...makers, ...authorships.flatMap((own) => own.credits(writers))];
  return { target: { kind: "commit", commit: shown(commit) }, credits };
}

/** Also under the names that it had before. */
export function blameFile(project: ProjectWrites, path: string): Found {
  const { root } = project.place;
  const committed = committedName(root, path);
  const former = renamesOf(root, committed).map(({ oldPath, at }) => [oldPath, at + SLACK_MS] as const);
  const until = new Map([...former.toReversed(), [committed, Infinity], [path, Infinity]]);
  const credits = [...project.toFiles([...until.keys()])].flatMap(([name, writes]) =>
    writes.flatMap((write): Credit[] =>
      write.at <= (until.get(name) ?? 0) ? [{ write, basis: "edit", path: name }] : [],
    ),
  );
  return { target: { kind: "file", path }, credits };
}
