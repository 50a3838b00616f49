// A session's tool calls, with what permission rules look at.

import type { ToolCall } from "../../../../model/calls";
import { type Fact, factsOf } from "../../../../model/facts";
import type { Round } from "../../../../model/rounds";
import type { Session } from "../../../../model/session";
import { extended } from "../../../../util/collections";
import type { JsonObject } from "../../../../util/json";

export interface MadeCall extends ToolCall {
  round: Round;
  /** Left out where no channel recorded it. */
  input?: JsonObject;
  cwd?: string;
}

export function callsOf({ rounds }: Session, facts: readonly Fact[]): MadeCall[] {
  const inputs = new Map(
    factsOf(facts, "call").map(({ ref, checked, quality }) => [ref.join(), quality > 0 ? checked : undefined]),
  );
  const folders = new Map(
    factsOf(facts, "gate").flatMap(({ call, signals: { cwd } }) => (typeof cwd === "string" ? [[call, cwd]] : [])),
  );
  return rounds.flatMap((round) =>
    round.toolCalls.map((call) =>
      extended(call, {
        round,
        input: inputs.get((call.refs.rewrittenInput ?? call.refs.input)?.join() ?? ""),
        cwd: folders.get(call.id),
      }),
    ),
  );
}

export function wasPrompted({ decision }: ToolCall): boolean {
  return decision.by === "human" && decision.mechanism === "permission_prompt";
}
