// Finds the lines without which a behaviour stops, by halving. It only asks for samples, and knows nothing of requests.

import { shareOf } from "./statistics";
import type { Cause, Comparison, Tally } from "./vocabulary";

export interface Bench<Item> {
  /** Fresh samples of the request as it was and without the items, taken in turns. */
  compare(removed: Item[]): Promise<Comparison>;
  /** Adds samples to those that were taken for the same items, and gives them all. */
  probe(removed: Item[], count: number): Promise<Tally>;
}

/** Halving needs only a likely difference to start from, as what it finds is then tested afresh. */
const WORTH_SEARCHING = 0.2;
/** The odds at which a step is taken, and at which the step that names a line is believed. */
const ODDS = { step: 20, firm: 1000 };
/** Ten hits of ten do not show that a model never strays. */
const LEAST_NOISE = 0.15;
const PROBE_SAMPLES = 2;
const MAX_RETRACINGS = 3;
const MAX_REDUNDANT = 6;
const MAX_CAUSES = 3;

type Stops<Item> = (removed: Item[], odds: number) => Promise<boolean>;

/** A sequential test between the two shares that were seen, so that a clear arm takes few samples. */
function stopsLike<Item>(ends: Comparison, bench: Bench<Item>): Stops<Item> {
  const [high, low] = [shareOf(ends.with), shareOf(ends.without)];
  const margin = Math.min(LEAST_NOISE, (high - low) / 4);
  const [kept, stopped] = [Math.min(high, 1 - margin), Math.max(low, margin)];
  return async (removed, odds) => {
    for (let count = 0; ; count = PROBE_SAMPLES) {
      const { hits, samples } = await bench.probe(removed, count);
      const weight = hits * Math.log(stopped / kept) + (samples - hits) * Math.log((1 - stopped) / (1 - kept));
      if (Math.abs(weight) >= Math.log(odds) || samples >= 3 * ends.with.samples) return weight > 0;
    }
  };
}

/** The place of the item at which removing one after another first stops it. Noise may mislead, so the edge is checked. */
async function edgeIn<Item>(pool: Item[], found: Item[], stops: Stops<Item>): Promise<number | undefined> {
  const upTo = (count: number): Item[] => [...found, ...pool.slice(0, count)];
  for (let attempt = 0; attempt <= MAX_RETRACINGS && pool.length > 0; attempt++) {
    let [low, high] = [0, pool.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (await stops(upTo(middle), ODDS.step)) high = middle;
      else low = middle;
    }
    if ((await stops(upTo(high), ODDS.firm)) && (low === 0 || !(await stops(upTo(low), ODDS.firm)))) return low;
  }
  return undefined;
}

/** Items that stop it when all are removed, and none of which can be spared. */
async function smallestIn<Item>(items: Item[], stops: Stops<Item>): Promise<Item[] | undefined> {
  const found: Item[] = [];
  for (let pool = items; found.length < MAX_REDUNDANT; ) {
    const edge = await edgeIn(pool, found, stops);
    if (edge === undefined) return undefined;
    found.unshift(...pool.slice(edge, edge + 1));
    if (await stops(found, ODDS.firm)) return found;
    pool = pool.slice(0, edge);
  }
  return undefined;
}

/** `circles` are ever wider lists of suspects. Several causes are needed together: removing any one of them stops it. */
export async function* searchCauses<Item>(circles: Item[][], bench: Bench<Item>): AsyncGenerator<Cause<Item>> {
  for (const suspects of circles) {
    const ends = await bench.compare(suspects);
    if (ends.verdict === "not_reproduced") return;
    if (ends.p >= WORTH_SEARCHING || shareOf(ends.without) > shareOf(ends.with)) continue;
    const stops = stopsLike(ends, bench);
    let rest = suspects;
    for (let count = 0; count < MAX_CAUSES; count++) {
      const lines = await smallestIn(rest, stops);
      if (!lines) break;
      const confirmed = await bench.compare(lines);
      if (confirmed.verdict !== "cause") return;
      yield { ...confirmed, lines };
      rest = rest.filter((item) => !lines.includes(item));
      if (rest.length === 0 || !(await stops(rest, ODDS.firm))) return;
    }
    if (rest !== suspects) return;
  }
}

/** What a search for one clear cause takes, with each circle tried. */
export function searchSize(circles: unknown[][], samples: number): { arms: number; calls: number } {
  const steps = Math.ceil(Math.log2(circles.at(-1)?.length ?? 1)) + 2;
  const comparisons = circles.length + 1;
  return { arms: steps + comparisons + 1, calls: 2 * samples * comparisons + 2 * PROBE_SAMPLES * steps };
}
