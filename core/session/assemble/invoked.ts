// The skills and commands that have been invoked so far, whose hooks and tool lists then apply.

import type { Harness, Invoked } from "../../model/interfaces/harness";
import type { ToolCall, Turn } from "../../model/vocabulary";

/** It is told of turns and calls in their order. */
export class Invocations {
  private readonly turnOf = new Map<string, Turn | undefined>();

  constructor(private readonly harness: Harness) {}

  note(call: ToolCall, turn: Turn | undefined): void {
    const isInvocation = call.tool === this.harness.tools.skillTool && ["ran", "pending"].includes(call.outcome);
    if (isInvocation) this.turnOf.set(call.target.replace(/^\//, ""), turn);
  }

  during(turn: Turn | undefined): Invoked[] {
    const typed = turn?.origin === "command" ? turn.prompt.match(/^\/(\S+)/)?.[1] : undefined;
    if (typed) this.turnOf.set(typed, turn);
    return [...this.turnOf].map(([name, own]) => ({ name, isThisTurn: own === turn }));
  }
}
