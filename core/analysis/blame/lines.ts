// Which edits wrote the lines that a commit, or the work tree, changes in a file.

import type { Edit } from "../../model/actions";
import type { WrittenLines } from "../../model/fingerprints";
import { changedLines, essenceOf, type FileWrite, markOf, marksOf, without } from "../../model/writes";
import { append, groupBy, maxBy, sum } from "../../util/collections";
import { placesOf } from "../../util/text";
import type { Credit, Owned } from "./vocabulary";

/** So many characters of new lines are the same by no accident. */
const TELLING_CHARACTERS = 120;
const TELLING_FRAGMENT = 24;
const MAX_PLACES = 200;
const NEIGHBOURS = 4;

export interface FileChange {
  path: string;
  before: string;
  after: string;
  /** The file as earlier commits left it, since the first of the writes. */
  earlier: { at: number; text: string }[];
  /** Those that came before the change. */
  writes: Owned<FileWrite>[];
}

/** Where several calls wrote a line, such as those of the session that made the commit. */
export type IsFavoured = (write: Owned<FileWrite>) => boolean;

interface Candidate {
  write: Owned<FileWrite>;
  added: Set<string>;
  removed: Set<string>;
  /** Its lines that the change adds or removes, and that no earlier commit took from it. */
  matched: Set<string>;
}

const setOf = (marks = ""): Set<string> => new Set(marks.split(" ").filter(Boolean));

/** The whole lines that edits changed, where they quote only parts of them. */
export function widened(edits: Edit[], { before, after }: Pick<FileChange, "before" | "after">): WrittenLines {
  function* swaps(text: string, part: string, other: string): Generator<[found: string, swapped: string]> {
    let count = 0;
    for (const at of part ? placesOf(part, text) : []) {
      if (++count > MAX_PLACES) return;
      const start = text.slice(text.lastIndexOf("\n", at) + 1, at);
      const [end = ""] = text.slice(at + part.length).split("\n", 1);
      yield [start + part + end, start + other + end];
    }
  }
  const pairs = edits.flatMap((edit) => {
    const forward = [...swaps(before, edit.before, edit.after)].filter(([, fresh]) => after.includes(fresh));
    if (forward.length > 0 || edit.after.length < TELLING_FRAGMENT) return forward;
    return [...swaps(after, edit.after, edit.before)].map(([fresh, old]) => [old, fresh]);
  });
  const side = (index: number): string[] => pairs.flatMap((pair) => pair[index]?.split("\n") ?? []);
  return changedLines(side(0), side(1));
}

/** Where a line stood before a change that only moved it, or changed what a formatter does. Counted from 0. */
export function formerIndex(
  { before, after }: Pick<FileChange, "before" | "after">,
  index: number,
): number | undefined {
  const [old = [], now = []] = [before, after].map((text) => text.split("\n").map(markOf));
  const mark = now[index];
  const placesIn = (marks: (string | undefined)[]): number[] =>
    marks.flatMap((own, at) => (mark && own === mark ? at : []));
  const [was, is] = [placesIn(old), placesIn(now)];
  return was.length === is.length ? was[is.indexOf(index)] : undefined;
}

/** Only its neighbours, the nearest first, tell a line from another that reads the same. */
function bestFitting(rivals: Candidate[], near: string[]): Candidate[] {
  const fit = ({ added }: Candidate): number =>
    sum(near.entries(), ([rank, mark]) => (added.has(mark) ? 1 / (rank + 1) : 0));
  // A whole file fits everywhere, also where it only keeps what was there.
  const firstAt = rivals.find((one) => fit(one) > 0)?.write.at ?? Infinity;
  const writing = rivals.filter(({ write }) => !write.isWhole || write.at <= firstAt);
  const best = Math.max(...writing.map(fit));
  return writing.filter((one) => fit(one) === best);
}

/** A file's change, and the calls that may have written it. */
export class Authorship {
  private readonly lines: string[];
  private readonly old: Set<string>;
  private readonly now: Set<string>;
  /** The marks of which there are more than before. */
  private readonly grown: Set<string>;
  private readonly sizes = new Map<string | undefined, number>();
  /** The earliest first. */
  private readonly candidates: Candidate[];
  private readonly lastChangedAt: number;

