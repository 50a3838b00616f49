// Only a transcript says that a timer started a turn. Elsewhere it shows in the prompt being one that the model scheduled.

import type { Prompt } from "../../../model/claims";
import { type Fact, factsOf, timeOf } from "../../../model/facts";
import { groupBy } from "../../../util/collections";
import { SCHEDULING_TOOLS } from "../common/names";

export function relateTimers(facts: Fact[]): Fact[] {
  const calls = factsOf(facts, "call").filter(({ tool, target }) => target && SCHEDULING_TOOLS.includes(tool));
  if (calls.length === 0) return facts;
  const byPrompt = groupBy(calls, ({ target }) => target);
  const wasScheduled = (fact: Fact, { preview }: Prompt): boolean =>
    byPrompt.get(preview)?.some((call) => call.channel === fact.channel && timeOf(call) < timeOf(fact)) ?? false;
  return facts.flatMap((fact): Fact | Fact[] => {
    if (fact.type === "request" && fact.opens && wasScheduled(fact, fact.opens))
      return { ...fact, opens: { ...fact.opens, origin: "timer" } };
    if (fact.type !== "prompt" || fact.signals?.originReported || !wasScheduled(fact, fact.prompt)) return fact;
    return fact.midTurn ? [] : { ...fact, prompt: { ...fact.prompt, origin: "timer" } };
  });
}
