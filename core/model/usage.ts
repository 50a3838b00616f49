import { formatCost, formatTokens } from "../util/format";
import type { Round } from "./rounds";
import type { Counts } from "./session";
import { SOURCE_KINDS, type SourceKind, type SourceSizes } from "./sources";

/** `input` leaves out cached tokens. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export function totalUsage(usages: Iterable<Usage | undefined>): Usage {
  const total: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (const usage of usages) {
    if (!usage) continue;
    total.input += usage.input;
    total.output += usage.output;
    total.cacheRead += usage.cacheRead;
    total.cacheWrite += usage.cacheWrite;
  }
  return total;
}

/** No count goes below zero. */
export function usageLess(whole: Usage, part: Usage): Usage {
  const left = (field: keyof Usage): number => Math.max(0, whole[field] - part[field]);
  return { input: left("input"), output: left("output"), cacheRead: left("cacheRead"), cacheWrite: left("cacheWrite") };
}

/** Every token that the model was given, cached or not. */
export function windowTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function allTokens(usage: Usage): number {
  return windowTokens(usage) + usage.output;
}

/** Every request has some input, so here it was not counted. */
export function isOutputOnly(usage: Usage): boolean {
  return usage.output > 0 && windowTokens(usage) === 0;
}

/** One round's, retries included. */
export interface Billed {
  usage: Usage;
  cost: number | null;
  undercounted?: boolean;
  estimated?: boolean;
}

export interface Totals {
  usage: Usage;
  cost: number | null;
  counts: Pick<Counts, "unpriced" | "undercounted" | "estimated">;
}

/** `undercounted`: some of its rounds' counts are placeholders. */
export function describeTokens(tokens: number, undercounted?: number | boolean): string {
  return `${undercounted ? "≥ " : ""}${formatTokens(tokens)}`;
}

export function describeCost({ cost, counts }: Omit<Totals, "usage">): string {
  return formatCost(cost, counts.unpriced || counts.undercounted, counts.estimated);
}

export function describeUsage(usage: Usage, undercounted?: number | boolean): string {
  const output = `${describeTokens(usage.output, undercounted)} out`;
  return isOutputOnly(usage) ? output : `${formatTokens(windowTokens(usage))} in, ${output}`;
}

/** What the round used, failed attempts included. */
export function roundUsage(round: Round): Usage {
  return totalUsage([round.usage, ...round.retries.map((retry) => retry.usage)]);
}

/** Providers cache nothing shorter, and a smaller shortfall comes of where the cache marker stood. */
const MIN_CACHED_TOKENS = 1024;

/** The tokens that one request left in the cache and the next paid for again. Zero where that is no real miss. */
export function lostFromCache(previous: Usage | undefined, next: Usage | undefined): number {
  if (!previous || !next) return 0;
  const cached = previous.cacheRead + previous.cacheWrite;
  const lost = Math.min(cached - next.cacheRead, next.cacheWrite + next.input);
  return lost >= Math.max(MIN_CACHED_TOKENS, cached / 10) ? lost : 0;
}

export function addSizes(all: (SourceSizes | undefined)[]): SourceSizes {
  const total: SourceSizes = {};
  const add = (kind: SourceKind, size: number | undefined): void => {
    if (size) total[kind] = (total[kind] ?? 0) + size;
  };
  for (const sizes of all) if (sizes) for (const kind of SOURCE_KINDS) add(kind, sizes[kind]);
  return total;
}
