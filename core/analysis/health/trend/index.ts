import type { Vitals } from "../../../model/session-use";
import { groupBy, indexAtTime, maxBy } from "../../../util/collections";
import { localDay } from "../../../util/days";
import type { EvalRun } from "../../evals/vocabulary";
import type { FoundChange } from "./changes";
import { figuresOf, type Sample, sampleOfStretch, samplesOfEvalRun } from "./figures";
import type { Change, Point, Trend } from "./vocabulary";

const MAX_CHANGES = 200;
const MAX_UNTRIED = 5;
const MAX_SINGLE_POINTS = 60;

/** The work that ran with the same changes. */
interface Cohort {
  has: boolean[];
  samples: Sample[];
}

function cohortsOf(sessions: Vitals[], changes: FoundChange[]): Cohort[] {
  const work = sessions.flatMap((vitals) =>
    vitals.stretches.map((stretch) => ({
      has: changes.map((change) => change.isIn(stretch, vitals)),
      sample: sampleOfStretch(vitals.session, stretch),
    })),
  );
  return [...groupBy(work, ({ has }) => has.map(Number).join("")).values()].map((own) => ({
    has: own[0]?.has ?? [],
    samples: own.map(({ sample }) => sample),
  }));
}

function nearest(cohorts: Cohort[], distanceOf: (cohort: Cohort) => number): Cohort[] {
  const byDistance = groupBy(cohorts, distanceOf);
  return byDistance.get(Math.min(...byDistance.keys())) ?? [];
}

/**
 * After a change is the work that had it, with as few later changes as any work had. Before it is the work that lacked
 * it and was otherwise most like that.
 */
function sidesOf(index: number, cohorts: Cohort[]): { before: Sample[]; after: Sample[]; others: number[] } {
  const largest = (own: Cohort[]): boolean[] | undefined => maxBy(own, ({ samples }) => samples.length)?.has;
  const after = nearest(
    cohorts.filter(({ has }) => has[index]),
    ({ has }) => has.slice(index).filter(Boolean).length,
  );
  const usual = largest(after);
  const differences = (has: boolean[]): number[] =>
    has.flatMap((is, other) => (other === index || is === (usual?.[other] ?? other < index) ? [] : other));
  const before = nearest(
    cohorts.filter(({ has }) => !has[index]),
    ({ has }) => differences(has).length,
  );
  return {
    before: before.flatMap(({ samples }) => samples),
    after: after.flatMap(({ samples }) => samples),
    others: usual ? differences(largest(before) ?? usual) : [],
  };
}

/** No point mixes work from both sides of a change. */
function pointsOf(cohorts: Cohort[], occasions: Sample[], changes: FoundChange[]): Point[] {
  const singles = [
    ...cohorts.flatMap(({ samples }) => [...groupBy(samples, ({ session }) => session).values()]),
    ...occasions.map((sample) => [sample]),
  ];
  const dayOf = ({ at }: Sample): string => `${localDay(at)} ${indexAtTime(changes, at, (change) => change.at)}`;
  const groups = singles.length > MAX_SINGLE_POINTS ? [...groupBy(singles.flat(), dayOf).values()] : singles;
  return groups
    .map((own) => ({
      at: maxBy(own, ({ at }) => -at)?.at ?? 0,
      session: own.every(({ session }) => session === own[0]?.session) ? own[0]?.session : undefined,
      figures: figuresOf(own),
    }))
    .filter(({ figures }) => Object.keys(figures).length > 0)
    .sort((a, b) => a.at - b.at);
}

/** Those of the period, those from outside it that only some of its work had, and the latest few that none has had. */
function changesToMark(
  sessions: Vitals[],
  found: FoundChange[],
  { from, to }: NonNullable<Trend["window"]>,
): FoundChange[] {
  const occurs = (change: FoundChange, side: boolean): boolean =>
    sessions.some((vitals) => vitals.stretches.some((stretch) => change.isIn(stretch, vitals) === side));
  const inOrder = found.toSorted((a, b) => a.at - b.at);
  const untried = inOrder.filter((change) => change.at > to && !occurs(change, true)).slice(-MAX_UNTRIED);
  const divides = (change: FoundChange): boolean => occurs(change, true) && occurs(change, false);
  return inOrder
    .filter((change) => (change.at > from && change.at <= to) || untried.includes(change) || divides(change))
    .slice(-MAX_CHANGES);
}

/** `sessions` have the earliest first. */
export function trendOf(
  sessions: Vitals[],
  scores: { at: number; score: number }[],
  runs: EvalRun[],
  found: FoundChange[],
): Trend {
  const [first, last] = [sessions[0], maxBy(sessions, ({ endedAt }) => endedAt)];
  const window = first && last && { from: first.startedAt, to: last.endedAt, sessions: sessions.length };
  const changes = window ? changesToMark(sessions, found, window) : [];
  const cohorts = cohortsOf(sessions, changes);
  const occasions = [
    ...scores.map(({ at, score }): Sample => ({ at, ratios: { score: [score, 1] } })),
    ...runs.flatMap(samplesOfEvalRun),
  ];
  const between = (from = 0, to = Infinity): Sample[] => occasions.filter(({ at }) => at >= from && at < to);
  return {
    window,
    points: pointsOf(cohorts, occasions, changes),
    changes: changes.map(({ isIn: _, texts: __, ...change }, index): Change => {
      const { before, after, others } = sidesOf(index, cohorts);
      return {
        ...change,
        before: figuresOf([...before, ...between(changes[index - 1]?.at, change.at)]),
        after: figuresOf([...after, ...between(change.at, changes[index + 1]?.at)]),
        alongWith: others.flatMap((other) => changes[other]?.id ?? []),
      };
    }),
  };
}
