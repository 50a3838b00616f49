// How a project has fared over time, and what changed in its harness meanwhile.

export const METRICS = ["loops", "denials", "hookFailures", "fixedTokens", "costPerTurn", "score", "evals"] as const;
export type Metric = (typeof METRICS)[number];

/** `samples` counts the sessions, scans or eval runs behind the value. */
export type Figures = Partial<Record<Metric, { value: number; samples: number }>>;

export interface Point {
  at: number;
  /** Set where the point is of one session. */
  session?: string;
  figures: Figures;
}

export interface Change {
  id: string;
  kind: "files" | "client";
  at: number;
  title: string;
  /** Files, or the system prompt and tools by name. */
  changed: { name: string; how: "added" | "removed" | "edited" }[];
  /** Set where it was committed. */
  commit?: string;
  subject?: string;
  /** The sessions on either side, where it was they that showed it. */
  sessions?: [before: string, after: string];
  /** Of the rounds that ran without it and with it, as far as the neighbouring changes. */
  before: Figures;
  after: Figures;
  /** The other changes in which the two sides differ, as no work ran with this one alone. */
  alongWith: string[];
}

export interface Trend {
  /** From the start of its first session to the end of its last. */
  window?: { from: number; to: number; sessions: number };
  /** The earliest first. Each is a day, or one session, scan or eval run where those are few. */
  points: Point[];
  changes: Change[];
}

export const NO_TREND: Trend = { points: [], changes: [] };

/** With fewer sessions on a side, a difference says more about the tasks than about the change. */
export const ENOUGH_TO_COMPARE = 5;

/** Stands for the digest of a file that is not there. */
export const ABSENT = "absent";

/** One file's step from version to version, by their digests. A merge has several to come from. */
export interface FileEdit {
  name: string;
  from: string[];
  to: string;
  before(): string;
  after(): string;
}

/** A commit, or what one copy of the files shows to have been edited since the last. */
export interface Revision extends Pick<Change, "id" | "at" | "commit" | "subject" | "sessions"> {
  isMerge?: boolean;
  isOnMain?: boolean;
  edits: FileEdit[];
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
  fixedTokens: {
    title: "Fixed context",
    unit: "tokens",
    sample: "session",
    format: (value) => Math.round(value).toLocaleString("en-US"),
  },
  costPerTurn: {
    title: "Cost",
    unit: "per turn",
    sample: "session",
    format: (value) => `$${value.toFixed(value < 0.1 ? 3 : 2)}`,
  },
  score: { title: "Score", unit: "of 100", sample: "scan", format: (value) => String(Math.round(value)), best: 100 },
  evals: { title: "Evals", unit: "passed", sample: "run", format: (value) => `${Math.round(value * 100)}%`, best: 1 },
};

/** As `+72`. Empty where a side has no figure, or the two read the same. */
export function formatDifference(metric: Metric, { before, after }: Change): string {
  const [from, to, { format }] = [before[metric]?.value, after[metric]?.value, METRIC_NAMES[metric]];
  if (from === undefined || to === undefined || format(from) === format(to)) return "";
  return `${to > from ? "+" : "−"}${format(Math.abs(to - from))}`;
}
