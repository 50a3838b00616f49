// Reads the checks in `reins.json`, and compiles a check for the evaluator.

import { findNodeAtLocation, getNodeValue } from "jsonc-parser";
import * as z from "zod/mini";
import type { RuleCheck } from "../../model/rules";
import type { CompiledCheck, Files, Pattern } from "../../rules/evaluator/patterns";
import { appendJson, removeJson, replaceJson } from "../../util/file-edits";
import { isObject } from "../../util/json";
import { lineFinder, type Problem, readJson } from "../../util/json-file";
import { preview } from "../../util/text";
import { globPattern, isPattern, type Parsed, regexPattern } from "../lessons/patterns";

/** An entry of `checks`. Without a check, it turns off the one that Reins would derive. */
export interface WrittenCheck {
  /** Some words of the rule, in any of its wordings, or its id. */
  rule: string;
  path?: string;
  line: number;
  /** Its place in the list. */
  index: number;
  check?: RuleCheck;
}

const LIST = ["checks"];

const text = z.string("must be a text").check(z.trim(), z.minLength(1, "must not be empty"));
const texts = z.pipe(
  z.transform((value) => (typeof value === "string" ? [value] : value)),
  z.array(text, "must be a text or a list of texts").check(z.minLength(1, "must not be empty")),
);
const maybe = z.optional;

const regex = maybe(z.string("must be a text"));
const [kind, form] = [z.literal, z.strictObject];

const CHECK = z.discriminatedUnion(
  "kind",
  [
    form({
      kind: kind("run-before"),
      run: texts,
      before: text,
      files: maybe(texts),
      pass: maybe(z.boolean("must be true or false")),
    }),
    form({ kind: kind("never-run"), commands: texts, instead: maybe(texts) }),
    form({ kind: kind(["never-read", "never-edit"]), files: texts }),
    form({ kind: kind("run-with"), commands: texts, flag: maybe(text), prefix: maybe(text), match: regex }),
    form({ kind: kind("added-lines"), files: maybe(texts), never: regex, must: regex, where: regex }),
    form({ kind: kind("change-together"), files: texts, with: texts, before: maybe(text) }),
    form({ kind: kind("read-first"), read: texts, files: texts }),
    form({
      kind: kind("never-match"),
      on: z.enum(["command", "output"], 'must be "command" or "output"'),
      pattern: text,
    }),
  ],
  "must be run-before, never-run, never-read, never-edit, run-with, added-lines, change-together, read-first or never-match",
);

function mistakeIn(check: RuleCheck): string | undefined {
  if (check.kind === "run-with" && !check.flag && !check.prefix && !check.match)
    return 'It needs "flag", "prefix" or "match".';
  if (check.kind === "added-lines" && !check.never === !check.must) return 'It needs either "never" or "must".';
  const before = "before" in check ? check.before : undefined;
  if (before && !/^(?:commit|push|end)$|[ /]/.test(before))
    return '"before" must be "commit", "push", "end", or a command of two words or more.';
  const commands = "run" in check ? check.run : "commands" in check ? check.commands : [];
  const compound = commands.find((command) => /&&|[|;]/.test(command));
  return compound && `${preview(compound, 60)} is several commands. List each by itself.`;
}

/** A check from JSON that anyone wrote, or what is wrong with it. */
export function parseCheck(value: unknown): RuleCheck | string[] {
  if (!isObject(value)) return ["It must be a JSON object."];
  const { data, error } = CHECK.safeParse(value);
  if (!data)
    return error.issues.map((issue) =>
      issue.code === "unrecognized_keys"
        ? `"${issue.keys[0]}" is no field of ${value.kind}.`
        : `"${String(issue.path[0])}" ${issue.message}.`,
    );
  const mistake = mistakeIn(data);
  if (mistake) return [mistake];
  const compiled = compile(data, 0);
  return Array.isArray(compiled) ? compiled : data;
}

