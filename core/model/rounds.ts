// One request to a model, with all that followed from it.

import type { ToolCall } from "./calls";
import type { Channel } from "./channels";
import type { Fidelity } from "./context";
import type { Decision } from "./decisions";
import type { Ref } from "./evidence";
import type { HookRun } from "./hook-runs";
import type { Pricing } from "./pricing";
import type { Breach } from "./rules";
import type { SourceSizes } from "./sources";
import type { Usage } from "./usage";

/**
 * A `steer` was typed during the turn, and so was a `queued` one, but no record shows that the model got it. `stdout` and
 * `stderr` are of a command that a person ran. A `step` is one that a program took, such as an edge in a graph. A
 * `message` came from another agent, and a `goal` is a model's verdict on whether the session's goal is met.
 */
export const MARK_KINDS = [
  "compaction",
  "steer",
  "queued",
  "stdout",
  "stderr",
  "mode",
  "notice",
  "step",
  "message",
  "goal",
] as const;

/** Something that happened between rounds. */
export interface Mark {
  kind: (typeof MARK_KINDS)[number];
  /** Whole, but for a notice. */
  text: string;
  /** Who started a compaction, or decided a step or a goal. */
  start?: Decision;
  /** Who sent a message. */
  from?: string;
  goal?: { condition: string; met: boolean };
}

/** A failed attempt at the request that a round then repeated. */
export interface Retry {
  id: string;
  status?: number;
  error?: string;
  usage?: Usage;
  refs: { request?: Ref };
}

export type RoundKind = "main" | "subagent" | "compaction" | "auxiliary";

/** As opposed to a compaction or a side request. */
export function inAgentLoop({ kind }: { kind: RoundKind }): boolean {
  return kind === "main" || kind === "subagent";
}

/** The purpose of a request that only fills the cache. */
export const WARM_UP = "cache warm-up";

export interface Round {
  id: string;
  kind: RoundKind;
  /** What a side request was for. */
  purpose?: string;
  fidelity: Fidelity;
  thread: string;
  turn?: string;
  model?: string;
  startedAt: number;
  durationMs?: number;
  state: "answered" | "failed" | "waiting";
  stopReason?: string;
  status?: number;
  error?: string;
  usage?: Usage;
  /** The client logged a placeholder for `usage.output`, so that and `cost` are lower bounds. */
  undercounted?: true;
  /** US dollars, retries included. Null where the model has no known price. */
  cost: number | null;
  /** `cost` rests on the price of a related model. */
  estimated?: true;
  /** What the client says that the last attempt cost. */
  reportedCost?: number;
  /** What Reins makes of the same from list prices. Set only where the two should agree. */
  computedCost?: number;
  pricing?: Pricing;
  /** The part of `usage.cacheWrite` that is kept for an hour. */
  longCacheWrite?: number;
  /** How many messages its request had, and whether they only add to those of the round before it in its thread. */
  history?: { length: number; extends: boolean };
  /** Set where its record lacks the instruction files: they are inferred from the files as they were at this time. */
  instructionsAt?: number;
  /** Estimated input tokens by source. */
  window: SourceSizes;
  /** The start of what the model said. */
  text: string;
  toolCalls: ToolCall[];
  hooks: HookRun[];
  retries: Retry[];
  /** What happened after this round and before the next. */
  marks: Mark[];
  /** The project's rules that it broke. They are never stored, but added by `withBreaches` when someone looks. */
  breaches?: Breach[];
  /** Who started a compaction. */
  start?: Decision;
  end?: Decision;
  channels: Channel[];
  /** `logged` are the transcript's records of its request. */
  refs: { request?: Ref; logged: Ref[]; output: Ref[]; evidence: Ref[] };
}
