// What a session put into files and into git, small enough to be kept for every call and looked up by name.

import { crc32 } from "node:zlib";
import type { Ref } from "./evidence";
import type { WrittenLines } from "./fingerprints";

interface Step {
  round: string;
  /** The turn of the prompt that asked, and the start of what a person last typed during it. */
  turn?: string;
  steer?: string;
  /** When the call was made. */
  at: number;
}

export interface FileWrite extends Step, WrittenLines {
  kind: "file";
  /** With slashes, and absolute where the session's folder is known. */
  path: string;
  /** Set where only the model's own input tells the lines, as it may quote mere parts of them. */
  input?: Ref;
}

/** Without a hash, the call told git to commit, and its result does not say what came of that. */
export interface CommitWrite extends Step {
  kind: "commit";
  hash?: string;
  subject?: string;
  failed?: true;
  endedAt: number;
}

export type Write = FileWrite | CommitWrite;

const MAX_SUBJECT = 300;

/** As git makes it of a message: the first paragraph, on one line. */
export function subjectOf(message: string): string {
  const [paragraph = ""] = message.trim().split(/\n\s*\n/, 1);
  return paragraph
    .split("\n")
    .map((line) => line.trim())
    .join(" ")
    .slice(0, MAX_SUBJECT);
}

/** What a formatter leaves of a line. */
export function essenceOf(line: string): string {
  return line.replace(/[\s"'`,;]+/g, "");
}

/** A few characters that stand for a line. A blank line or a bracket says nothing of its author, and has none. */
export function markOf(line: string): string | undefined {
  return /[\p{L}\p{N}]/u.test(line) ? crc32(essenceOf(line)).toString(36) : undefined;
}

export function marksOf(lines: string[]): string[] {
  return lines.flatMap((line) => markOf(line) ?? []);
}

/** The marks that are left when each of the others has cancelled one like it. */
export function without(marks: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const mark of others) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return marks.filter((mark) => {
    const count = counts.get(mark) ?? 0;
    if (count > 0) counts.set(mark, count - 1);
    return count === 0;
  });
}

export function changedLines(before: string[], after: string[]): WrittenLines {
  const [old, fresh] = [marksOf(before), marksOf(after)];
  return { added: without(fresh, old).join(" "), removed: without(old, fresh).join(" ") };
}
