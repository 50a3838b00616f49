import type { Vitals } from "../../../model/session-use";
import { groupBy, sum } from "../../../util/collections";
import { formatDate } from "../../../util/format";
import type { EvalRun } from "../../evals/vocabulary";
import type { BareChange } from "./changes";
import { type Figures, METRICS, type Metric, type Trend } from "./vocabulary";

/** A figure is its amounts over its bases, so that a long session weighs more than a short one. */
interface Sample {
  at: number;
  session?: string;
  ratios: Partial<Record<Metric, [amount: number, base: number]>>;
}

const MAX_SINGLE_POINTS = 60;

function ofSession({
  session,
  startedAt,
  rounds,
  turns,
  cost,
  loops,
  denials,
  hookFailures,
  fixedTokens,
}: Vitals): Sample {
  const ratio = (amount: number | null | undefined, base: number): [number, number] | undefined =>
    typeof amount === "number" && base > 0 ? [amount, base] : undefined;
  const ratios = {
    loops: ratio(loops, rounds / 100),
    denials: ratio(denials, rounds / 100),
    hookFailures: ratio(hookFailures, rounds / 100),
    fixedTokens: ratio(fixedTokens, 1),
    costPerTurn: ratio(cost, turns),
  };
  return { at: startedAt, session, ratios };
}

function ofEvalRun({ at, cases, isPartial }: EvalRun): Sample[] {
  const judged = cases.filter(({ outcome }) => outcome !== "error");
  const passed = judged.filter(({ outcome }) => outcome === "passed");
  return judged.length > 0 && !isPartial ? [{ at, ratios: { evals: [passed.length, judged.length] } }] : [];
}

function figuresOf(samples: Sample[]): Figures {
  const figures: Figures = {};
  for (const metric of METRICS) {
    const own = samples.map(({ ratios }) => ratios[metric]).filter((ratio) => ratio !== undefined);
    if (own.length > 0)
      figures[metric] = { value: sum(own, ([amount]) => amount) / sum(own, ([, base]) => base), samples: own.length };
  }
  return figures;
}

export function trendOf(
  sessions: Vitals[],
  scores: { at: number; score: number }[],
  runs: EvalRun[],
  found: BareChange[],
): Trend {
  const samples = [
    ...sessions.filter(({ rounds }) => rounds > 0).map(ofSession),
    ...scores.map(({ at, score }): Sample => ({ at, ratios: { score: [score, 1] } })),
    ...runs.flatMap(ofEvalRun),
  ].sort((a, b) => a.at - b.at);
  const groups = groupBy(samples, (sample) =>
    samples.length > MAX_SINGLE_POINTS ? formatDate(sample.at).slice(0, 10) : sample,
  );
  const times = found.map(({ at }) => at).sort((a, b) => a - b);
  const between = (from = 0, to = Infinity): Figures => figuresOf(samples.filter(({ at }) => at >= from && at < to));
  return {
    points: [...groups.values()].map((own) => ({
      at: own[0]?.at ?? 0,
      session: own.length === 1 ? own[0]?.session : undefined,
      figures: figuresOf(own),
    })),
    changes: found
      .toSorted((a, b) => a.at - b.at)
      .map((change) => ({
        ...change,
        before: between(
          times.findLast((at) => at < change.at),
          change.at,
        ),
        after: between(
          change.at,
          times.find((at) => at > change.at),
        ),
      })),
  };
}
