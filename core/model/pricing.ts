// What tokens cost. Whatever prices a round's tokens passes the round's `pricing`, so that all figures agree.

import { calcPrice, type ModelPrice, type PriceCalculationResult } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { remembered } from "../util/memo";
import type { Usage } from "./usage";
import { windowTokens } from "./usage";

/** A price for each kind of token. */
export interface Rates extends Usage {
  longCacheWrite: number;
}

/** How tokens are priced, where that is not at their model's list price. */
export interface Pricing {
  /** At this model's list price, or at these US dollars a million. */
  like?: string;
  rates?: Rates;
  /** And then so many times that, as in fast mode. */
  factor?: number;
  estimated?: true;
}

export interface Billable {
  model?: string;
  pricing?: Pricing;
  usage: Usage;
  /** The part of `usage.cacheWrite` that is kept for an hour, which costs more. */
  longCacheWrite?: number;
  at: number;
}

/** What a response is billed for beyond its tokens at the standard price. */
export interface Extras {
  fast?: true;
  /** Inference was kept to one region. */
  regional?: true;
  searches?: number;
  /** Calls that the provider made within the request, and left out of its usage: to an advisor, or to compact. */
  inner?: Pick<Billable, "model" | "usage" | "longCacheWrite">[];
}

// The price library has no word for these. They are Anthropic's, whose responses alone report them.
export const SEARCH_PRICE = 0.01;
const REGIONAL = 1.1;
const FAST = { usual: 2, first: 6, firstModels: /opus-4[-.][67]/ };
/** The surcharge for long requests left the price list with this model's 1M window, but the library still has it. */
const DROPPED_TIER = { model: /sonnet-4[-.]5/, above: 200_000, since: Date.UTC(2026, 3, 30) };

/** Prices that depend on the time change only on the half hour. */
const PERIOD_MS = 30 * 60_000;
/** By model, or by period and model. The library takes far longer to find a price than it takes to apply one. */
const found = new LRUCache<string, [PriceCalculationResult]>({ max: 200 });

/** Clients append the window size to a model's name, and Vertex its date. */
export function plainModel(model: string): string {
  return model.replace(/\[\w+\]$/, "").replace("@", "-");
}

/** How many times the standard price each token costs. */
export function premiumOf(model: string, { fast, regional }: Extras): number {
  const speed = FAST.firstModels.test(model) ? FAST.first : FAST.usual;
  return (fast ? speed : 1) * (regional ? REGIONAL : 1);
}

/** In US dollars. Null for a model that has neither a list price nor a `pricing`. */
export function priceOf(billable: Billable): number | null {
  const { pricing, usage, at } = billable;
  const { like: model = billable.model, rates, factor = 1 } = pricing ?? {};
  const long = Math.min(billable.longCacheWrite ?? 0, usage.cacheWrite);
  if (rates) return factor * atRates(rates, usage, long);
  if (!model) return null;
  const price = atListPrice(model, usage, long, at);
  return price === null ? null : factor * price;
}

/** Some models cost more above a size of request, which a total must not be taken for. So the mean request is priced. */
export function priceOfTotal(total: Billable, requests: number): number | null {
  if (requests <= 1) return priceOf(total);
  const mean = (tokens = 0): number => tokens / requests;
  const { input, output, cacheRead, cacheWrite } = total.usage;
  const usage = { input: mean(input), output: mean(output), cacheRead: mean(cacheRead), cacheWrite: mean(cacheWrite) };
  const price = priceOf({ ...total, usage, longCacheWrite: mean(total.longCacheWrite) });
  return price === null ? null : price * requests;
}

function atRates(rates: Rates, { input, output, cacheRead, cacheWrite }: Usage, long: number): number {
  const written = (cacheWrite - long) * rates.cacheWrite + long * rates.longCacheWrite;
  return (input * rates.input + output * rates.output + cacheRead * rates.cacheRead + written) / 1e6;
}

function listPriceOf(model: string, at: number): ModelPrice | undefined {
  const lookUp = (): [PriceCalculationResult] => {
    const providerId = /(^|\.)anthropic\./.test(model) ? "aws" : undefined;
    return [calcPrice({}, plainModel(model), { providerId, timestamp: new Date(at) })];
  };
  const [listed] = remembered(found, model, lookUp);
  if (!Array.isArray(listed?.model.prices)) return listed?.model_price;
  return remembered(found, `${Math.floor(at / PERIOD_MS)} ${model}`, lookUp)[0]?.model_price;
}

function atListPrice(model: string, usage: Usage, longCacheWrite: number, at: number): number | null {
  const window = windowTokens(usage);
  if (window > DROPPED_TIER.above && at >= DROPPED_TIER.since && DROPPED_TIER.model.test(model))
    return priceOfTotal({ model, usage, longCacheWrite, at }, Math.ceil(window / DROPPED_TIER.above) + 1);
  const listed = listPriceOf(model, at);
  if (!listed) return null;
  const rate = (price: ModelPrice[string], otherwise = 0): number =>
    typeof price === "object"
      ? (price.tiers.findLast(({ start }) => window > start)?.price ?? price.base)
      : (price ?? otherwise);
  const input = rate(listed.input_mtok);
  const cacheWrite = rate(listed.cache_write_mtok, input);
  const rates = {
    input,
    output: rate(listed.output_mtok),
    cacheRead: rate(listed.cache_read_mtok, input),
    cacheWrite,
    longCacheWrite: rate(listed.cache_write_1h_mtok, cacheWrite),
  };
  return atRates(rates, usage, longCacheWrite) + rate(listed.requests_kcount) / 1000;
}
