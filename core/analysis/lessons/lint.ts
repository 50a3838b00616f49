// Applies a lint rule to what one call added to a file.

import type { RuleEvent } from "../../model/rules";
import { step } from "../../rules/evaluator";
import { NO_TOOLING } from "../../rules/evaluator/commands";
import type { CompiledCheck } from "../../rules/evaluator/patterns";
import { withSlashes } from "../../util/recorded-paths";
import type { Change } from "./changes";
import type { LintRule } from "./lint-rules";
import { matches } from "./patterns";

/** `path` is within `project`. */
export interface Place {
  project: string;
  path: string;
}

/** The lines or the path by which one event breaks a check. Only for use within `findInTime`. */
export function offences(check: CompiledCheck, event: RuleEvent, project = ""): string[] {
  return step(check, {}, event, { ...NO_TOOLING, project: withSlashes(project), matches }).verdict?.about ?? [];
}

/** The added lines that break the rule. */
export function violations(rule: LintRule, { project, path }: Place, change: Change): string[] {
  return offences({ ...rule, kind: "added-lines" }, { on: "edit", path, change }, project);
}

/** Fills in `violation_tpl` as Python's `format` would. A field that Reins does not know stays as it is. */
export function violationText({ template = "{line}" }: LintRule, path: string, line: string): string {
  const values: Record<string, string> = { "{{": "{", "}}": "}", "{line}": line, "{file}": path, "{path}": path };
  const text = template.replace(/\{\{|\}\}|\{\w+\}/g, (field) => values[field] ?? field);
  return template.includes("{line}") ? text : `${text}: ${line}`;
}
