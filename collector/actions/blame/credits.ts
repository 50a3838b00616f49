// The calls that made a commit, and those that wrote its lines or a file.

import { commitMakers, subjectsIn } from "../../../core/analysis/blame/commits";
import { Authorship, type FileChange } from "../../../core/analysis/blame/lines";
import { type Credit, type GitCommit, SLACK_MS, type Target } from "../../../core/analysis/blame/vocabulary";
import { type FileWrite, marksOf, without } from "../../../core/model/writes";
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

function makersOf(
  project: ProjectWrites,
  commit: GitCommit,
  files: ChangedFile[],
  writers: Set<string>,
  among?: Set<string>,
): Credit[] {
  const { root } = project.place;
  // Seven digits may by chance be those of another repository's commit.
  const reported = project
    .withHash(commit.hash)
    .filter(({ session, subject }) => project.isOwn(session) || subject === commit.subject);
  const paths = once(() => new Set(files.map(({ path }) => path)));
  const isApart = (hash: string): boolean => {
    const other = readCommit(root, hash);
    const changed = other ? changesOf(root, other) : [];
    return changed.length > 0 && files.length > 0 && !changed.some(({ path }) => paths().has(path));
  };
  const cameBefore = (hash: string): boolean => isAncestor(root, hash, commit.hash);
  const isReused = (subject: string): boolean => wasSaidBefore(root, commit, subject);
  const calls = project.like(commit, subjectsIn(commit)).filter(({ session }) => among?.has(session) ?? true);
  const known = { writers, isReported: reported.length > 0, cameBefore, isApart, isReused };
  return [...reported.map((write): Credit => ({ write, basis: "hash" })), ...commitMakers(commit, calls, known)];
}

/**
 * `files` are all that the commit changed, and `changes` those of them that are asked about.
 * `among` spares asking git about the commits of other sessions.
 */
export function examine(
  project: ProjectWrites,
  commit: GitCommit,
  files: ChangedFile[],
  changes: FileChange[],
  among?: Set<string>,
): { makers: Credit[]; writers: Set<string>; authorships: Authorship[] } {
  // The writers help to tell who committed, and that in turn who wrote a line that several did.
  const committers = new Set<string>();
  const authorships = changes.map((change) => new Authorship(change, ({ session }) => committers.has(session)));
  const writers = new Set(authorships.flatMap((own) => own.writers()));
  const makers = makersOf(project, commit, files, writers, among);
  for (const { write } of makers) committers.add(write.session);
  return { makers, writers, authorships };
}

export function blameCommit(project: ProjectWrites, commit: GitCommit): Found {
  const files = changesOf(project.place.root, commit);
  // A merge only brings in what other commits wrote.
  const changes = commit.parents.length > 1 ? [] : committedChanges(project, commit, files);
  const { makers, writers, authorships } = examine(project, commit, files, changes);
  const credits = [...makers, ...authorships.flatMap((own) => own.credits(writers))];
  return { target: { kind: "commit", commit: shown(commit) }, credits };
}

/** Also under the names that it had before. `text` is its present one. */
export function blameFile(project: ProjectWrites, path: string, text: string): Found {
  const { root } = project.place;
  const committed = committedName(root, path);
  const former = renamesOf(root, committed).map(({ oldPath, at }) => [oldPath, at + SLACK_MS] as const);
  const until = new Map([...former.toReversed(), [committed, Infinity], [path, Infinity]]);
  const present = once(() => marksOf(text.split("\n")));
  const isPresent = ({ added }: FileWrite): boolean => {
    const marks = added ? added.split(" ") : [];
    return without(marks, present()).length * 2 < marks.length;
  };
  const credits = [...project.toFiles([...until.keys()])].flatMap(([name, writes]) =>
    writes
      .filter((write) => write.at <= (until.get(name) ?? 0) && (!write.isUnplaced || isPresent(write)))
      .map((write): Credit => ({ write, basis: write.isUnplaced ? "content" : "edit", path: name })),
  );
  return { target: { kind: "file", path }, credits };
}
