// The log names no call for a hook's run or an approval's outcome. Calls are started, and their results committed, in
// the order in which the model wrote them, so the place of such an event tells its call.

import type { Signals } from "../../model/claims";
import type { Decision } from "../../model/decisions";
import type { Fact, FactOf } from "../../model/facts";
import { type LoggedEvent, madeFrom } from "../../protocols/generic/logged-events";
import { text } from "../../util/json";

export class Gates {
  /** The calls that have no result yet, each with the script that made it. */
  private readonly open = new Map<string, string | undefined>();
  private readonly asks = new Map<string | undefined, { call?: string; at?: number }>();

  place({ head, hints, facts }: LoggedEvent, { mode, policy }: Signals): Fact[] {
    const call = text(hints.call);
    if (hints.event === "step/start") this.open.clear();
    if (!call) return facts.flatMap((fact) => this.placeFact(fact, hints));
    this.open.set(call, facts.find((fact) => fact.type === "call")?.parent);
    return [...facts, madeFrom(head, { type: "gate", call, signals: { isLogged: true, mode, policy } })];
  }

  private latest(): string | undefined {
    return [...this.open.keys()].at(-1);
  }

  private placeFact(fact: Fact, hints: Signals): Fact[] {
    if (fact.type === "result") this.open.delete(fact.call);
    if (fact.type === "hook") return this.placeHook(fact, text(hints.said));
    if (fact.type !== "gate" || !fact.alias) return [fact];
    const ask = this.asks.get(fact.alias) ?? { call: fact.call ?? this.latest(), at: fact.at };
    this.asks.set(fact.alias, ask);
    return [{ ...fact, call: ask.call, waitedMs: fact.waits ? undefined : (fact.at ?? 0) - (ask.at ?? 0) }];
  }

  private placeHook(run: FactOf<"hook">, said: string | undefined): Fact[] {
    const blocks = run.outcome === "blocked";
    if (run.event === "Stop" && blocks) {
      const overruledBy: Decision = { by: "rule", mechanism: "hook", certainty: "reported", detail: said };
      return [run, madeFrom(run, { type: "aftermath", overruledBy })];
    }
    const scripts = new Set(this.open.values());
    const isAfter = run.followsCall;
    const earliest = [...this.open.keys()].find((id) => !scripts.has(id));
    const call = isAfter ? earliest : run.event === "PreToolUse" ? this.latest() : undefined;
    if (!call) return [run];
    const gate = madeFrom(run, { type: "gate", call, signals: { hook: isAfter ? "objected" : "deny" } });
    return [{ ...run, call }, ...(blocks ? [gate] : [])];
  }
}
