// What in a replay is worth a reader's attention.

import type { ToolCall } from "./calls";
import { brokenDenial } from "./calls";
import { isPlainEnd } from "./decisions";
import { hookWentWrong } from "./hook-runs";
import type { Mark, Round } from "./rounds";
import type { Turn } from "./session";

/** Nobody was asked and nothing stood in the way. */
export function isRoutine({ outcome, decision }: ToolCall): boolean {
  if (decision.by === "unknown") return true;
  return outcome === "ran" && decision.by === "rule" && decision.mechanism !== "hook" && decision.mechanism !== "mod";
}

/** Worth a reader's attention. */
export function isNotable(round: Round): boolean {
  return (
    round.state === "failed" ||
    round.kind === "compaction" ||
    round.retries.length > 0 ||
    round.breaches?.some(({ isRepeat }) => !isRepeat) ||
    round.toolCalls.some(
      (call) =>
        call.failed ||
        call.check === "failed" ||
        call.decision.said ||
        brokenDenial(call) ||
        (call.outcome !== "ran" && call.outcome !== "pending"),
    ) ||
    round.hooks.some(hookWentWrong) ||
    round.marks.some(isNotableMark) ||
    (round.end !== undefined && (round.end.overruledBy !== undefined || !isPlainEnd(round.end)))
  );
}

export function isNotableMark({ kind }: Mark): boolean {
  return kind === "compaction" || kind === "steer";
}

/** For its prompt, or for what came before its first round. */
export function isNotableTurn({ end, rewound, corrects, marks, hooks }: Turn): boolean {
  return Boolean(
    (end && !isPlainEnd(end)) || rewound || corrects || marks.some(isNotableMark) || hooks.some(hookWentWrong),
  );
}
