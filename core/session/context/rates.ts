// A thread's rounds with what a token cost in each.

import type { Rates } from "../../model/pricing";
import { priceOf } from "../../model/pricing";
import type { Round } from "../../model/rounds";
import type { Usage } from "../../model/usage";
import { lostFromCache, windowTokens } from "../../model/usage";
import { remembered } from "../../util/memo";
import { isCompaction } from "./cache-miss";

/** Some models cost more above a size of request. Those sizes are multiples of the band, from the least on. */
const TIERS = { least: 128_000, band: 8000 };
const UNUSED: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export interface Step {
  round: Round;
  usage: Usage;
  window: number;
  /** In US dollars a token. These are left out where the model has no known price. */
  rates?: Rates;
  /** What a token cost that the round did not read from the cache, and one that was in the window before. */
  freshRate?: number;
  keptRate?: number;
  /** What a token of the instructions cost. */
  instructionRate?: number;
  /** The conversation was compacted or cut back before it. */
  restarts: boolean;
  isMiss: boolean;
  /** It counts in this session, and no failure has its cost. */
  isOwn: boolean;
}

function ratesOf({ model, pricing, startedAt: at }: Round, size: number): Rates | undefined {
  const price = (usage: Partial<Usage>, longCacheWrite = 0): number =>
    (priceOf({ model, pricing, usage: { ...UNUSED, ...usage }, longCacheWrite, at }) ?? Number.NaN) / size;
  const input = price({ input: size });
  if (Number.isNaN(input)) return undefined;
  return {
    input,
    output: price({ input: size, output: size }) - input,
    cacheRead: price({ cacheRead: size }),
    cacheWrite: price({ cacheWrite: size }),
    longCacheWrite: price({ cacheWrite: size }, size),
  };
}

function freshRateOf({ input, cacheWrite }: Usage, long: number, rates: Rates): number {
  if (input + cacheWrite === 0) return rates.input;
  return (
    (input * rates.input + (cacheWrite - long) * rates.cacheWrite + long * rates.longCacheWrite) / (input + cacheWrite)
  );
}

export function longWriteOf({ round, usage }: Pick<Step, "round" | "usage">): number {
  return Math.min(round.longCacheWrite ?? 0, usage.cacheWrite);
}

/** Instructions end about where a thread's shortest request does. `uncached` is how far the cache fell short of that. */
function writtenShare({ window: { instructions = 0, memory = 0 } }: Round, uncached: number): number {
  return Math.min(1, Math.max(0, uncached) / (instructions + memory || 1));
}

export function stepsOf(lanes: Round[][], isOwn: (round: Round) => boolean): Step[][] {
  const known = new Map<string, [Rates | undefined]>();
  return lanes.map((lane) => {
    const steps: Step[] = [];
    let opening = Number.POSITIVE_INFINITY;
    for (const round of lane) {
      const { usage, model, pricing } = round;
      const window = usage ? windowTokens(usage) : 0;
      if (!usage || window === 0) continue;
      const size = Math.max(TIERS.least, Math.ceil(window / TIERS.band) * TIERS.band) - 1;
      const [rates] = remembered(known, `${size} ${model} ${JSON.stringify(pricing)}`, (): [Rates | undefined] => [
        ratesOf(round, size),
      ]);
      const freshRate = rates && freshRateOf(usage, longWriteOf({ round, usage }), rates);
      const previous = steps.at(-1);
      const restarts = !!previous && (isCompaction(previous.round, round) || window < previous.window * 0.7);
      opening = Math.min(opening, window);
      const written = writtenShare(round, opening - usage.cacheRead);
      steps.push({
        round,
        usage,
        window,
        rates,
        freshRate,
        keptRate: usage.cacheRead > 0 ? rates?.cacheRead : freshRate,
        instructionRate:
          rates && freshRate !== undefined ? written * freshRate + (1 - written) * rates.cacheRead : undefined,
        restarts,
        isMiss: !restarts && lostFromCache(previous?.usage, usage) > 0,
        isOwn: isOwn(round),
      });
    }
    return steps;
  });
}

/** A round that missed the cache belongs to that miss alone. */
export function isClaimable({ isOwn, isMiss }: Step): boolean {
  return isOwn && !isMiss;
}
