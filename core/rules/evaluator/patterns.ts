// A check with its globs and regular expressions compiled, so that judging needs no library.

import type { RuleCheck } from "../../model/rules";

export interface Pattern {
  /** As it is written in its file, at `line`. */
  source: string;
  line: number;
  regex: RegExp;
}

/** A scan gives one that keeps track of the pattern that runs, to name it if it runs away. */
export type Matches = (pattern: Pattern, text: string) => boolean;

export interface Files {
  files: Pattern[];
  /** The entries of `files` that start with `!`. */
  skippedFiles: Pattern[];
}

export interface LinePatterns extends Files {
  pathContains: string[];
  fileContext: Pattern[];
  fileContextAbsent: Pattern[];
  pattern: Pattern;
  excludes: Pattern[];
  confirms: Pattern[];
}

type Of<Kind> = Extract<RuleCheck, { kind: Kind }>;

export type CompiledCheck =
  | (Omit<Of<"run-before">, "files"> & Files)
  | Of<"never-run">
  | ({ kind: "never-read" | "never-edit" } & Files)
  | (Omit<Of<"run-with">, "match"> & { match?: Pattern })
  | ({ kind: "added-lines" } & LinePatterns)
  | ({ kind: "change-together"; with: Files; before: string } & Files)
  | ({ kind: "read-first"; read: Pattern[] } & Files)
  | { kind: "never-match"; on: "command" | "output"; pattern: Pattern };

/** With no globs, `otherwise` decides. */
export function isAmong({ files, skippedFiles }: Files, path: string, matches: Matches, otherwise = true): boolean {
  if (skippedFiles.some((glob) => matches(glob, path))) return false;
  return files.length > 0 ? files.some((glob) => matches(glob, path)) : otherwise;
}

export function patternsIn(part: object): Pattern[] {
  const isPattern = (value: object): value is Pattern => "regex" in value;
  if (isPattern(part)) return [part];
  return Object.values(part).flatMap((value) => (typeof value === "object" && value ? patternsIn(value) : []));
}

/** A step that the agent left out is one that it can simply take. Only a ban can stand in the way of a request. */
export function isBan({ kind }: Pick<CompiledCheck, "kind">): boolean {
  return kind.startsWith("never-") || kind === "added-lines";
}
