// Drafts the change that stops enforcing a rule, which may no longer be in the instructions.

import { Coverage } from "../../../core/analysis/rules";
import { guardedText } from "../../../core/analysis/rules/guard";
import { momentsOf } from "../../../core/analysis/rules/mechanisms";
import { ruleAt } from "../../../core/analysis/rules/rule-set";
import type { FileChange, MechanismChange } from "../../../core/model/enforcement";
import type { Store } from "../../../db/store/connection";
import { guardedIn, isSameRule, listHolding, mechanisms } from "../health/enforced-rules";
import { ruleSubject } from "../health/rule-subject";
import { changeTo, inFile, sealed } from "./changes";

const WHY = "The rule stays in the instructions, and Reins goes on counting its breaches.";

/** `name` is as for `draftEnforcement`. It has no changes where the rule is not enforced, and writes nothing. */
export function draftUndo(folder: string, store: Store | undefined, name: string): MechanismChange {
  const subject = ruleSubject(folder, store);
  const { project } = subject;
  const { denials, hook } = mechanisms();
  const guarded = inFile(project, hook.data, guardedIn);
  const found = ruleAt(new Coverage(subject).entries, name);
  const entry = typeof found === "string" ? undefined : found;
  const own = guarded.rules.find((rule) => (entry ? isSameRule(rule, entry) : rule.id === name));
  const rule = entry ?? own;
  if (!rule) throw new Error(String(found));

  const rules = guarded.rules.filter((other) => other !== own);
  const held = entry && inFile(project, denials.file, (settings) => listHolding(settings, entry));
  const moments = rules.flatMap(({ compiled }) => compiled.flatMap(momentsOf));
  // The settings come first, so that they never name a hook that is not there.
  const fromHook = (): FileChange[] => [
    changeTo(project, hook.file, (before) => hook.keepOnly(before, moments)),
    changeTo(project, hook.data, () => (rules.length > 0 ? guardedText({ ...guarded, rules }) : "")),
    { ...changeTo(project, hook.script, (before) => (rules.length > 0 ? before : "")), isProgram: true },
  ];
  const fromDenials = (): FileChange[] =>
    held ? [changeTo(project, denials.file, (before) => denials.remove(before, held.rules, held.behavior))] : [];
  const { id, path, line, text } = rule;
  return {
    rule: { id, path, line, text },
    by: own ? "hook" : "permission",
    asks: (own ? own.asks : held?.behavior === "ask") || undefined,
    why: entry ? WHY : "It is no longer in the instructions.",
    ...sealed(own ? fromHook() : fromDenials()),
  };
}
