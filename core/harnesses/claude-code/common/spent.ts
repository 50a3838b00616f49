// The client's own account of what a session has cost.

import type { Claim, Spent } from "../../../model/claims";
import type { Usage } from "../../../model/usage";
import { type JsonObject, number, object } from "../../../util/json";

export function usageOfModel(counts: JsonObject): Usage {
  return {
    input: number(counts.inputTokens) ?? 0,
    output: number(counts.outputTokens) ?? 0,
    cacheRead: number(counts.cacheReadInputTokens) ?? 0,
    cacheWrite: number(counts.cacheCreationInputTokens) ?? 0,
  };
}

/** For a model that it does not know, the client gives the price of its default model, which is no report. */
export function spentClaims({ modelUsage, hasUnknownModelCost }: JsonObject, marks?: Pick<Spent, "isFuller">): Claim[] {
  const spent = Object.entries(object(modelUsage)).flatMap(([model, value]): Spent | [] => {
    const counts = object(value);
    const cost = number(counts.costUSD);
    if (!cost || cost < 0 || hasUnknownModelCost === true || counts.costBasis === "unknown") return [];
    const longCacheWrite = number(counts.cacheCreationEphemeral1hInputTokens);
    const searches = number(counts.webSearchRequests);
    return { model, cost, usage: usageOfModel(counts), longCacheWrite, searches, ...marks };
  });
  return spent.length > 0 ? [{ type: "session", spent }] : [];
}
