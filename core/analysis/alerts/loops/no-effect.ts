// A script that shows a fault need not fail. That its output never changes is then the only sign.

import type { Detector } from "../../../model/interfaces/detector";
import { groupBy } from "../../../util/collections";
import { callEvidence, callName, fileName, loopAlert, resultEvidence, stepsDuring } from "./report";
import { type SegmentCall, stretchesOf } from "./segments";
import { learnedBetween, seriesIn } from "./series";

/** A shorter output is taken for a formatter's or a generator's word that it is done. */
const MIN_LINES = 4;

function showsSomething({ input, result, failed, passed, polls }: SegmentCall): boolean {
  const isRun = input.kind === "shell" && !input.showsEdits && !input.edits && !input.checks;
  return isRun && !failed && !passed && !polls && (result?.lines ?? 0) >= MIN_LINES;
}

export const noEffect: Detector<"times"> = {
  family: "loop",
  kind: "no-effect",
  title: "Edits without effect",
  description: "The agent edits one file and runs one command, over and over, and the output never changes.",
  thresholds: { times: { standard: 8, meaning: "Like outputs after edits, with nothing new learned between them." } },
  detect: (activity, { times }) =>
    stretchesOf(activity).flatMap((segment) => {
      const editedBetween = (previous: SegmentCall, next: SegmentCall): string[] => [
        ...new Set(
          stepsDuring(segment, { members: [previous, next], raisedAt: next }).flatMap(({ edited, subject }) =>
            edited ? subject : [],
          ),
        ),
      ];
      const progressed = (previous: SegmentCall, next: SegmentCall): boolean =>
        learnedBetween(previous, next) || editedBetween(previous, next).length !== 1;
      return [...groupBy(segment.steps, (step) => (showsSomething(step) ? step.exchange : undefined)).values()]
        .flatMap((alike) => seriesIn(alike, { inARow: times, progressed }))
        .flatMap((series) => {
          const { members, raisedAt: step } = series;
          const [file, other] = editedBetween(members[0] ?? step, step);
          if (file === undefined || other !== undefined) return [];
          return loopAlert(segment, series, {
            message: `${callName(activity, step)} printed the same ${members.length} times, whatever was changed in ${fileName(activity, file)}.`,
            advice: "Interrupt it, and have it check that the command runs the code that it edits.",
            evidence: [callEvidence(activity, step), resultEvidence(activity, step, "Output each time")],
          });
        });
    }),
};
