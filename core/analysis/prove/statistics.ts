import { sum } from "../../util/collections";
import type { Comparison, Tally, Verdict } from "./vocabulary";

const SIGNIFICANT = 0.05;
const Z_95 = 1.959964;
/** Shares that differ by less than this are called the same. */
const SMALL_DIFFERENCE = 0.25;

export function shareOf({ hits, samples }: Tally): number {
  return samples === 0 ? 0 : hits / samples;
}

function logChoose(n: number, k: number): number {
  return sum(Array(k).keys(), (index) => Math.log((n - index) / (index + 1)));
}

/** Fisher's exact test: the chance of a split of the hits that is no likelier than this one. */
export function fisher(a: Tally, b: Tally): number {
  const hits = a.hits + b.hits;
  const all = logChoose(a.samples + b.samples, hits);
  const chance = (inA: number): number => Math.exp(logChoose(a.samples, inA) + logChoose(b.samples, hits - inA) - all);
  const seen = chance(a.hits) * (1 + 1e-7);
  const splits = [...Array(Math.min(hits, a.samples) + 1).keys()].filter((inA) => hits - inA <= b.samples);
  return Math.min(
    1,
    sum(splits.map(chance), (own) => (own <= seen ? own : 0)),
  );
}

/** Wilson's interval, which stays sound at none and at all. */
export function intervalOf({ hits, samples }: Tally): [number, number] {
  if (samples === 0) return [0, 1];
  const middle = hits + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt((hits * (samples - hits)) / samples + Z_95 ** 2 / 4);
  const share = (count: number): number => Number(Math.abs(count / (samples + Z_95 ** 2)).toFixed(3));
  return [share(middle - reach), share(middle + reach)];
}

/** Whether a drop from this tally to no hits at all would pass the test. */
export function couldShowDrop(original: Tally, samples: number): boolean {
  return fisher(original, { hits: 0, samples }) < SIGNIFICANT;
}

function verdictOf(original: Tally, changed: Tally, effect: Comparison["effect"]): Verdict {
  if (effect === "less") return "cause";
  if (original.samples === 0 || changed.samples === 0) return "inconclusive";
  if (original.hits === 0) return "not_reproduced";
  const isClose = Math.abs(shareOf(original) - shareOf(changed)) < SMALL_DIFFERENCE;
  return !effect && isClose && couldShowDrop(original, changed.samples) ? "no_effect_seen" : "inconclusive";
}

export function compare(original: Tally, changed: Tally): Comparison {
  const p = fisher(original, changed);
  const effect = p >= SIGNIFICANT ? undefined : shareOf(changed) < shareOf(original) ? "less" : "more";
  const counts = ({ hits, samples }: Tally): Tally => ({ hits, samples });
  return {
    with: counts(original),
    without: counts(changed),
    verdict: verdictOf(original, changed, effect),
    intervals: { with: intervalOf(original), without: intervalOf(changed) },
    p,
    effect,
  };
}
