import type { Detector } from "../../../model/interfaces/detector";
import { groupBy, splitWhere } from "../../../util/collections";
import { plural } from "../../../util/format";
import { callEvidence, callName, fileName, loopAlert, resultEvidence, stepsDuring } from "./report";
import { type Segment, type SegmentCall, stretchesOf } from "./segments";
import { learnedBetween, seriesIn } from "./series";

/** The runs of one call that failed alike, with no success between. Where its output is unknown, none are alike. */
function likeFailures(steps: SegmentCall[]): SegmentCall[][] {
  const byCall = groupBy(steps, ({ input, polls, denied }) => (polls || denied ? undefined : input.digest));
  return [...byCall.values()]
    .flatMap((runs) => splitWhere(runs, (previous) => !previous.failed))
    .flatMap((runs) => [...groupBy(runs, (step) => (isFailure(step) ? step.exchange : undefined)).values()]);
}

/** A search that finds nothing also exits with an error, and is often run to confirm just that. */
function isFailure({ failed, result, input }: SegmentCall): boolean {
  return failed && (!result?.blank || input.checks === true);
}

/** Adding one new file after another, past an old error, is batch work and not an attempt at that error. */
function progressIn(segment: Segment): (previous: SegmentCall, next: SegmentCall) => boolean {
  return (previous, next) => {
    const edits = stepsDuring(segment, { members: [previous, next], raisedAt: next }).filter(({ edited }) => edited);
    return learnedBetween(previous, next) || (edits.length > 0 && edits.every(({ isNewFile }) => isNewFile));
  };
}

export const sameFailure: Detector<"failures" | "whileInvestigating"> = {
  family: "loop",
  kind: "same-failure",
  title: "Edits, then the same failure",
  description: "A call keeps failing in the same way, whatever the agent changes between the tries.",
  thresholds: {
    failures: { standard: 4, meaning: "Like failures of one call, with nothing new learned between them." },
    whileInvestigating: {
      standard: 7,
      meaning: "Like failures of one call, even though the agent learns other things.",
    },
  },
  detect: (activity, { failures, whileInvestigating }) =>
    stretchesOf(activity).flatMap((segment) =>
      likeFailures(segment.steps)
        .flatMap((alike) =>
          seriesIn(alike, { inARow: failures, inAll: whileInvestigating, progressed: progressIn(segment) }),
        )
        .map((series) => {
          const { members, raisedAt: step } = series;
          const edits = stepsDuring(segment, series).filter(({ edited }) => edited);
          const files = [...new Set(edits.map(({ subject }) => fileName(activity, subject)))];
          const where = files.length === 1 ? files[0] : plural(files.length, "file");
          const despite = edits.length > 0 ? `, despite ${plural(edits.length, "edit")} to ${where}` : "";
          return loopAlert(segment, series, {
            message: `${callName(activity, step)} failed in the same way ${members.length} times${despite}.`,
            advice:
              "Interrupt it: its changes do not reach the cause. Have it explain the failure before it changes anything more, or point it to the right place.",
            evidence: [callEvidence(activity, step), resultEvidence(activity, step, "Failure each time")],
          });
        }),
    ),
};
