// After other calls, something may have changed. Straight after the same call, nothing has.

import type { Alert } from "../../../model/alerts";
import type { Detector } from "../../../model/interfaces/detector";
import { splitWhere } from "../../../util/collections";
import { callEvidence, callName, distinctCalls, loopAlert } from "./report";
import { type Segment, type SegmentCall, segmentsOf } from "./segments";
import { seriesIn } from "./series";

const SHOWN_CALLS = 4;

/** The first step of each run in which a call, or a pair of calls, is made again at once with the same result. */
function repeatsIn(steps: SegmentCall[]): SegmentCall[] {
  const isRepeat = (position: number, distance: number): boolean => {
    const [step, earlier] = [steps[position], steps[position - distance]];
    if (!step?.exchange || step.polls || step.passed || step.edited || (step.result?.blank && !step.failed))
      return false;
    return step.exchange === earlier?.exchange && step.index > earlier.index;
  };
  const repeats = steps.flatMap((step, position) =>
    isRepeat(position, 1) || (isRepeat(position, 2) && isRepeat(position - 1, 2)) ? { step, position } : [],
  );
  return splitWhere(repeats, (previous, next) => next.position > previous.position + 1).flatMap(
    ([first]) => first?.step ?? [],
  );
}

function mostlyLearned(previous: SegmentCall, next: SegmentCall): boolean {
  return 2 * (next.news - previous.news) > next.index - previous.index;
}

/** For each round by which two in three of the last few got nowhere, the steps of those few. */
function stallsIn({ steps }: Segment, wasted: number): SegmentCall[][] {
  const rounds = splitWhere(steps, (previous, next) => previous.index !== next.index);
  const isWasted = rounds.map(
    (own, position) => own.at(-1)?.moves === rounds[position - 1]?.at(-1)?.moves && !own.some(({ passed }) => passed),
  );
  const span = Math.ceil(1.5 * wasted);
  return rounds.flatMap((_, position) => {
    const from = Math.max(0, position + 1 - span);
    const recent = isWasted.slice(from, position + 1);
    const isStalled = recent.at(-1) && recent.filter(Boolean).length >= wasted;
    return isStalled ? [rounds.slice(from + recent.indexOf(true), position + 1).flat()] : [];
  });
}

const ADVICE = "Interrupt it: it is not taking in its results. Ask what it has found, and give it the next step.";

export const stutter: Detector<"times" | "wasted"> = {
  family: "loop",
  kind: "stutter",
  title: "Calls made twice over",
  description: "A call is made again at once with the same result, time after time or amid work that gets nowhere.",
  thresholds: {
    times: { standard: 3, meaning: "Such repeats, where most rounds between them brought nothing new." },
    wasted: { standard: 8, meaning: "Rounds that get nowhere around one such repeat, if they are two in three." },
  },
  detect: (activity, { times, wasted }) =>
    segmentsOf(activity).flatMap((segment) => {
      const repeats = repeatsIn(segment.steps);
      if (repeats.length === 0) return [];
      const evidenceOf = (steps: SegmentCall[]): Alert["evidence"] =>
        distinctCalls(steps)
          .slice(0, SHOWN_CALLS)
          .map((step) => callEvidence(activity, step, "Repeated"));
      const often = seriesIn(repeats, { inARow: times, gap: 25, progressed: mostlyLearned }).map((series) =>
        loopAlert(segment, series, {
          message: `On ${series.members.length} occasions the agent made a call again at once and got the same result, as with ${callName(activity, series.raisedAt)}.`,
          advice: ADVICE,
          evidence: evidenceOf(series.members),
        }),
      );
      const isRepeat = new Set(repeats);
      const stalls = stallsIn(segment, wasted).filter((stall) => stall.some((step) => isRepeat.has(step)));
      const apart = (previous: SegmentCall[], next: SegmentCall[]): boolean =>
        (next[0]?.index ?? 0) > (previous.at(-1)?.index ?? 0);
      const stalled = splitWhere(stalls, apart).flatMap((overlapping) => {
        const members = [...new Set(overlapping.flat())];
        const repeated = members.filter((step) => isRepeat.has(step));
        const raisedAt = overlapping[0]?.at(-1);
        if (!raisedAt) return [];
        return loopAlert(
          segment,
          { members, raisedAt },
          {
            message: `Most of ${members.length} calls in a row brought nothing new, and ${callName(activity, repeated[0] ?? raisedAt)} was made again at once with the same result.`,
            advice: ADVICE,
            evidence: evidenceOf(repeated),
          },
        );
      });
      return [...often, ...stalled];
    }),
};
