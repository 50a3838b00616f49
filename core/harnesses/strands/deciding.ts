// An intervention leaves no span. All that shows it is the text that the model gets instead of a result.

import type { CallRecord, Verdict } from "../../model/interfaces/harness";
import { type Decision, UNKNOWN_DECISION } from "../../model/vocabulary";
import { preview } from "../../util/text";

/** How an error is marked in OpenAI's protocols, which have no field for it. */
export const ERROR_MARK = "[ERROR] ";

const REFUSALS: [start: RegExp, decision: Omit<Decision, "certainty">][] = [
  [
    /^(DENIED|GUIDANCE): /,
    {
      by: "rule",
      mechanism: "intervention",
      doubt: "Strands does not say which handler it was, or if it asked a model.",
    },
  ],
  [
    /^CONFIRMATION_FAILED: /,
    { by: "human", mechanism: "permission_prompt", doubt: "The program may have answered for the user." },
  ],
  [/^Tool cancelled by hook$/, { by: "rule", mechanism: "hook" }],
];

export function decideCall({ hasResult, errorHead, signals }: CallRecord): Verdict {
  const said = signals.executed ? "" : errorHead.replace(ERROR_MARK, "");
  const refusal = REFUSALS.find(([start]) => start.test(said))?.[1];
  if (refusal) return { outcome: "denied", decision: { ...refusal, certainty: "inferred", detail: preview(said) } };
  if (/^Tool '.*' not found in registry/.test(errorHead.replace(ERROR_MARK, "")))
    return { outcome: "invalid", decision: { by: "rule", mechanism: "input_validation", certainty: "inferred" } };
  if (said === "Tool execution cancelled") return { outcome: "never_ran", decision: UNKNOWN_DECISION };
  return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
}
