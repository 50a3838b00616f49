// The call that wrote one line.

import { diffArrays } from "diff";
import { Authorship, formerIndex } from "../../../core/analysis/blame/lines";
import type { Credit, GitCommit, Target } from "../../../core/analysis/blame/vocabulary";
import type { FileWrite } from "../../../core/model/writes";
import { isWithin } from "../../../core/util/recorded-paths";
import type { ProjectWrites } from "../../../db/queries/blame";
import { blobAt, type ChangedFile, changesOf, committedName, originOf, readCommit } from "../../git/blame";
import { readBlobs } from "../../git/blobs";
import { type BlobChange, type Change, committedChanges, MAX_FILE_BYTES, withTexts, withWrites } from "./changes";

import { examine, type Found, shown } from "./credits";

const MAX_DIFF_MS = 2000;
const MAX_MOVES = 10;

/** Undefined where the line is new, in more than its spacing. */
function indexBefore(before: string, after: string, index: number): number | undefined {
  const linesOf = (text: string): string[] => text.split("\n").map((own) => own.replace(/\s+/g, ""));
  let [old, now] = [0, 0];
  for (const { added, removed, count } of diffArrays(linesOf(before), linesOf(after), { timeout: MAX_DIFF_MS }) ?? []) {
    if (!removed && index < now + count) return added ? undefined : old + index - now;
    if (!added) old += count;
    if (!removed) now += count;
  }
  return undefined;
}

interface Origin {
  commit: GitCommit;
  files: ChangedFile[];
  file: BlobChange;
  line: number;
}

interface Traced {
  commit: GitCommit;
  credits: Credit[];
}

/** The commit that wrote a line, past those that only moved or formatted it. */
function traceLine(project: ProjectWrites, head: string, path: string, line: number, depth = 0): Traced | undefined {
  const { root } = project.place;
  const origin = originOf(root, head, path, line);
  const commit = origin && readCommit(root, origin.hash);
  if (!commit) return undefined;
  const files = changesOf(root, commit);
  // Where a shallow clone begins, any line may be new.
  const file: BlobChange = files.find((own) => own.path === origin.path) ?? {
    path: origin.path,
    oldPath: origin.path,
    after: blobAt(root, commit.hash, origin.path),
  };
  const credits = creditInCommit(project, { commit, files, file, line: origin.line });
  const [change] = credits.length === 0 && depth < MAX_MOVES ? withTexts(root, [file]) : [];
  const [parent] = commit.parents;
  const index = change && formerIndex(change, origin.line - 1);
  const earlier = parent && index !== undefined && traceLine(project, parent, file.oldPath, index + 1, depth + 1);
  return earlier || { commit, credits };
}

function creditInCommit(project: ProjectWrites, { commit, files, file, line }: Origin): Credit[] {
  const changes = committedChanges(project, commit, [file]);
  const among = new Set(changes.flatMap(({ writes }) => writes.map(({ session }) => session)));
  const { makers, writers, authorships } = examine(project, commit, files, changes, among);
  const credit = authorships[0]?.creditOfLine(line - 1, writers);
  if (!credit) return [];
  const { write } = credit;
  const isReported = makers.some((maker) => maker.basis === "hash" && maker.write.session === write.session);
  return [isReported && write.kind === "file" && !write.isOpaque ? { ...credit, basis: "hash" } : credit];
}

/** By the text alone. Of several sessions that wrote the line, one that did so in this checkout comes first. */
function creditInText(project: ProjectWrites, texts: Change, line: number, base?: string): Credit[] {
  const [change] = withWrites(project, [texts], base);
  const isHere = ({ path, isOpaque }: FileWrite): boolean => !isOpaque && isWithin(project.place.root, path);
  const authorship = change && new Authorship(change, isHere);
  const credit = authorship?.creditOfLine(line - 1, new Set(authorship.writers()));
  return credit ? [credit] : [];
}

/** `after` is the file's text, and `head` the commit to compare it with. */
export function blameLine(project: ProjectWrites, path: string, line: number, after: string, head: string): Found {
  const { root } = project.place;
  const target: Target = { kind: "line", path, line, text: after.split(/\r?\n/)[line - 1] };
  const oldPath = committedName(root, path);
  const blob = blobAt(root, head, oldPath);
  const before = blob ? readBlobs(root, [blob], MAX_FILE_BYTES).get(blob) : undefined;
  const index =
    before === undefined
      ? undefined
      : (indexBefore(before, after, line - 1) ?? formerIndex({ before, after }, line - 1));
  const origin = index === undefined ? undefined : traceLine(project, head, oldPath, index + 1);
  if (origin) return { target: { ...target, commit: shown(origin.commit) }, credits: origin.credits };
  if (before === undefined || index !== undefined) {
    const isUncommitted = (!blob && readCommit(root, head) !== undefined) || undefined;
    return {
      target: { ...target, isUncommitted },
      credits: creditInText(project, { path, oldPath, before: "", after }, line),
    };
  }
  return {
    target: { ...target, isUncommitted: true },
    credits: creditInText(project, { path, oldPath, before, after }, line, head),
  };
}
