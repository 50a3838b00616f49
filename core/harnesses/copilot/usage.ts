// A response is logged with its output tokens only. The input is logged when the client exits, as a total by model.

import type { Claim } from "../../model/claims";
import type { Request } from "../../model/facts";
import type { Usage } from "../../model/usage";
import { allTokens, totalUsage, usageLess, windowTokens } from "../../model/usage";
import { plural } from "../../util/format";
import { type JsonObject, number, object } from "../../util/json";

/** The client counts cached tokens among the input. */
export function usageOf(counts: JsonObject): Usage {
  const count = (value: unknown): number => Math.max(0, number(value) ?? 0);
  const [cacheRead, cacheWrite] = [count(counts.cacheReadTokens), count(counts.cacheWriteTokens)];
  const input = Math.max(0, count(counts.inputTokens) - cacheRead - cacheWrite);
  return { input, output: count(counts.outputTokens), cacheRead, cacheWrite };
}

export function totalClaims(modelMetrics: JsonObject): Claim[] {
  return Object.entries(modelMetrics).map(([model, metrics]) => {
    const { usage, requests } = object(metrics);
    const totalOf = number(object(requests).count);
    return {
      type: "request",
      facet: "total",
      ids: {},
      kind: "auxiliary",
      model,
      usage: usageOf(object(usage)),
      totalOf,
    };
  });
}

export class Totals {
  /** Those since the client was last started. */
  private requests: Request[] = [];
  private readonly latest = new Map<string | undefined, { usage: Usage; count: number }>();

  add(request: Request): void {
    this.requests.push(request);
  }

  restart(): void {
    this.requests = [];
  }

  /** What a total holds beyond its requests, as a side request. It is never shared out among several. */
  settle(total: Request): Request[] {
    const own = this.requests.filter(({ model }) => model === total.model);
    this.requests = this.requests.filter(({ model }) => model !== total.model);
    const { usage, count } = this.sinceLatest(total, own.length);
    if (windowTokens(usage) === 0) return [];
    for (const request of own) request.lacksInput = undefined;
    const [only, other] = own;
    if (only && !other && count === 1) {
      only.usage = usage;
      return [];
    }
    const rest = usageLess(usage, totalUsage(own.map((request) => request.usage)));
    const purpose = `usage of ${count > 0 ? plural(count, "request") : "requests"}, logged only as a total`;
    const ids = { message: `${total.entry}-${total.model}` };
    return allTokens(rest) > 0 ? [{ ...total, ids, purpose, usage: rest, totalOf: count, answered: true }] : [];
  }

  /** A resumed client may count afresh or go on. It went on if its total has room for the one before. */
  private sinceLatest(total: Request, logged: number): { usage: Usage; count: number } {
    const now = { usage: totalUsage([total.usage]), count: total.totalOf ?? logged };
    const before = this.latest.get(total.model);
    this.latest.set(total.model, now);
    if (!before || now.count < before.count + logged || allTokens(usageLess(before.usage, now.usage)) > 0) return now;
    return { usage: usageLess(now.usage, before.usage), count: now.count - before.count };
  }
}
