// How a project has fared over time, and what changed in its harness meanwhile.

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
