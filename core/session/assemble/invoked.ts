// The skills and commands that have been invoked so far, whose hooks and tool lists then apply.

import type { ToolCall } from "../../model/calls";
import type { Harness, Invoked } from "../../model/interfaces/harness";
import type { Turn } from "../../model/session";

/** Each name with the id of the turn that last invoked it. */
export type InvokedSoFar = [name: string, turn: string][];

/** It is told of turns and calls in their order. */
export class Invocations {
  private readonly turnOf: Map<string, string>;

  constructor(
    private readonly harness: Harness,
    earlier: InvokedSoFar = [],
  ) {
    this.turnOf = new Map(earlier);
  }

  soFar(): InvokedSoFar {
    return [...this.turnOf];
  }

  note(call: ToolCall, turn: Turn | undefined): void {
    const isInvocation = call.tool === this.harness.tools.skillTool && ["ran", "pending"].includes(call.outcome);
    if (isInvocation) this.turnOf.set(call.target.replace(/^\//, ""), turn?.id ?? "");
  }

  during(turn: Turn | undefined): Invoked[] {
    const typed = turn?.origin === "command" ? turn.prompt.match(/^\/(\S+)/)?.[1] : undefined;
    if (typed) this.turnOf.set(typed, turn?.id ?? "");
    return [...this.turnOf].map(([name, own]) => ({ name, isThisTurn: own === (turn?.id ?? "") }));
  }
}
