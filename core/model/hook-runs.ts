// One run of a hook, and how it fared.

import type { Decision } from "./decisions";
import type { Ref } from "./evidence";

export type HookOutcome = "passed" | "blocked" | "failed" | "timed_out" | "unknown";

export interface HookRun {
  event: string;
  /** The event alone, where `event` also names what the hook matched. */
  occasion?: string;
  /** It ran after its call, not before. */
  followsCall?: boolean;
  command?: string;
  call?: string;
  outcome: HookOutcome;
  exitCode?: number;
  durationMs?: number;
  /** Set where the channel gives one result for several hooks. */
  count?: number;
  /** What it said about its call, and what of the call it replaced. */
  verdict?: "allow" | "ask" | "deny";
  rewrites?: "input" | "output";
  /** It told the client to end the turn. */
  halts?: boolean;
  /** It ran before its round's request, not after. */
  leads: boolean;
  ref: Ref;
}

export const HOOK_OUTCOME_NAMES: Record<HookOutcome, string> = {
  passed: "passed",
  blocked: "blocked",
  failed: "failed",
  timed_out: "timed out",
  unknown: "ran",
};

/** An interruption cancels the hooks that are running, which is logged like a timeout. `end` is that of its round or turn. */
export function hookBroke({ outcome }: HookRun, end: Decision | undefined): boolean {
  return outcome === "failed" || (outcome === "timed_out" && end?.by !== "human");
}

export function hookWentWrong({ outcome }: HookRun): boolean {
  return outcome === "blocked" || outcome === "failed" || outcome === "timed_out";
}
