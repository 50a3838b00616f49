// How a project has fared over time, and what changed in its harness meanwhile.

import { formatTokens } from "../../../util/format";

export const METRICS = ["loops", "denials", "hookFailures", "fixedTokens", "costPerTurn", "score", "evals"] as const;
export type Metric = (typeof METRICS)[number];

/** `samples` counts the sessions, scans or eval runs behind the value. */
export type Figures = Partial<Record<Metric, { value: number; samples: number }>>;

export interface Point {
  at: number;
  /** Set where the point is one session. */
  session?: string;
  figures: Figures;
}

export interface Change {
  /** The first session after it, with its kind. */
  id: string;
  kind: "files" | "client";
  at: number;
  title: string;
  /** Files, or the system prompt and tools by name. */
  changed: { name: string; how: "added" | "removed" | "edited" }[];
  /** The sessions on either side. */
  sessions: [before: string, after: string];
  /** As far as the neighbouring changes. */
  before: Figures;
  after: Figures;
}

export interface Trend {
  /** The earliest first. Each is a day, or one session, scan or eval run where those are few. */
  points: Point[];
  changes: Change[];
}

export interface TextChange {
  name: string;
  before: string;
  after: string;
}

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
