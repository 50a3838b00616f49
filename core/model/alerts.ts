// Alerts in words, for the terminal and the dashboard alike.

import { formatCost, formatTokens, plural } from "../util/format";
import type { Alert, Source } from "./vocabulary";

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
    spent && spent.cost !== null && formatCost(spent.cost),
    ended !== undefined && (ended ? "it ended" : "it had not ended by the last round"),
    known?.wasInWindow !== undefined && `its text was ${known.wasInWindow ? "" : "not "}in the window`,
  ].filter((phrase) => typeof phrase === "string");
}

/** By this opening, the replay knows the text for Reins' own. */
export const GUARD_OPENING = "Reins loop guard:";

export const GUARD_SOURCE: Source = { kind: "hook", hook: "reins run --guard" };

/** The kind of alert that health checks take up too. */
export const HOOK_OUTPUT_UNSEEN = "hook-output-unseen";
