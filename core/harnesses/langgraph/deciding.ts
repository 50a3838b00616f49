import type { CallRecord, Verdict } from "../../model/interfaces/harness";
import { UNKNOWN_DECISION } from "../../model/vocabulary";
import { preview } from "../../util/text";

const INVALID = /^Error: (Tool ".*" not found|\S+ is not a valid tool|Received tool input did not match)/;

/** A node that answers a call without running its tool has refused it. */
export function decideCall({ hasResult, isError, errorHead, signals }: CallRecord): Verdict {
  const { executed, answeredBy, tracesTools } = signals;
  if (!executed && INVALID.test(errorHead))
    return { outcome: "invalid", decision: { by: "rule", mechanism: "input_validation", certainty: "inferred" } };
  // Where no tool has a span, the graph may well run its tools as plain functions.
  if (executed || answeredBy === undefined || !(isError || tracesTools))
    return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
  return {
    outcome: "denied",
    decision: {
      by: "rule",
      mechanism: "graph_node",
      certainty: "inferred",
      detail: `${answeredBy ? `The node ${answeredBy}` : "A node"} answered without running the tool: ${preview(errorHead)}`,
      doubt: isError && tracesTools ? undefined : "The node may have run it as a plain function, which leaves no span.",
    },
  };
}
