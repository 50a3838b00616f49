// A project's rules as they are today, each with its checks.

import type { HarnessFile } from "../../model/evidence";
import type { Rule, RuleCheck, RuleProblem } from "../../model/rules";
import { isPitfallsPath } from "../../model/snapshots";
import { cut, wholeText } from "../../rules/cut";
import { derivedChecks } from "../../rules/derive";
import { allowsOnRequest, isOnRequest } from "../../rules/derive/on-request";
import type { CompiledCheck } from "../../rules/evaluator/patterns";
import { digest } from "../../util/digest";
import { preview } from "../../util/text";
import { readLintRules } from "../lessons/lint-rules";
import { readPitfalls } from "../lessons/pitfalls";
import { triggerCheck } from "../lessons/triggers";
import { checksIn, compile, type WrittenCheck } from "./checks";
import type { Placed } from "./history";
import { keyOf, type RuleLineage } from "./identity";

export const CHECKS_FILE = "reins.json";

export interface RuleSource extends Pick<HarnessFile, "role" | "text"> {
  /** From the repository's root. */
  name: string;
  /** The globs of a file that is only for some paths. */
  scope: string[];
}

export interface Entry extends Placed, Pick<Rule, "id" | "line" | "endLine" | "text" | "checks" | "checkFrom"> {
  compiled: CompiledCheck[];
  isScoped: boolean;
  /** It allows on request what it forbids otherwise. */
  isOnRequest: boolean;
}

export function isInstructions({ role, name }: RuleSource): boolean {
  return (role === "instructions" || role === "rule") && !isPitfallsPath(name);
}

function compiledAll(checks: RuleCheck[], line: number): CompiledCheck[] {
  return checks.map((check) => compile(check, line)).flatMap((found) => (Array.isArray(found) ? [] : found));
}

function instructionEntries(files: RuleSource[], lineage: RuleLineage): Entry[] {
  const today = files.flatMap(({ name, text, scope }) =>
    cut(text).passages.map((passage) => ({ name, scope, passage })),
  );
  const traced = lineage.trace(today);
  return today.flatMap(({ name, scope, passage }, index) => {
    const [{ line, endLine }, checks, own] = [passage, derivedChecks(passage, scope), traced[index]];
    if (!own) return [];
    return {
      ...own,
      path: name,
      line,
      endLine,
      text: wholeText(passage),
      checks,
      checkFrom: checks.length > 0 ? "text" : undefined,
      compiled: compiledAll(checks, line),
      isScoped: scope.length > 0,
      isOnRequest: isOnRequest(passage),
      isTimeless: false,
    };
  });
}

function lessonEntries({ name: path, role, text: source }: RuleSource, problems: RuleProblem[]): Entry[] {
  const entry = (title: string, line: number): Omit<Entry, "checks" | "compiled"> => ({
    id: digest(`${role} ${title}`).slice(0, 10),
    path,
    line,
    endLine: line,
    text: title,
    wordings: [{ key: keyOf(title), text: title, since: 0, isAlike: true }],
    isScoped: false,
    isOnRequest: allowsOnRequest(title),
    isTimeless: true,
  });
  if (role === "lint_rules") {
    const read = readLintRules(source);
    problems.push(...read.problems.map((problem) => ({ path, ...problem })));
    return read.entries.map((rule) => ({
      ...entry(rule.name ?? rule.id, rule.line),
      checks: [{ kind: "added-lines", files: rule.files.map((glob) => glob.source), never: rule.pattern.source }],
      checkFrom: "lint_rules",
      compiled: [{ ...rule, kind: "added-lines" }],
    }));
  }
  const read = readPitfalls(source);
  problems.push(...read.problems.map((problem) => ({ path, ...problem })));
  return read.entries.map(({ title, line, triggers }) => ({
    ...entry(title, line),
    checks: triggers.map(({ on, pattern: { source: pattern } }) =>
      on === "path" ? { kind: "never-edit", files: [pattern] } : { kind: "never-match", on, pattern },
    ),
    checkFrom: triggers.length > 0 ? "pitfalls" : undefined,
    compiled: triggers.map(triggerCheck),
  }));
}

/** The rule that these words or this id name, or why there is no such one. */
export function ruleNamed(entries: Entry[], { rule, path }: Pick<WrittenCheck, "rule" | "path">): Entry | string {
  const key = keyOf(rule);
  const tests: ((entry: Entry) => boolean)[] = [
    ({ id }) => id === rule,
    ({ wordings }) => wordings.some(({ text }) => keyOf(text) === key),
    ({ text }) => key !== "" && keyOf(text).includes(key),
    ({ wordings }) => key !== "" && wordings.some(({ text }) => keyOf(text).includes(key)),
  ];
  for (const test of tests) {
    const all = entries.filter(test);
    // It may have moved to another file since.
    const inFile = all.filter((entry) => entry.path === path);
    const [first, ...others] = inFile.length > 0 ? inFile : all;
    if (!first) continue;
    const other = others.find(({ text }) => keyOf(text) !== keyOf(first.text));
    return other ? `Both ${first.path}:${first.line} and ${other.path}:${other.line} have these words.` : first;
  }
  return "No rule has these words, now or earlier.";
}

/** As a person names it: by its id, some of its words, or `FILE:LINE`. */
export function ruleAt(entries: Entry[], name: string): Entry | string {
  const there = entries.filter(({ path, line }) => name === `${path}:${line}`);
  return there.find(({ checks }) => checks.length > 0) ?? there[0] ?? ruleNamed(entries, { rule: name });
}

/** `config` is the text of `reins.json`, whose checks replace those that are derived. */
export function ruleSet(
  files: RuleSource[],
  config: string,
  lineage: RuleLineage,
): { entries: Entry[]; problems: RuleProblem[] } {
  const written = checksIn(config);
  const problems = written.problems.map((problem) => ({ path: CHECKS_FILE, ...problem }));
  const entries = [
    ...instructionEntries(files.filter(isInstructions), lineage),
    ...files.filter((file) => !isInstructions(file)).flatMap((file) => lessonEntries(file, problems)),
  ];
  for (const { check, line, ...name } of written.entries) {
    const entry = ruleNamed(entries, name);
    if (typeof entry === "string") {
      problems.push({ path: CHECKS_FILE, line, message: `The check of "${preview(name.rule, 60)}" is off. ${entry}` });
      continue;
    }
    if (entry.checkFrom !== CHECKS_FILE) Object.assign(entry, { checkFrom: CHECKS_FILE, checks: [], compiled: [] });
    entry.checks.push(...(check ? [check] : []));
    entry.compiled.push(...compiledAll(check ? [check] : [], line));
  }
  return { entries, problems };
}
