// A workflow's agents are started by its script, and name no call. They name its run, and so does the call's result.

import { decided } from "../../../model/decisions";
import { type Fact, factsOf, timeOf } from "../../../model/facts";
import { MAIN_THREAD } from "../../../model/session";
import { firstOf, groupBy, uniqueBy } from "../../../util/collections";

export function relateWorkflows(facts: Fact[]): Fact[] {
  const calls = factsOf(facts, "call").filter(({ tool }) => tool === "Workflow");
  if (calls.length === 0) return facts;
  const runs = groupBy(factsOf(facts, "gate"), ({ call, signals }) => (call ? signals.run : undefined));
  const described = groupBy(factsOf(facts, "thread"), ({ thread }) => (thread === MAIN_THREAD ? undefined : thread));
  const links = [...described.values()].flatMap((own): Fact[] => {
    const first = own.find(({ at }) => at !== undefined) ?? own[0];
    if (!first || !own.some(({ role, run }) => role === "workflow" || run)) return [];
    const isBefore = (fact: Fact): boolean => fact.channel === first.channel && timeOf(fact) <= timeOf(first);
    // A run that is resumed keeps its id.
    const named = runs.get(firstOf(own, ({ run }) => run) ?? "");
    const reported = (named?.findLast(isBefore) ?? named?.[0])?.call;
    const [only, other] = uniqueBy(
      calls.filter((call) => isBefore(call) && (call.promptId ?? first.promptId) === first.promptId),
      ({ call }) => call,
    );
    const parentCall = reported ?? (other ? undefined : only?.call);
    const start = decided("rule", "workflow", reported ? "reported" : "inferred");
    return [{ ...first, key: `${first.key}:workflow`, role: "workflow", parentCall, start }];
  });
  return [...facts, ...links];
}
