import { calcPrice } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { remembered } from "../util/memo";
import { windowTokens } from "./usage";
import type { Usage } from "./vocabulary";

export interface Billable {
  model?: string;
  usage: Usage;
  /** The part of `usage.cacheWrite` that is kept for an hour, which costs more. */
  longCacheWrite?: number;
  at: number;
}

/** A live session is priced again for each round. */
const prices = new LRUCache<string, [number | null]>({ max: 20_000 });

/** List price in US dollars, from bundled data. Null for a model that is not in it. */
export function priceOf(billable: Billable): number | null {
  const { model, usage, longCacheWrite, at } = billable;
  const key = `${at} ${usage.input} ${usage.output} ${usage.cacheRead} ${usage.cacheWrite} ${longCacheWrite} ${model}`;
  return remembered(prices, key, (): [number | null] => [lookUp(billable)])[0];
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

function lookUp({ model, usage, longCacheWrite = 0, at }: Billable): number | null {
  if (!model) return null;
  const tokens = {
    input_tokens: windowTokens(usage),
    output_tokens: usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    cache_write_1h_tokens: Math.min(longCacheWrite, usage.cacheWrite),
  };
  // Clients append the window size to a model's name, and Vertex its date.
  const name = model.replace(/\[\w+\]$/, "").replace("@", "-");
  const providerId = /(^|\.)anthropic\./.test(name) ? "aws" : undefined;
  return calcPrice(tokens, name, { providerId, timestamp: new Date(at) })?.total_price ?? null;
}
