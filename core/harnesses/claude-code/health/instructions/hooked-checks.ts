// The hook of enforced rules is the same program in every project, so only the data beside it tells what it stops.

import type { Subject } from "../../../../model/interfaces/check";
import type { RuleCheck } from "../../../../model/rules";
import { attempt } from "../../../../util/attempt";
import { RULE_HOOK } from "../../lessons/rule-hook";
import { hooksOf } from "../mechanisms/hooks";

export const isRuleHook = ({ scripts }: { scripts: { path: string }[] }): boolean =>
  scripts.some(({ path }) => path.endsWith(RULE_HOOK.script));

export function hookedChecks(subject: Subject): RuleCheck[] {
  const data = subject.tree.read(`${subject.project}/${RULE_HOOK.data}`)?.replace(/^\ufeff/, "");
  if (!data || !hooksOf(subject).some(isRuleHook)) return [];
  return attempt(() => JSON.parse(data).rules.flatMap(({ checks }: { checks: RuleCheck[] }) => checks)) ?? [];
}
