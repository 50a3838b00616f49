// What a session came to, made from its record alone. Every `round` is a round's id.

import type { Hunk } from "./actions";
import type { MadeCommit } from "./calls";
import type { CheckRun, OutcomeCounts, PullRequest } from "./effects";
import type { TurnOrigin } from "./session";

export interface TurnOutcome {
  id: string;
  origin: TurnOrigin;
  from?: string;
  /** The start of it. */
  prompt: string;
  /** `stopped` is by anything but the model or a person. An `open` turn has no end on record. */
  end: "answered" | "interrupted" | "stopped" | "open" | "no_request" | "rewound";
  /** The start of the answer, or else a phrase for the end. */
  ending: string;
  /** Its last round of the main thread. */
  round?: string;
  rounds: number;
  files: number;
  commits: number;
  cost: number | null;
}

/** The net change over edits that follow on from one another. */
export interface DiffPart {
  hunks: Hunk[];
  /** False where the record has the lines that were replaced, but not their place. */
  isNumbered: boolean;
  /** It replaced a whole file whose earlier text is not on record. */
  lacksBefore?: true;
}

export interface FileOutcome {
  /** From the checkout's root, unless it lies outside. */
  path: string;
  isOutside?: true;
  state: "new" | "changed" | "deleted";
  added: number;
  removed: number;
  /** Some of its changes are not on record line by line, such as those that a command made. */
  isPartial?: true;
  rounds: string[];
  /** More than one where something else, such as a formatter, changed it in between. */
  diff: DiffPart[];
}

export interface CheckOutcome {
  /** Several where they failed in one line, which does not tell which of them it was. */
  runs: CheckRun[];
  verdict: "passed" | "failed";
  round: string;
  /** The line of its output that the verdict rests on. */
  line?: string;
  /** How often it came to a verdict, and how often that was a failure. */
  times: number;
  failures: number;
  /** The project's files that were changed after it, each with the last round that did so. */
  editedAfter: { path: string; round: string }[];
  /** The last round since then that ran it and shows no verdict. */
  unclear?: string;
}

export interface Incident {
  kind: "correction" | "breach" | "alert";
  text: string;
  /** The first, where it happened several `times`. */
  round: string;
  times: number;
}

export const TIME_USES = ["model", "tools", "hooks", "agents", "approval", "person", "other"] as const;
export type TimeUse = (typeof TIME_USES)[number];
export type CostUse = "main" | "subagents" | "side";

/** `round` is the one that took the most of it. */
export interface Share<Use> {
  use: Use;
  amount: number;
  round?: string;
}

export interface SessionOutcome {
  session: string;
  asked?: { text: string; turn: string };
  counts: OutcomeCounts;
  turns: TurnOutcome[];
  /** The project's first, and the most changed first. */
  files: FileOutcome[];
  /** One that git made quietly has no hash. */
  commits: (Partial<MadeCommit> & { round: string })[];
  pulls: (PullRequest & { round: string })[];
  /** The failed first, and the latest first. */
  checks: CheckOutcome[];
  incidents: Incident[];
  /** In milliseconds, as the main thread spent them. They add up to the session's length. */
  time: Share<TimeUse>[];
  /** In US dollars. */
  cost: Share<CostUse>[];
}
