import type { Stretch } from "../../../model/session-use";
import { sum } from "../../../util/collections";
import type { EvalRun } from "../../evals/vocabulary";
import { type Figures, METRICS, type Metric } from "./vocabulary";

/** A figure is its amounts over its bases, so that a long session weighs more than a short one. */
export interface Sample {
  at: number;
  session?: string;
  ratios: Partial<Record<Metric, [amount: number, base: number]>>;
}

export function sampleOfStretch(session: string, stretch: Stretch): Sample {
  const { at, rounds, turns, cost, loops, denials, hookFailures, fixedTokens } = stretch;
  const ratio = (amount: number | undefined, base: number): [number, number] | undefined =>
    amount === undefined ? undefined : [amount, base];
  const ratios = {
    loops: ratio(loops, rounds / 100),
    denials: ratio(denials, rounds / 100),
    hookFailures: ratio(hookFailures, rounds / 100),
    fixedTokens: ratio(fixedTokens, 1),
    costPerTurn: ratio(cost, turns),
  };
  return { at, session, ratios };
}

export function samplesOfEvalRun({ at, cases, isPartial }: EvalRun): Sample[] {
  const judged = cases.filter(({ outcome }) => outcome !== "error");
  const passed = judged.filter(({ outcome }) => outcome === "passed");
  return judged.length > 0 && !isPartial ? [{ at, ratios: { evals: [passed.length, judged.length] } }] : [];
}

export function figuresOf(samples: Sample[]): Figures {
  const figures: Figures = {};
  for (const metric of METRICS) {
    const own = samples.filter(({ ratios }) => ratios[metric]);
    const [amount = 0, base = 0] = [0, 1].map((part) => sum(own, ({ ratios }) => ratios[metric]?.[part] ?? 0));
    if (base > 0)
      figures[metric] = { value: amount / base, samples: new Set(own.map((one) => one.session ?? one)).size };
  }
  return figures;
}
