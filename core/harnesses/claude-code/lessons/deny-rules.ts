// Deny rules as Claude Code spells them, and their place in its settings.

import { getNodeValue } from "jsonc-parser";
import type { Denials, Forbidden } from "../../../model/interfaces/lesson-home";
import { appendJson } from "../../../util/file-edits";
import { list, object } from "../../../util/json";
import { jsonTree } from "../../../util/json-file";
import { denying, evaluate } from "../permissions";

const FILE = ".claude/settings.json";
const RULE = /^[\w-]+(?:\(.+\))?$/;
/** These mean something in a rule, or are expanded by the shell, so a text with one of them is not put in a rule. */
const NOT_LITERAL = /[*()\\$`<>\p{C}]/u;
const NOT_LITERAL_PATH = /[*()\\?[\]{}!#\p{C}]/u;

function ruleFor(action: Forbidden): string[] {
  if (action.kind === "shell") return NOT_LITERAL.test(action.command) ? [] : [`${action.tool}(${action.command})`];
  // Edit rules cover every tool that writes, and one slash stands for the project's folder.
  return NOT_LITERAL_PATH.test(action.path) ? [] : [`${action.kind === "read" ? "Read" : "Edit"}(/${action.path})`];
}

function rulesIn(pattern: string): string[] {
  const rules = pattern.split(/(?<=\))[,\n]/).map((rule) => rule.trim());
  const wrong = rules.find((rule) => !RULE.test(rule));
  if (wrong !== undefined) throw new Error(`"${wrong}" is not a permission rule, such as Bash(git push *).`);
  return [...new Set(rules)];
}

function add(settings: string, pattern: string): string {
  const root = jsonTree(settings);
  const present = list(object(object(root && getNodeValue(root)).permissions).deny);
  return rulesIn(pattern)
    .filter((rule) => !present.includes(rule))
    .reduce((text, rule) => appendJson(text, ["permissions", "deny"], rule), settings);
}

function matcher(pattern: string, project: string): ReturnType<Denials["matcher"]> {
  const permissions = denying(rulesIn(pattern));
  return (tool, input) => evaluate(tool, input(), permissions, { project }).verdict === "deny";
}

export const DENIALS: Denials = {
  file: FILE,
  spell: (actions) => [...new Set(actions.flatMap(ruleFor))].join(", "),
  add,
  matcher,
};
