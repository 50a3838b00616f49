import type { Detector } from "../../../model/interfaces/detector";
import { indexAtTime, splitWhere } from "../../../util/collections";
import { callEvidence, callName, distinctCalls, loopAlert } from "./report";
import { type Segment, type SegmentCall, stretchesOf } from "./segments";
import type { Series } from "./series";

/** After this many rounds it is fair to look at something again. */
const MEMORY_ROUNDS = 30;
const SHOWN_CALLS = 5;

interface Lap {
  step: SegmentCall;
  /** How often this call has had this result, this time included. */
  count: number;
}

/** A compaction takes earlier results out of the window, so asking for them again is no repetition. */
function lapsOf({ steps, positions }: Segment): Lap[] {
  let compactions = 0;
  const eras = positions.map(({ compacted }) => (compacted ? compactions++ : compactions));
  const latest = new Map<string, Lap>();
  return steps.map((step) => {
    const key = `${eras[step.index]}:${step.exchange}`;
    const last = latest.get(key);
    const distance = step.index - (last?.step.index ?? step.index);
    const repeats = last && step.exchange && !step.polls && distance > 0 && distance <= MEMORY_ROUNDS;
    const lap = repeats ? { step, count: last.count + 1 } : { step, count: 1 };
    latest.set(key, lap);
    return lap;
  });
}

/** Going over several things a second time is a review. It takes a third time to make a cycle. */
function cycleIn(run: Lap[], repeats: number): Series<SegmentCall>[] {
  const [rounds, calls] = [new Set<number>(), new Set<string>()];
  let [counted, isThirdTime] = [0, false];
  for (const { step, count } of run) {
    if (step.passed) continue;
    rounds.add(step.index);
    calls.add(step.input.digest);
    isThirdTime ||= count > 2;
    if (++counted < repeats || !isThirdTime || rounds.size < 2 || calls.size < 2) continue;
    return [{ members: run.map((lap) => lap.step), raisedAt: step }];
  }
  return [];
}

/** The calls that were made just before, for the first time, belong to the cycle too. */
function withFirstLap({ steps }: Segment, { members, raisedAt }: Series<SegmentCall>): Series<SegmentCall> {
  const repeated = new Set(members.slice(0, members.indexOf(raisedAt) + 1).map(({ exchange }) => exchange));
  const before = indexAtTime(steps, (members[0] ?? raisedAt).index - 1, ({ index }) => index) + 1;
  const recent = steps.slice(Math.max(0, before - repeated.size), before);
  const start = recent.findLastIndex(({ exchange }) => !repeated.has(exchange)) + 1;
  return { members: [...recent.slice(start), ...members], raisedAt };
}

export const cycle: Detector<"repeats"> = {
  family: "loop",
  kind: "cycle",
  title: "Cycle of calls",
  description: "Several calls come round again, in any order, with the results that they had before.",
  thresholds: {
    repeats: { standard: 4, meaning: "Calls in a row that repeat an earlier call and result, one for the third time." },
  },
  detect: (activity, { repeats }) =>
    stretchesOf(activity).flatMap((segment) =>
      splitWhere(lapsOf(segment), (previous, next) => previous.count === 1 || next.count === 1)
        .flatMap((run) => cycleIn(run, repeats))
        .map((series) => {
          const calls = distinctCalls(series.members);
          const among = callName(activity, calls[0] ?? series.raisedAt);
          return loopAlert(segment, withFirstLap(segment, series), {
            message: `The agent is going round ${calls.length} calls, such as ${among}: ${series.members.length} in a row only repeated an earlier call and its result.`,
            advice: "Interrupt it, ask what it has found so far, and give it the next step or the fact that it lacks.",
            evidence: calls.slice(0, SHOWN_CALLS).map((step) => callEvidence(activity, step, "Repeated")),
          });
        }),
    ),
};
