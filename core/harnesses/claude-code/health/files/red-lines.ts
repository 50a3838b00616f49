// The prohibitions in a harness's text, as the permission rules that would enforce them.

import type { HarnessFile } from "../../../../model/evidence";
import type { Subject } from "../../../../model/interfaces/check";
import type { RuleCheck } from "../../../../model/rules";
import { bansInFile } from "../../../../rules/derive/bans";
import { globsOf } from "../../common/instruction-files";
import { holdsEverywhere } from "./areas";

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

function linesOf(files: HarnessFile[], subject: Subject, isAsked: boolean): RedLine[] {
  return files.flatMap((file) =>
    bansInFile(file, file.role === "rule" ? globsOf(file.text) : []).flatMap(
      ({ line, text, passage, bans, isUnlessAsked }) => {
        const general = bans.filter((ban) => holdsEverywhere(ban, passage, file, subject));
        const rules = [...new Set(general.flatMap(permissionRulesOf))];
        return isUnlessAsked === isAsked && rules.length > 0 ? { path: file.path, line, text, rules } : [];
      },
    ),
  );
}

/** What is forbidden "unless asked", which an ask rule would enforce. */
export function askedLinesOf(files: HarnessFile[], subject: Subject): RedLine[] {
  return linesOf(files, subject, true);
}

export function redLinesOf(files: HarnessFile[], subject: Subject): RedLine[] {
  return linesOf(files, subject, false);
}