  constructor(
    private readonly change: FileChange,
    private readonly isFavoured: IsFavoured,
  ) {
    const oldLines = change.before.split("\n");
    this.lines = change.after.split("\n");
    const [old, now] = [marksOf(oldLines), marksOf(this.lines)];
    [this.old, this.now, this.grown] = [new Set(old), new Set(now), new Set(without(now, old))];
    for (const line of this.lines) this.sizes.set(markOf(line), essenceOf(line).length);
    const versions = change.earlier.map(({ at, text }) => ({ at, marks: new Set(marksOf(text.split("\n"))) }));
    this.lastChangedAt = Math.max(0, ...versions.map(({ at }) => at));
    this.candidates = change.writes
      .toSorted((a, b) => a.at - b.at)
      .map((write) => {
        const [added, removed] = [setOf(write.added), setOf(write.removed)];
        const since = versions.filter(({ at }) => at >= write.at);
        const isNew = (mark: string): boolean =>
          this.now.has(mark) && !this.old.has(mark) && !since.some(({ marks }) => marks.has(mark));
        const isGone = (mark: string): boolean =>
          this.old.has(mark) && !this.now.has(mark) && since.every(({ marks }) => marks.has(mark));
        return {
          write,
          added,
          removed,
          matched: new Set([...[...added].filter(isNew), ...[...removed].filter(isGone)]),
        };
      });
  }

  /** The sessions of whose work on the file so much is in the change that it is no coincidence. */
  writers(): string[] {
    return [...groupBy(this.candidates, ({ write }) => write.session)].flatMap(([session, own]) => {
      const matched = new Set(own.flatMap((one) => [...one.matched]));
      // What is left of the session's work since the last commit that took some of it.
      const pending = own.filter((one) => one.matched.size > 0 || one.write.at > this.lastChangedAt);
      const proposed = new Set<string>();
      for (const { added, removed } of pending) {
        for (const mark of removed) if (!proposed.delete(mark) && this.old.has(mark)) proposed.add(mark);
        for (const mark of added) if (!proposed.delete(mark) && !this.old.has(mark)) proposed.add(mark);
      }
      const isTelling = sum(matched, (mark) => this.sizes.get(mark) ?? 0) >= TELLING_CHARACTERS;
      return matched.size > 0 && (isTelling || matched.size * 2 >= proposed.size) ? session : [];
    });
  }

  /** Each changed line counts for one call. */
  credits(writers: Set<string>): Credit[] {
    const byMark = new Map<string, Candidate[]>();
    for (const one of this.among(writers)) for (const mark of one.matched) append(byMark, mark, one);
    const held = groupBy(byMark, ([mark, rivals]) => this.holderOf(mark, rivals));
    return [...held].map(([{ write }, own]) => ({
      write,
      basis: "content",
      path: this.change.path,
      lines: own.length,
    }));
  }

  /** A blank line or a bracket goes with the nearest line that came with it. */
  creditOfLine(index: number, writers: Set<string>): Credit | undefined {
    const offsets = Array.from({ length: NEIGHBOURS }, (_none, step) => [-step - 1, step + 1]).flat();
    const near = offsets
      .flatMap((offset) => markOf(this.lines[index + offset] ?? "") ?? [])
      .filter((own) => this.grown.has(own));
    const mark = markOf(this.lines[index] ?? "") ?? near[0];
    const rivals = mark === undefined ? [] : this.rivalsFor(mark, writers);
    const isRepeated = this.lines.filter((line) => markOf(line) === mark).length > 1;
    const holder = mark && this.holderOf(mark, isRepeated ? bestFitting(rivals, near) : rivals);
    const write = holder ? holder.write : this.candidates.findLast(({ write: own }) => this.isScripted(own))?.write;
    return write && { write, basis: "content", path: this.change.path };
  }

  /** A command of the session that made the commit wrote the file, with lines that are not on record. */
  private isScripted(write: Owned<FileWrite>): boolean {
    return write.isOpaque === true && write.at > this.lastChangedAt && this.isFavoured(write);
  }

  private rivalsFor(mark: string, writers: Set<string>): Candidate[] {
    if (!this.old.has(mark)) return this.among(writers).filter(({ matched }) => matched.has(mark));
    const isPending = ({ write, matched }: Candidate): boolean =>
      (writers.has(write.session) && matched.size > 0) || (write.at > this.lastChangedAt && !write.isWhole);
    const rivals = this.candidates.filter((one) => one.added.has(mark) && isPending(one));
    return rivals.filter(({ write }) => this.grown.has(mark) || !write.isWhole);
  }

  private among(writers: Set<string>): Candidate[] {
    return this.candidates.filter(({ write }) => writers.has(write.session) || this.isFavoured(write));
  }

  /** The last to have written it. Writing a whole file over one that had the line only keeps it. */
  private holderOf(mark: string, rivals: Candidate[]): Candidate | undefined {
    const droppedAt = this.candidates.findLast(
      ({ write, added, removed }) => this.now.has(mark) && (removed.has(mark) || (write.isWhole && !added.has(mark))),
    )?.write.at;
    const standing = rivals.filter(({ write }) => write.at > (droppedAt ?? 0));
    const [first, ...later] = standing.length > 0 ? standing : rivals;
    const writing = first ? [first, ...later.filter(({ write }) => !write.isWhole)] : [];
    const favoured = writing.filter(({ write }) => this.isFavoured(write));
    return maxBy(favoured.length > 0 ? favoured : writing, ({ write }) => write.at);
  }
}
