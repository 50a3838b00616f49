// What permission rules and the hook of enforced rules stopped in a session.

import { hookOutput, type LoadFact } from "../../model/facts";
import type { SessionEvents } from "../../model/rules";
import type { Session } from "../../model/session";
import { callDetail } from "../../session/details";
import { rulesCitedIn } from "./guard";

export function stopsIn({ rounds }: Session, load: LoadFact): SessionEvents["stops"] {
  return rounds.flatMap(({ id: round, startedAt: at, toolCalls, hooks }) => {
    const calls = toolCalls
      .filter(({ outcome }) => outcome === "denied")
      .map((call) => ({
        call: call.id,
        by: [...rulesCitedIn(callDetail(call, load).result ?? ""), ...[call.decision.rule ?? []].flat()],
      }));
    const ends = hooks.filter(({ call, outcome }) => !call && outcome === "blocked");
    const end = { by: ends.flatMap((hook) => rulesCitedIn(JSON.stringify(hookOutput(hook, load)))) };
    return [...calls, end].flatMap((stop) => (stop.by.length > 0 ? { round, at, ...stop } : []));
  });
}
