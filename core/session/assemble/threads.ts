// Subagents, and the call that started each.

import { UNKNOWN_DECISION } from "../../model/decisions";
import { type FactOf, factsOf } from "../../model/facts";
import { WARM_UP } from "../../model/rounds";
import { MAIN_THREAD, type Thread } from "../../model/session";
import { firstOf, groupBy } from "../../util/collections";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import { said } from "./requests";

/** In the order of their first rounds. */
export function subagentThreads(facts: Placed[], drafts: Draft[]): Thread[] {
  const described = groupBy(factsOf(facts, "thread"), (fact) => fact.thread);
  const reportedParents = new Map(
    factsOf(facts, "gate")
      .reverse()
      .map((gate) => [gate.signals.agent, gate.call]),
  );
  const ids = new Set(drafts.flatMap(({ round }) => (round.purpose === WARM_UP ? [] : round.thread)));
  ids.delete(MAIN_THREAD);
  const threads = [...ids].map((id): Thread => {
    const own = described.get(id) ?? [];
    return {
      id,
      agent: firstOf(own, (fact) => fact.agent),
      description: firstOf(own, (fact) => fact.description),
      role: firstOf(own, (fact) => fact.role),
      phase: firstOf(own, (fact) => fact.phase),
      parentCall: firstOf(own, (fact) => fact.parentCall) ?? reportedParents.get(id),
      start: UNKNOWN_DECISION,
    };
  });

  // The rest are known by the prompt that they were handed.
  const calls = groupBy<string | undefined, FactOf<"call">>(factsOf(facts, "call"), ({ call }) => call);
  const taken = new Set(threads.map((thread) => thread.parentCall));
  const delegations = groupBy(factsOf(facts, "call"), (fact) => fact.delegates);
  for (const thread of threads) {
    const opening = drafts.find(({ round }) => round.thread === thread.id)?.request;
    const prompt =
      firstOf(described.get(thread.id) ?? [], (fact) => fact.promptDigest) ??
      (opening && said(opening, "opens")?.digest);
    thread.parentCall ??= delegations.get(prompt ?? "")?.find(({ call }) => !taken.has(call))?.call;
    taken.add(thread.parentCall);
    const parent = calls.get(thread.parentCall) ?? [];
    const start = firstOf(described.get(thread.id) ?? [], (fact) => fact.start);
    if (!start) thread.description = parent[0]?.target || thread.description;
    thread.agent ??= firstOf(parent, (fact) => fact.delegatesTo);
    if (start) thread.start = start;
    else if (thread.parentCall) thread.start = { by: "model", mechanism: "tool_call", certainty: "reported" };
    else if (described.get(thread.id)?.some((fact) => fact.purpose))
      thread.start = { by: "rule", mechanism: "client", certainty: "inferred" };
  }
  return threads;
}
