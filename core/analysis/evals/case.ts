// Reads one file of `evals/cases`. A mistake in it must show before an agent is paid to do its task.

import { getNodeValue } from "jsonc-parser";
import { isObject, type JsonObject } from "../../util/json";
import { readJson } from "../../util/json-file";
import { withSlashes } from "../../util/recorded-paths";
import { baseName, errorMessage } from "../../util/text";
import { globPattern, isPattern, type Pattern, regexPattern } from "../lessons/patterns";
import { ruleLines } from "./rule-text";

export interface FileCheck {
  type: "present" | "absent";
  pattern: Pattern;
  /** With none, it is about whatever the agent changed. */
  files: Pattern[];
  skippedFiles: Pattern[];
  isMultiline: boolean;
  /** It is also about the files that the agent left alone. */
  judgesAll: boolean;
  method?: Pattern;
  why?: string;
}

export type RecordingCheck = { why?: string } & (
  | { type: "in_window" | "not_in_window"; name: string; lines: string[] }
  | { type: "called" | "not_called"; name: string; tool: Pattern; pattern?: Pattern }
  | { type: "no_loop" }
);

export interface EvalCase {
  id: string;
  name: string;
  prompt: string;
  /** `lines` is left out where it names no file. */
  rule?: { ref: string; lines?: string[] };
  fileChecks: FileCheck[];
  recordingChecks: RecordingCheck[];
}

/** Paths are from the project's folder. */
export interface ProjectFiles {
  /** Where else a rule's file may be, besides the project's folder. */
  ruleFolders?: string[];
  read(path: string): string | undefined;
  has(path: string): boolean;
}

function fail(message: string): never {
  throw new Error(message);
}

function textAt(entry: JsonObject, key: string): string | undefined {
  const value = entry[key] ?? "";
  return typeof value === "string" ? (value.trim() ? value : undefined) : fail(`"${key}" must be text.`);
}

function textsAt(entry: JsonObject, key: string): string[] {
  return [entry[key] ?? []].flat().flatMap((value) => textAt({ [key]: value }, key) ?? []);
}

function flagAt(entry: JsonObject, key: string): boolean {
  const value = entry[key] ?? false;
  return typeof value === "boolean" ? value : fail(`"${key}" must be true or false.`);
}

const needed = (entry: JsonObject, key: string): string => textAt(entry, key) ?? fail(`It has no "${key}".`);

/** `around` changes what it matches, but not how it is shown. */
function patternOf(source: string, around = (own: string) => own, compile = regexPattern): Pattern {
  const [plain, whole] = [compile(source, 1), compile(around(source), 1)];
  if (!isPattern(plain)) fail(plain.message);
  return isPattern(whole) ? { ...whole, source } : fail(whole.message);
}

function fileCheck(entry: JsonObject): FileCheck {
  const { type } = entry;
  if (type !== "present" && type !== "absent") fail('"type" must be "present" or "absent".');
  const globs = textsAt(entry, "files").map(withSlashes);
  if (globs.some((glob) => /^(\w:|~)\/|(^|\/)\.\.(\/|$)/.test(glob))) fail('"files" must lie within the project.');
  const [isMultiline, method] = [flagAt(entry, "multiline"), textAt(entry, "in_method")];
  const globOf = (glob: string): Pattern => patternOf(glob.replace(/^!/, ""), undefined, globPattern);
  return {
    type,
    pattern: patternOf(needed(entry, "pattern"), (own) => (isMultiline ? `(?ms)${own}` : own)),
    files: globs.filter((glob) => !glob.startsWith("!")).map(globOf),
    skippedFiles: globs.filter((glob) => glob.startsWith("!")).map(globOf),
    isMultiline,
    judgesAll: flagAt(entry, "all_files"),
    method: method === undefined ? undefined : patternOf(method, (own) => `(?<![.\\w])(?:${own})\\s*\\(`),
    why: textAt(entry, "why"),
  };
}

function recordingCheck(entry: JsonObject, project: ProjectFiles): RecordingCheck {
  const [{ type }, why] = [entry, textAt(entry, "why")];
  if (type === "no_loop") return { type, why };
  if (type === "called" || type === "not_called") {
    const [tool, pattern] = [needed(entry, "tool"), textAt(entry, "pattern")];
    return {
      type,
      why,
      name: pattern ? `${tool} on /${pattern}/` : tool,
      tool: patternOf(tool, (own) => `^(?:${own})$`),
      pattern: pattern === undefined ? undefined : patternOf(pattern),
    };
  }
  if (type !== "in_window" && type !== "not_in_window")
    fail('"type" must be "in_window", "not_in_window", "called", "not_called" or "no_loop".');
  const [file, text] = [textAt(entry, "file"), textAt(entry, "text")];
  if (text && !file) return { type, why, name: `"${text}"`, lines: [text] };
  if (text || !file) fail('It must have either "file" or "text".');
  return {
    type,
    why,
    name: file,
    lines: ruleLines(file, project.read, project.ruleFolders ?? []) ?? fail(`${file} is missing or has no text.`),
  };
}

function checksAt<Check>(entry: JsonObject, key: string, read: (check: JsonObject) => Check): Check[] {
  const checks = entry[key] ?? [];
  if (!Array.isArray(checks)) fail(`"${key}" must be a list.`);
  return checks.map((check, index) => {
    try {
      return read(isObject(check) ? check : fail("It must be an object."));
    } catch (error) {
      return fail(`Check ${index + 1} of "${key}": ${errorMessage(error)}`);
    }
  });
}

function caseOf(path: string, entry: unknown, project: ProjectFiles): EvalCase {
  if (!isObject(entry)) fail("It must hold one case, as a JSON object.");
  const id = typeof entry.id === "number" ? String(entry.id) : (textAt(entry, "id") ?? baseName(path).slice(0, -5));
  const [task, context, ref] = [needed(entry, "task"), textsAt(entry, "context_files"), textAt(entry, "rule_ref")];
  for (const file of context) if (!project.has(file)) fail(`"context_files" names ${file}, which is missing.`);
  const fileChecks = checksAt(entry, "deterministic_checks", fileCheck);
  const recordingChecks = checksAt(entry, "recording_checks", (check) => recordingCheck(check, project));
  if (fileChecks.length + recordingChecks.length === 0) fail('It has no "deterministic_checks" or "recording_checks".');
  return {
    id,
    name: textAt(entry, "name") ?? id,
    prompt: context.length > 0 ? `${task}\n\nRelevant files: ${context.join(", ")}` : task,
    rule: ref === undefined ? undefined : { ref, lines: ruleLines(ref, project.read, project.ruleFolders ?? []) },
    fileChecks,
    recordingChecks,
  };
}

export function readCase(path: string, project: ProjectFiles): EvalCase | { problem: string } {
  const root = readJson(project.read(path) ?? "");
  if (!root) return { problem: `${path}: It is empty, or cannot be read.` };
  if ("message" in root) return { problem: `${path}:${root.line}: ${root.message}` };
  try {
    return caseOf(path, getNodeValue(root), project);
  } catch (error) {
    return { problem: `${path}: ${errorMessage(error)}` };
  }
}
