// Where Claude Code projects keep what they have learned.

import { getNodeValue } from "jsonc-parser";
import type { Behavior } from "../../../model/health";
import type { Denials, Forbidden, InstructionFiles, LessonHome } from "../../../model/interfaces/lesson-home";
import { appendJson, removeJson } from "../../../util/file-edits";
import { list, object } from "../../../util/json";
import { jsonTree } from "../../../util/json-file";
import { folderOf } from "../../../util/recorded-paths";
import { importsOf } from "../common/imports";
import { denying, evaluate } from "../permissions";
import { REMINDER_HOOKS, SETTINGS } from "./reminder-hook";
import { RULE_HOOK } from "./rule-hook";

const RULE = /^[\w-]+(?:\(.+\))?$/;
/** These mean something in a rule, or are expanded by the shell, so a text with one of them is not put in a rule. */
const NOT_LITERAL = /[*()\\$`<>\p{C}]/u;
const NOT_LITERAL_PATH = /[*()\\?[\]{}!#\p{C}]/u;

function ruleFor(action: Forbidden): string[] {
  if (action.kind === "tool") return /^[\w-]+$/.test(action.tool) ? [action.tool] : [];
  if (action.kind === "shell") {
    const rest = !action.isStart ? "" : action.command.endsWith("/") ? "*" : " *";
    return NOT_LITERAL.test(action.command) ? [] : [`${action.tool}(${action.command}${rest})`];
  }
  const literal = action.isGlob ? action.path.replaceAll("*", "") : action.path;
  // Edit rules cover every tool that writes, and one slash stands for the project's folder.
  return NOT_LITERAL_PATH.test(literal) ? [] : [`${action.kind === "read" ? "Read" : "Edit"}(/${action.path})`];
}

function rulesIn(pattern: string): string[] {
  const rules = pattern.split(/(?<=\))[,\n]/).map((rule) => rule.trim());
  const wrong = rules.find((rule) => !RULE.test(rule));
  if (wrong !== undefined) throw new Error(`"${wrong}" is not a permission rule, such as Bash(git push *).`);
  return [...new Set(rules)];
}

function listed(settings: string, behavior: Behavior): unknown[] {
  const root = jsonTree(settings);
  return list(object(object(root && getNodeValue(root)).permissions)[behavior]);
}

function add(settings: string, pattern: string, behavior: Behavior = "deny"): string {
  const present = listed(settings, behavior);
  return rulesIn(pattern)
    .filter((rule) => !present.includes(rule))
    .reduce((text, rule) => appendJson(text, ["permissions", behavior], rule), settings);
}

function remove(settings: string, pattern: string, behavior: Behavior): string {
  const unwanted = new Set<unknown>(rulesIn(pattern));
  return listed(settings, behavior).reduceRight<string>(
    (text, rule, index) => (unwanted.has(rule) ? removeJson(text, ["permissions", behavior, index]) : text),
    settings,
  );
}

function matcher(pattern: string, project: string): ReturnType<Denials["matcher"]> {
  const permissions = denying(rulesIn(pattern));
  return (tool, input) => evaluate(tool, input(), permissions, { project }).verdict === "deny";
}

const DENIALS: Denials = {
  file: SETTINGS,
  spell: (actions) => [...new Set(actions.flatMap(ruleFor))].join(", "),
  add,
  remove,
  matcher,
};

const INSTRUCTIONS: InstructionFiles = {
  // A new CLAUDE.md would keep an AGENTS.md from being loaded.
  names: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
  imports: (text) => ({
    targets: importsOf(text).flatMap(({ target, fault }) => (fault ? [] : target)),
    isPointer: text.split("\n").every((line) => /^(@\S+|#.*)?$/.test(line.trim())),
  }),
};

const NEW_LINT_RULES = ".claude/skills/project-lint/rules.json";
const NEW_PITFALLS = ".claude/pitfalls.md";

export const MEMORY_INDEX_LINES = 200;

const MAX_NAME = 200;

/** From the client's own folder. A long name is cut, and gets a hash of the whole path. */
export function memoryFolder(project: string): string {
  const path = project.normalize();
  const name = path.replace(/[^a-zA-Z0-9]/g, "-");
  const hash = path.split("").reduce((total, unit) => (Math.imul(total, 31) + unit.charCodeAt(0)) | 0, 0);
  return `projects/${name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}-${Math.abs(hash).toString(36)}` : name}/memory`;
}

export const LESSON_HOME: LessonHome = {
  newLintRules: NEW_LINT_RULES,
  newPitfalls: NEW_PITFALLS,
  folders: [".", folderOf(NEW_PITFALLS), folderOf(NEW_LINT_RULES), "docs"],
  instructions: INSTRUCTIONS,
  denials: DENIALS,
  hooks: REMINDER_HOOKS,
  ruleHook: RULE_HOOK,
  memory: { file: "MEMORY.md", maxLines: MEMORY_INDEX_LINES },
};
