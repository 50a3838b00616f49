// Why a request was not read from the provider's cache, and what that cost.

import { priceOf } from "../../model/pricing";
import type { Round } from "../../model/rounds";
import { lostFromCache } from "../../model/usage";
import { type Passage, pieceKey } from "./passages";

export const SHORT_LIFE_MS = 5 * 60_000;
export const LONG_LIFE_MS = 60 * 60_000;

export type MissCause =
  | { kind: "model"; from?: string; to?: string }
  | { kind: "expired"; idleMs: number; lifeMs: number }
  /** The first passage of the earlier request that is not in its place any more, and what is there now. */
  | { kind: "differs"; was: Passage; now?: Passage }
  /** `isWhole` is false where the difference may lie in a part that was not recorded. */
  | { kind: "unknown"; idleMs: number; isWhole: boolean };

export interface CacheMiss {
  tokens: number;
  /** US dollars more than reading them from the cache would have cost. */
  cost: number | null;
  estimated?: true;
  cause: MissCause;
}

function extraCost({ model, pricing, usage, longCacheWrite, startedAt: at }: Round, tokens: number): number | null {
  if (!usage) return null;
  const written = Math.min(tokens, usage.cacheWrite);
  const cached = {
    ...usage,
    cacheRead: usage.cacheRead + tokens,
    cacheWrite: usage.cacheWrite - written,
    input: usage.input - (tokens - written),
  };
  const [paid, due] = [usage, cached].map((own) => priceOf({ model, pricing, usage: own, longCacheWrite, at }));
  return paid == null || due == null ? null : paid - due;
}

function causeOf(previous: Round, round: Round, before: Passage[], after: Passage[], isWhole: boolean): MissCause {
  if (previous.model !== round.model) return { kind: "model", from: previous.model, to: round.model };
  const idleMs = round.startedAt - previous.startedAt;
  const lifeMs = previous.longCacheWrite ? LONG_LIFE_MS : SHORT_LIFE_MS;
  if (idleMs > lifeMs) return { kind: "expired", idleMs, lifeMs };
  const index = before.findIndex(
    (passage, position) => !after[position] || pieceKey(passage) !== pieceKey(after[position]),
  );
  const was = before[index];
  return was ? { kind: "differs", was, now: after[index] } : { kind: "unknown", idleMs, isWhole };
}

/** `before` and `after` are the two requests in the order in which they are cached. */
export function cacheMiss(
  previous: Round,
  round: Round,
  before: Passage[],
  after: Passage[],
  isWhole: boolean,
): CacheMiss | undefined {
  const tokens = lostFromCache(previous.usage, round.usage);
  return tokens === 0
    ? undefined
    : {
        tokens,
        cost: extraCost(round, tokens),
        estimated: round.pricing?.estimated,
        cause: causeOf(previous, round, before, after, isWhole),
      };
}

export function isCompaction(previous: Round, round: Round): boolean {
  return (
    previous.marks.some(({ kind }) => kind === "compaction") || (!!round.window.summary && !round.history?.extends)
  );
}
