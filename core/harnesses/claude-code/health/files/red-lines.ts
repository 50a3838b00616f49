// The prohibitions in a harness's text, as the permission rules that would enforce them.

import type { HarnessFile } from "../../../../model/evidence";
import type { RuleCheck } from "../../../../model/rules";
import { bansInFile } from "../../../../rules/derive/bans";
import { globsOf } from "../../common/instruction-files";

export interface RedLine {
  path: string;
  line: number;
  text: string;
  /** Such as `Bash(git push --force *)`. */
  rules: string[];
}

function bashRule(pattern: string): string[] {
  // A package script's name alone does not say what runs it.
  if (/^\S+:\S+$/.test(pattern)) return [];
  if (pattern.endsWith(" $")) return [`Bash(${pattern.slice(0, -2)})`];
  if (!pattern.includes(" * ")) return [`Bash(${pattern} *)`];
  return [`Bash(${pattern}${/ -\S+$/.test(pattern) ? "*" : ""})`];
}

export function permissionRulesOf(check: RuleCheck): string[] {
  if (check.kind === "never-run") return check.commands.flatMap(bashRule);
  if (check.kind !== "never-read" && check.kind !== "never-edit") return [];
  return check.files.map((glob) => `${check.kind === "never-read" ? "Read" : "Edit"}(${glob})`);
}

function linesOf(files: HarnessFile[], isAsked: boolean): RedLine[] {
  return files.flatMap((file) =>
    bansInFile(file, file.role === "rule" ? globsOf(file.text) : []).flatMap(({ line, text, bans, isUnlessAsked }) => {
      const rules = [...new Set(bans.flatMap(permissionRulesOf))];
      return isUnlessAsked === isAsked && rules.length > 0 ? { path: file.path, line, text, rules } : [];
    }),
  );
}

/** What is forbidden "unless asked", which an ask rule would enforce. */
export function askedLinesOf(files: HarnessFile[]): RedLine[] {
  return linesOf(files, true);
}

export function redLinesOf(files: HarnessFile[]): RedLine[] {
  return linesOf(files, false);
}
