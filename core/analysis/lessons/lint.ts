// Applies a lint rule to what one call added to a file.

import { withSlashes } from "../../util/recorded-paths";
import type { Change } from "./changes";
import type { LintRule } from "./lint-rules";
import { matches, type Pattern } from "./patterns";

/** `path` is within `project`. */
export interface Place {
  project: string;
  path: string;
}

const WAIVER = /\blint-ok\s?[:：]/;
/** These quote code more often than they are code. */
const PROSE = /\.(mdx?|markdown|rst|txt)$|(^|\/)rules\.json$/i;

function isFor({ files, skippedFiles, pathContains }: LintRule, { project, path }: Place): boolean {
  const whole = `${withSlashes(project)}/${path}`;
  // A project that is kept in a folder named `tests` is not all tests.
  const held = pathContains.filter((part) => whole.includes(part, project.length + 2 - part.length));
  if (pathContains.length > 0 && held.length === 0) return false;
  if (skippedFiles.some((glob) => matches(glob, path))) return false;
  if (files.length > 0) return files.some((glob) => matches(glob, path));
  return !PROSE.test(path) || held.some((part) => PROSE.test(part) || /\bdocs?\b/.test(part));
}

function hasContext({ fileContext, fileContextAbsent }: LintRule, { file }: Change): boolean {
  const isThere = (pattern: Pattern): boolean => file.parts.some((part) => matches(pattern, part));
  if (fileContextAbsent.length > 0 && (!file.isWhole || fileContextAbsent.some(isThere))) return false;
  return fileContext.every(isThere);
}

/** The added lines that break the rule. */
export function violations(rule: LintRule, place: Place, change: Change): string[] {
  if (!isFor(rule, place)) return [];
  const { pattern, excludes, confirms } = rule;
  const lines = change.added.filter(
    (line) =>
      matches(pattern, line) &&
      !WAIVER.test(line) &&
      !excludes.some((exclude) => matches(exclude, line)) &&
      (confirms.length === 0 || confirms.some((confirm) => matches(confirm, line))),
  );
  return lines.length > 0 && hasContext(rule, change) ? lines : [];
}

/** Fills in `violation_tpl` as Python's `format` would. A field that Reins does not know stays as it is. */
export function violationText({ template = "{line}" }: LintRule, path: string, line: string): string {
  const values: Record<string, string> = { "{{": "{", "}}": "}", "{line}": line, "{file}": path, "{path}": path };
  const text = template.replace(/\{\{|\}\}|\{\w+\}/g, (field) => values[field] ?? field);
  return template.includes("{line}") ? text : `${text}: ${line}`;
}
