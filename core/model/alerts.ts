// A loop or a pitfall that a detector found in a session.

import { formatCost, formatTokens, plural } from "../util/format";
import type { Summary } from "./session";
import type { Source } from "./sources";

export interface Alert {
  /** It stays the same while the alert grows, and when the session is derived again. */
  id: string;
  family: "loop" | "pitfall";
  kind: string;
  /** A note is for what is normal most of the time. */
  level: "note" | "alert";
  /** What happened, as one sentence. */
  message: string;
  /** What to do about it. */
  advice: string;
  /** The round at which there was first enough to raise it, and that round's start. */
  round: string;
  at: number;
  /** All the rounds and tool calls that it covers. */
  rounds: string[];
  calls?: string[];
  /** What was repeated or found, in short excerpts. */
  evidence: { label: string; text: string }[];
  /** The file or hook that it is about. */
  source?: Source;
  /** Of a loop: what its rounds used, and whether the agent got out of it. */
  spent?: { tokens: number; cost: number | null; estimated?: true };
  ended?: boolean;
  /** Of a pitfall that the project has written down. `wasInWindow` is left out where that cannot be told. */
  known?: { name: string; wasInWindow?: boolean };
  /** The user has put it, or its whole kind, aside. */
  silenced?: "dismissed" | "muted";
}

/** An alert as it is listed beside those of other sessions. */
export interface ListedAlert extends Alert {
  session: Pick<Summary, "id" | "title" | "project" | "repository">;
}

/** The label of evidence that is only another detector's account of the same loop. */
export const ALSO = "Also";

export function isOpen({ level, silenced }: Alert): boolean {
  return level === "alert" && !silenced;
}

/** What it cost and how it stands, as short phrases. */
export function figuresOf({ rounds, spent, ended, known }: Alert): string[] {
  return [
    rounds.length > 1 && plural(rounds.length, "round"),
    spent && spent.tokens > 0 && `${formatTokens(spent.tokens)} tokens`,
    spent && spent.cost !== null && formatCost(spent.cost, 0, spent.estimated),
    ended !== undefined && (ended ? "it ended" : "it had not ended by the last round"),
    known?.wasInWindow !== undefined && `its text was ${known.wasInWindow ? "" : "not "}in the window`,
  ].filter((phrase) => typeof phrase === "string");
}

/** By this opening, the replay knows the text for Reins' own. */
export const GUARD_OPENING = "Reins loop guard:";

export const GUARD_SOURCE: Source = { kind: "hook", hook: "reins run --guard" };

/** The kinds of alert that health checks or lessons take up too. */
export const HOOK_OUTPUT_UNSEEN = "hook-output-unseen";

export const HOOK_BLOCKS_ALL = "hook-blocks-all";
