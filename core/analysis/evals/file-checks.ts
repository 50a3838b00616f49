// Judges the files that an agent left behind.

import { plural } from "../../util/format";
import { lineAt } from "../../util/markdown-file";
import { preview } from "../../util/text";
import { inTime, type Pattern } from "../lessons/patterns";
import type { FileCheck } from "./case";
import type { CheckResult } from "./vocabulary";

/** Paths are from the project's folder. */
export interface Work {
  files: readonly string[];
  changed: string[];
  /** Undefined for what is not a text file. */
  read(path: string): string | undefined;
}

const MATCHING_MS = 5000;
const MAX_SHOWN = 3;

/** Throws where the pattern runs away, as the check has then neither passed nor failed. */
export function matchInTime<Found>({ source }: Pattern, match: () => Found[]): Found[] {
  const found = inTime(MATCHING_MS, match);
  if (!found) throw new Error(`The pattern ${preview(source, 80)} ran away: it took over ${MATCHING_MS / 1000} s.`);
  return found;
}

/** Old code must neither pass nor fail a case, so a glob stands for those of its files that the agent worked on. */
function filesFor({ files, skippedFiles, judgesAll }: FileCheck, work: Work): string[] {
  const isAmong = (globs: Pattern[], path: string): boolean => globs.some(({ regex }) => regex.test(path));
  const isCovered = (path: string): boolean =>
    (files.length === 0 || isAmong(files, path)) && !isAmong(skippedFiles, path);
  const named = files.map(({ source }) => source.replace(/^\.?\//, "")).filter((path) => work.read(path) !== undefined);
  const changed = work.changed.filter(isCovered);
  const isNarrowed = !judgesAll && (changed.length > 0 || files.length === 0);
  return [...new Set([...named, ...(isNarrowed ? changed : work.files.filter(isCovered))])];
}

/** Blanks the lines outside the method. Its body is what is indented below it, whatever the language. */
function withinMethod(lines: string[], { regex }: Pattern): string[] {
  let depth: number | undefined;
  return lines.map((line) => {
    const indent = line.search(/\S/);
    if (depth !== undefined && (indent < 0 || indent > depth || /^\s*[{)]/.test(line))) return line;
    const isCall = /^[^{=]*;\s*$/.test(line);
    depth = !isCall && regex.test(line) ? indent : undefined;
    return depth === undefined ? "" : line;
  });
}

function placesIn(path: string, text: string, { pattern, method, isMultiline }: FileCheck): string[] {
  const place = (line: number, found: string): string => `${path}:${line}: ${preview(found, 100)}`;
  return matchInTime(pattern, () => {
    const all = text.split(/\r\n?|\n/);
    const lines = method ? withinMethod(all, method) : all;
    if (!isMultiline) return lines.flatMap((line, index) => (pattern.regex.test(line) ? place(index + 1, line) : []));
    const found = pattern.regex.exec(lines.join("\n"));
    return found ? [place(lineAt(found.input, found.index), found[0])] : [];
  });
}

export function fewOf(found: string[]): string {
  const more = found.length - MAX_SHOWN;
  return [...found.slice(0, MAX_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
}

export function judgeFiles(check: FileCheck, work: Work): CheckResult {
  const { type, pattern, files, why } = check;
  const paths = filesFor(check, work);
  const places = paths.flatMap((path) => {
    const text = work.read(path);
    return text === undefined ? [] : placesIn(path, text, check);
  });
  const where = files.map(({ source }) => source).join(", ") || (check.judgesAll ? "the project" : "the changed files");
  const label = `/${pattern.source}/ is ${type === "present" ? "in" : "not in"} ${where}`;
  const passed = places.length > 0 === (type === "present");
  const result = (detail?: string): CheckResult => ({ label, passed, detail, why });
  if (paths.length === 0) return result("There is no such file.");
  if (!passed && type === "absent") return result(fewOf(places));
  if (!paths.some((path) => work.changed.includes(path))) return result("The agent changed none of these files.");
  return result(passed ? undefined : `It is not in ${paths.length === 1 ? paths[0] : plural(paths.length, "file")}.`);
}
