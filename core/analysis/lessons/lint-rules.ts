// Reads `rules.json`, a project's own lint rules.

import { findNodeAtLocation, type Node, parse } from "jsonc-parser";
import type { LinePatterns } from "../../rules/evaluator/patterns";
import { type JsonObject, object, objects } from "../../util/json";
import { isTooDeep, type LineOf, lineFinder, type Problem, readJson } from "../../util/json-file";
import { folderOf, withSlashes } from "../../util/recorded-paths";
import { baseName, preview } from "../../util/text";
import { globPattern, isPattern, type Parsed, type Pattern, regexPattern } from "./patterns";

export interface LintRule extends LinePatterns {
  id: string;
  line: number;
  name?: string;
  template?: string;
  fix?: string;
  ref?: string;
}

const TELLING_KEY = /"(violation_tpl|path_contains|file_context(_absent)?|(exclude|confirm)_patterns)"\s{0,9}:/;
const KEYS = `id rule files pattern fix ref message description severity scope in_methods violation_tpl path_contains
  file_context file_context_absent exclude_patterns confirm_patterns`.split(/\s+/);
/** Of Semgrep's rules, and of those that guard calls. */
const FOREIGN_KEYS = /^(languages|action|decision|tools?|event)$/;

/** Firewalls, databases and other linters have files of that name too. A malformed file of ours still counts. */
export function isLintRuleFile(path: string, source: string): boolean {
  if (TELLING_KEY.test(source)) return true;
  const value: unknown = isTooDeep(source) ? undefined : parse(source);
  const rules = Array.isArray(value) ? value : object(value).rules;
  const isOurs = (rule: JsonObject): boolean => {
    const keys = Object.keys(rule).filter((key) => !key.startsWith("_"));
    const isMostly = 2 * keys.filter((key) => KEYS.includes(key)).length > keys.length;
    return (
      "pattern" in rule &&
      (("fix" in rule && "ref" in rule) || (isMostly && !keys.some((key) => FOREIGN_KEYS.test(key))))
    );
  };
  const isInLintFolder = /\blint\b/i.test(baseName(folderOf(path)));
  if (objects(rules).length > 0)
    return objects(rules).some((rule) => isOurs(rule) || (isInLintFolder && "pattern" in rule));
  return (
    isInLintFolder &&
    (Array.isArray(rules) || Object.keys(object(value)).length === 0 || "message" in object(readJson(source)))
  );
}

function readRule(node: Node, lineOf: LineOf): LintRule | Problem[] {
  const problems: Problem[] = [];
  const texts = (key: string): Node[] => {
    const field = findNodeAtLocation(node, [key]);
    const values = field?.type === "array" ? (field.children ?? []) : field ? [field] : [];
    const wrong = values.find(({ type }) => type !== "string" && type !== "null");
    if (wrong) problems.push({ line: lineOf(wrong), message: `"${key}" must hold text.` });
    return values.filter(({ type, value }) => type === "string" && value !== "");
  };
  const words = (key: string): string | undefined => findNodeAtLocation(node, [key])?.value?.toString() || undefined;
  const patterns = (nodes: Node[], compile = regexPattern): Pattern[] => {
    const found = nodes.map((own) => compile(own.value, lineOf(own)));
    problems.push(...found.flatMap((own) => (isPattern(own) ? [] : own)));
    return found.filter(isPattern);
  };
  const globs = texts("files");
  const isSkip = ({ value }: Node): boolean => value.startsWith("!");
  // A rule about a whole file is broken by the line that brings in its context.
  const isOfFile = words("scope") === "file" && words("pattern") === undefined;
  const [pattern, another] = patterns(texts(isOfFile ? "file_context" : "pattern"));
  for (const method of texts("in_methods").slice(0, 1))
    problems.push({ line: lineOf(method), message: 'Reins cannot tell which method a line is in ("in_methods").' });
  const line = lineOf(findNodeAtLocation(node, ["id"]) ?? node);
  const rule = {
    id: words("id") ?? words("rule") ?? pattern?.source ?? `at line ${line}`,
    line,
    name: words("rule"),
    files: patterns(
      globs.filter((glob) => !isSkip(glob)),
      globPattern,
    ),
    skippedFiles: patterns(globs.filter(isSkip), (glob, at) => globPattern(glob.slice(1), at)),
    pathContains: texts("path_contains").map(({ value }) => withSlashes(value)),
    fileContext: patterns(texts("file_context")),
    fileContextAbsent: patterns(texts("file_context_absent")),
    excludes: patterns(texts("exclude_patterns")),
    confirms: patterns(texts("confirm_patterns")),
    template: words("violation_tpl"),
    fix: words("fix"),
    ref: words("ref"),
  };
  if (problems.length === 0 && pattern && !another) return { ...rule, pattern };
  if (problems.length === 0) problems.push({ line, message: 'It must have one "pattern".' });
  return problems.map((own) => ({ ...own, message: `The rule ${preview(rule.id)} is off. ${own.message}` }));
}

/** A key of the project's own does no harm. One that was meant as ours leaves the rule wider than its writer thinks. */
function misspeltKeys({ children = [] }: Node, lineOf: LineOf): Problem[] {
  const bare = (key: string): string => key.toLowerCase().replace(/[_-]/g, "");
  // The same letters in any order, so that two swapped ones are seen.
  const letters = (key: string): string => [...bare(key)].sort().join("");
  const isAlike = (own: string, key: string): boolean =>
    letters(own) === letters(key) || bare(own).replace(/s$/, "") === bare(key).replace(/s$/, "");
  return children.flatMap((property) => {
    const key = String(property.children?.[0]?.value);
    const meant = key.startsWith("_") || KEYS.includes(key) ? undefined : KEYS.find((own) => isAlike(own, key));
    return meant ? { line: lineOf(property), message: `The key "${key}" is ignored. Write "${meant}".` } : [];
  });
}

/** JSON has no comments, so people write them as texts, or as objects whose keys start with `_`. */
function isComment({ type, children = [] }: Node): boolean {
  return type !== "object" || children.every((property) => /^(_|\/\/|\$?comment$)/.test(property.children?.[0]?.value));
}

/** A rule with a problem is left out. */
export function readLintRules(source: string): Parsed<LintRule> {
  const root = readJson(source);
  if (!root) return { entries: [], problems: [] };
  if ("message" in root) return { entries: [], problems: [root] };
  const rules = root.type === "array" ? root : findNodeAtLocation(root, ["rules"]);
  if (rules?.type !== "array") return { entries: [], problems: [{ line: 1, message: 'It has no list of "rules".' }] };
  const lineOf = lineFinder(source);
  const nodes = (rules.children ?? []).filter((node) => !isComment(node));
  const read = nodes.map((node) => readRule(node, lineOf));
  return {
    entries: read.flatMap((rule) => (Array.isArray(rule) ? [] : rule)),
    problems: [
      ...read.flatMap((rule) => (Array.isArray(rule) ? rule : [])),
      ...nodes.flatMap((node) => misspeltKeys(node, lineOf)),
    ],
  };
}
