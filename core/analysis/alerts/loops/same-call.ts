import type { Detector } from "../../../model/interfaces/detector";
import { splitWhere } from "../../../util/collections";
import { callEvidence, callName, loopAlert, resultEvidence } from "./report";
import { stretchesOf } from "./segments";
import { seriesIn } from "./series";

export const sameCall: Detector<"times"> = {
  family: "loop",
  kind: "same-call",
  title: "Same call, same result",
  description: "One call is made again and again with the same result, and is neither polling nor a check that passes.",
  thresholds: { times: { standard: 3, meaning: "Rounds in a row that make the call, with no other call between." } },
  detect: (activity, { times }) =>
    stretchesOf(activity).flatMap((segment) =>
      splitWhere(segment.steps, (previous, next) => previous.exchange !== next.exchange)
        .map((run) => run.filter(({ exchange, polls, passed }) => exchange && !polls && !passed))
        // A command that succeeds in silence, such as a key press, may do something each time.
        .flatMap((run) =>
          seriesIn(run, {
            inARow: run[0]?.result?.blank && !run[0].failed && run[0].input.kind === "shell" ? 2 * times : times,
          }),
        )
        .map((series) => {
          const { members, raisedAt: step } = series;
          const got = step.denied
            ? "was denied each time"
            : `got the same ${step.failed ? "error" : "result"} each time`;
          return loopAlert(segment, series, {
            message: `The agent ran ${callName(activity, step)} ${members.length} times in a row and ${got}.`,
            advice: step.failed
              ? "Interrupt it: trying again will not help. Remove the cause of the error, or tell it another way."
              : "Interrupt it and ask what it is looking for: it already has this result.",
            evidence: [callEvidence(activity, step), resultEvidence(activity, step, "Result each time")],
          });
        }),
    ),
};
