// What a session paid or waited for that a change to the harness would have spared. A token of a round is in one row at most.

import type { Sighting } from "./session-use";

/** `cost` is in US dollars, and is that of `tokens`. Those of models with no known price are counted apart. */
export interface Amount {
  tokens: number;
  cost: number;
  unpriced: number;
}

/** All that a file cost, in so many requests. */
export interface Sending extends Amount {
  requests: number;
}

export type SavingKind =
  | "short_cache"
  | "long_pause"
  | "model_switch"
  | "changed_request"
  | "unexplained_miss"
  | "large_context"
  | "repeated_read"
  | "instructions";

/** What one change would have spared one session. With no `times`, it had the occasion, or would only have paid the price. */
export interface Saving {
  kind: SavingKind;
  /** A file from the checkout's root, a command, a part of the request, or a kind of thread. */
  subject: string;
  times: number;
  spared: Amount;
  /** What the change itself would have cost, and how often. */
  price?: Amount & { times: number };
  hadOccasion?: true;
  /** Of a file or an output: its largest size in tokens, and whether it is a file. */
  size?: number;
  isFile?: true;
  /** Of an instruction file, also in subagents and in the rounds that another row has. */
  sent?: Sending;
  /** The time that it spared most. */
  example?: Sighting & { text: string };
}

/** A call that was approved after it had waited from `at`. */
export interface ApprovalWait extends Sighting {
  ms: number;
  isEdit?: true;
  /** The longest few have one. */
  text?: string;
}

/** By how long a hook outlasted those that ran beside it. */
export interface HookWait {
  event: string;
  command: string;
  runs: number;
  ms: number;
}

/** Rounds that count in another session are left out. */
export interface WasteUse {
  spent: Amount;
  /** Some of its output was not counted. */
  isLowerBound?: true;
  /** Some of its tokens are priced as a related model's. */
  isEstimated?: true;
  /** What one more token would have cost in all the main thread's rounds that no other row has whole. */
  perToken: Amount;
  firstRound?: string;
  savings: Saving[];
  approvals: ApprovalWait[];
  hooks: HookWait[];
}

export const NOTHING: Amount = { tokens: 0, cost: 0, unpriced: 0 };

/** `rate` is in dollars a token. */
export function amountOf(tokens: number, rate: number | undefined): Amount {
  return rate === undefined ? { tokens: 0, cost: 0, unpriced: tokens } : { tokens, cost: tokens * rate, unpriced: 0 };
}

export function added(amounts: (Amount | undefined)[]): Amount {
  return amounts.reduce<Amount>(
    (total, { tokens, cost, unpriced } = NOTHING) => ({
      tokens: total.tokens + tokens,
      cost: total.cost + cost,
      unpriced: total.unpriced + unpriced,
    }),
    NOTHING,
  );
}

export function multiplied({ tokens, cost, unpriced }: Amount, factor: number): Amount {
  return { tokens: tokens * factor, cost: cost * factor, unpriced: unpriced * factor };
}
