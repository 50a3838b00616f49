// What an experiment is likely to cost, and the most that one of its calls can.

import type { Pricing } from "../../model/pricing";
import { priceOf } from "../../model/pricing";
import type { Usage } from "../../model/usage";
import { totalUsage, windowTokens } from "../../model/usage";
import { formatCost, formatTokens } from "../../util/format";
import type { JsonObject } from "../../util/json";
import { estimateTokens } from "../../util/text";
import type { Plan } from "./vocabulary";

interface Load {
  model: string;
  pricing?: Pricing;
  body: JsonObject;
  /** Of the recorded round. */
  usage?: Usage;
  /** All that a rewording puts in. */
  added: string;
}

const USUAL_OUTPUT = 500;
const COUNT_MARGIN = 1.1;

function price({ model, pricing, body }: Load, usage: Partial<Usage>): number | null {
  const longCacheWrite = JSON.stringify(body).includes('"ttl":"1h"') ? usage.cacheWrite : 0;
  return priceOf({ model, pricing, usage: { ...totalUsage([]), ...usage }, longCacheWrite, at: Date.now() });
}

/** The first call of each arm fills the cache, and the others read it. */
export function estimate(
  load: Load,
  { arms, calls }: { arms: number; calls: number },
  cachesUnasked: boolean,
): { cost: Plan["cost"]; sentence: string } {
  const json = JSON.stringify(load.body);
  const tokens = (load.usage && windowTokens(load.usage)) || estimateTokens(json);
  const each = (kind: keyof Usage): number | null =>
    price(load, { [kind]: tokens, output: load.usage?.output || USUAL_OUTPUT });
  const size = `each of about ${formatTokens(tokens)} tokens`;
  const fresh = each("input");
  if (fresh === null)
    return { cost: null, sentence: `${size}. Reins knows no price for this model, so it cannot say what that costs.` };
  const cached =
    cachesUnasked || json.includes('"cache_control"')
      ? arms * (each("cacheWrite") ?? fresh) + (calls - arms) * (each("cacheRead") ?? fresh)
      : calls * fresh;
  const uncached = Math.max(cached, calls * fresh);
  const [low, high] = [formatCost(cached), formatCost(uncached)];
  const range = low === high ? "" : `, or ${high} if nothing is cached`;
  const basis = load.pricing?.estimated ? "an estimated price" : load.pricing?.rates ? "your price" : "list price";
  return { cost: { cached, uncached }, sentence: `${size}: ${low.replace(/^\$/, "about $")} at ${basis}${range}.` };
}

/** With nothing read from the cache, and a response that runs to its limit. No token is shorter than a byte. */
export function ceilingOf(load: Load, output: number): number {
  const bytes = (text: string): number => new TextEncoder().encode(text).length;
  const counted = load.usage && windowTokens(load.usage);
  const most = Math.ceil(counted ? counted * COUNT_MARGIN : bytes(JSON.stringify(load.body))) + bytes(load.added);
  return Math.max(price(load, { input: most, output }) ?? 0, price(load, { cacheWrite: most, output }) ?? 0);
}
