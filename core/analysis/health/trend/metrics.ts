import { formatTokens } from "../../../util/format";
import type { Metric } from "./vocabulary";

export interface MetricName {
  title: string;
  unit: string;
  /** What one of its samples is. */
  sample: string;
  format(value: number): string;
  /** Set where more is better. */
  best?: number;
}

const RATE = { unit: "per 100 rounds", sample: "session", format: (value: number) => String(Number(value.toFixed(1))) };

export const METRIC_NAMES: Record<Metric, MetricName> = {
  loops: { title: "Loops", ...RATE },
  denials: { title: "Denials", ...RATE },
  hookFailures: { title: "Hook failures", ...RATE },
  fixedTokens: { title: "Fixed context", unit: "tokens", sample: "session", format: formatTokens },
  costPerTurn: {
    title: "Cost",
    unit: "per turn",
    sample: "session",
    format: (value) => `$${value.toFixed(value < 0.1 ? 3 : 2)}`,
  },
  score: { title: "Score", unit: "of 100", sample: "scan", format: (value) => String(Math.round(value)), best: 100 },
  evals: { title: "Evals", unit: "passed", sample: "run", format: (value) => `${Math.round(value * 100)}%`, best: 1 },
};
