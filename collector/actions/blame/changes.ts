// Sets what git has of a change beside the calls that wrote to the same files.

import { type FileChange, widened } from "../../../core/analysis/blame/lines";
import { type GitCommit, type Owned, SLACK_MS } from "../../../core/analysis/blame/vocabulary";
import { type FileWrite, marksOf } from "../../../core/model/writes";
import { groupBy } from "../../../core/util/collections";
import type { ProjectWrites } from "../../../db/queries/blame";
import { type ChangedFile, versionsOf } from "../../git/blame";
import { readBlobs } from "../../git/blobs";

export const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** Each has to be read from the evidence. */
const MAX_WIDENED = 20;

type Texts = Pick<FileChange, "before" | "after">;
export type BlobChange = Omit<ChangedFile, "commit" | "at">;
export type Change = Texts & Pick<ChangedFile, "path" | "oldPath">;

function withWholeLines(writes: Owned<FileWrite>[], texts: Texts, project: ProjectWrites): Owned<FileWrite>[] {
  const known = new Set(marksOf(`${texts.before}\n${texts.after}`.split("\n")));
  const isInPart = ({ input, added, removed }: FileWrite): boolean =>
    input !== undefined &&
    `${added} ${removed}`
      .trim()
      .split(" ")
      .some((mark) => !known.has(mark));
  const latest = new Set(
    writes
      .filter(isInPart)
      .sort((a, b) => b.at - a.at)
      .slice(0, MAX_WIDENED),
  );
  const [before = "", after = ""] = [texts.before, texts.after].map((text) => text.replaceAll("\r\n", "\n"));
  return writes.map((write) => {
    if (!latest.has(write)) return write;
    const { added, removed } = widened(project.editsOf(write), { before, after });
    return { ...write, added: `${write.added} ${added}`, removed: `${write.removed} ${removed}` };
  });
}

/** `base` is the commit that the changes were made on. */
export function withWrites(
  project: ProjectWrites,
  changes: Change[],
  base: string | undefined,
  isInTime: (write: FileWrite) => boolean = () => true,
): FileChange[] {
  const { root } = project.place;
  const found = project.toFiles(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  const written = changes.flatMap((change) => {
    const writes = [...new Set([change.path, change.oldPath])]
      .flatMap((path) => found.get(path) ?? [])
      .filter(isInTime);
    return writes.length > 0 ? { ...change, writes: withWholeLines(writes, change, project) } : [];
  });
  const since = written.flatMap(({ writes }) => writes).reduce((least, { at }) => Math.min(least, at), Infinity);
  const versions = base
    ? versionsOf(
        root,
        base,
        written.map(({ oldPath }) => oldPath),
        since - SLACK_MS,
      )
    : [];
  const texts = readBlobs(root, new Set(versions.flatMap(({ after }) => after ?? [])), MAX_FILE_BYTES);
  const byPath = groupBy(versions, ({ path }) => path);
  return written.map((change) => ({
    ...change,
    // A commit's time is cut to the second.
    earlier: (byPath.get(change.oldPath) ?? []).map(({ at, after = "" }) => ({
      at: at + 999,
      text: texts.get(after) ?? "",
    })),
  }));
}

/** A file of which git lacks a version is left out. */
export function withTexts(root: string, files: BlobChange[]): Change[] {
  const blobs = files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const texts = readBlobs(root, new Set(blobs), MAX_FILE_BYTES);
  return files.flatMap((file) => {
    const [before, after] = [file.before, file.after].map((blob) => (blob ? texts.get(blob) : ""));
    return before === undefined || after === undefined ? [] : { ...file, before, after };
  });
}

/** Those of a commit's files that a session wrote to before it. */
export function committedChanges(project: ProjectWrites, commit: GitCommit, files: BlobChange[]): FileChange[] {
  const found = project.toFiles(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const written = files.filter(
    ({ path, oldPath, after }) => after && (found.get(path)?.length || found.get(oldPath)?.length),
  );
  // After a commit was first made, a whole file may hold its lines only because they were there.
  const isInTime = ({ at, isWhole }: FileWrite): boolean => at <= (isWhole ? commit.authoredAt : commit.at) + SLACK_MS;
  return withWrites(project, withTexts(project.place.root, written), commit.parents[0], isInTime);
}
