// Judges the lines that one call added to a file.

import type { AddedLines } from "../../model/rules";
import { isAmong, type LinePatterns, type Matches, type Pattern } from "./patterns";

/** Minified code would make an ordinary pattern look like a runaway. */
const MAX_LINE_CHARS = 2000;
const WAIVER = /\blint-ok\s?[:：]/;
/** These quote code more often than they are code. */
const PROSE = /\.(mdx?|markdown|rst|txt)$|(^|\/)(rules|reins)\.json$/i;

export function linesToMatch(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.slice(0, MAX_LINE_CHARS));
}

/** `path` is within `project`, which has slashes. */
export function isForFile(check: LinePatterns, project: string, path: string, matches: Matches): boolean {
  const whole = `${project}/${path}`;
  // A project that is kept in a folder named `tests` is not all tests.
  const held = check.pathContains.filter((part) => whole.includes(part, project.length + 2 - part.length));
  if (check.pathContains.length > 0 && held.length === 0) return false;
  const isOfProse = held.some((part) => PROSE.test(part) || /\bdocs?\b/.test(part));
  return isAmong(check, path, matches, !PROSE.test(path) || isOfProse);
}

function hasContext({ fileContext, fileContextAbsent }: LinePatterns, { file }: AddedLines, matches: Matches): boolean {
  const isThere = (pattern: Pattern): boolean => file.parts.some((part) => matches(pattern, part));
  if (fileContextAbsent.length > 0 && (!file.isWhole || fileContextAbsent.some(isThere))) return false;
  return fileContext.every(isThere);
}

/** Those that break the check. Undefined where it does not apply. */
export function offendingLines(check: LinePatterns, change: AddedLines, matches: Matches): string[] | undefined {
  const { pattern, excludes, confirms } = check;
  if (change.added.length === 0 || !hasContext(check, change, matches)) return undefined;
  return change.added.filter(
    (line) =>
      matches(pattern, line) &&
      !WAIVER.test(line) &&
      !excludes.some((exclude) => matches(exclude, line)) &&
      (confirms.length === 0 || confirms.some((confirm) => matches(confirm, line))),
  );
}