/** `line` is where it is written, for naming a pattern that runs away. */
export function compile(check: RuleCheck, line: number): CompiledCheck | string[] {
  const problems: string[] = [];
  const all = (sources: (string | undefined)[], read = regexPattern): Pattern[] =>
    sources.flatMap((source) => {
      const found = source ? read(source, line) : undefined;
      if (found && !isPattern(found)) problems.push(found.message);
      return found && isPattern(found) ? found : [];
    });
  const filesOf = (globs: string[] = []): Files => ({
    files: all(
      globs.filter((glob) => !glob.startsWith("!")),
      globPattern,
    ),
    skippedFiles: all(
      globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])),
      globPattern,
    ),
  });
  const compiled = (): CompiledCheck | undefined => {
    switch (check.kind) {
      case "never-run":
        return check;
      case "run-before":
      case "never-read":
      case "never-edit":
        return { ...check, ...filesOf(check.files) };
      case "run-with":
        return { ...check, match: all([check.match])[0] };
      case "change-together":
        return { ...check, ...filesOf(check.files), with: filesOf(check.with), before: check.before ?? "commit" };
      case "read-first":
        return { ...check, ...filesOf(check.files), read: all(check.read, globPattern) };
      case "never-match":
        return all([check.pattern]).map((pattern) => ({ ...check, pattern }))[0];
      case "added-lines": {
        const [excludes, confirms] = [all([check.must]), all([check.where])];
        const plain = { kind: check.kind, pathContains: [], fileContext: [], fileContextAbsent: [] };
        const [pattern] = all([check.never ?? "\\S"]);
        return pattern && { ...plain, ...filesOf(check.files), pattern, excludes, confirms };
      }
    }
  };
  const found = compiled();
  return found && problems.length === 0 ? found : problems;
}

function readEntry(value: unknown, line: number, index: number): WrittenCheck | string[] {
  if (!isObject(value)) return ["It must be a JSON object."];
  const { rule, path, ...rest } = value;
  if (typeof rule !== "string" || rule.trim() === "") return ['"rule" must quote some words of the rule.'];
  if (path !== undefined && typeof path !== "string") return ['"path" must be a text.'];
  if (rest.kind === "none") return { rule, path, line, index };
  const check = parseCheck(rest);
  return Array.isArray(check) ? check : { rule, path, line, index, check };
}

/** A check with a problem is left out, and the others go on. */
export function checksIn(source: string): Parsed<WrittenCheck> {
  const root = readJson(source);
  if (root && "message" in root) return { entries: [], problems: [root] };
  const list = root && findNodeAtLocation(root, LIST);
  const lineOf = lineFinder(source);
  if (list && list.type !== "array")
    return { entries: [], problems: [{ line: lineOf(list), message: '"checks" must be a list.' }] };
  const [entries, problems]: [WrittenCheck[], Problem[]] = [[], []];
  for (const [index, node] of (list?.children ?? []).entries()) {
    const [value, line] = [getNodeValue(node), lineOf(node)];
    const read = readEntry(value, line, index);
    const name = typeof value?.rule === "string" ? `The check of "${preview(value.rule, 60)}"` : "This check";
    if (Array.isArray(read)) problems.push({ line, message: `${name} is off. ${read.join(" ")}` });
    else entries.push(read);
  }
  return { entries, problems };
}

/** The text of `reins.json` with a check for this rule. */
export function withCheck(source: string, name: Pick<WrittenCheck, "rule" | "path">, check: RuleCheck): string {
  return appendJson(source, LIST, { ...name, ...check });
}

/** The text of `reins.json` with another check in this one's place, or with none. */
export function withCheckReplaced(source: string, { rule, path, index }: WrittenCheck, check?: RuleCheck): string {
  const place = [...LIST, index];
  return check ? replaceJson(source, place, { rule, path, ...check }) : removeJson(source, place);
}
