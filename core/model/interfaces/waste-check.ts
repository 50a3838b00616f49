// What the checks for waste share: which sums are worth a finding, and how their arithmetic is told.

import { formatCost, formatTokens } from "../../util/format";
import type { Example } from "../health";
import type { Sighting } from "../session-use";
import { type Amount, added, NOTHING } from "../waste";
import type { Detection, History, Seen } from "./check";

/** A finding needs both the sum and the share of the period's spend. */
export const WORTH_TELLING = { cost: 1, tokens: 1_000_000, share: 0.01, waitedMs: 10 * 60_000, sessions: 2 };
export const WORTH_A_WARNING = { cost: 20, share: 0.15 };
/** A saving that is less than this share of what is spared lies within the error of the estimates. */
const LEAST_MARGIN = 0.25;
const EXAMPLES = 3;

export function spentIn({ sessions }: History): Amount {
  return added(sessions.map(({ waste }) => waste.spent));
}

/** As in `41.00M tokens × $0.500 a million = $20.50`, at the mean price of the rounds. */
export function productOf({ tokens, cost }: Amount): string {
  const rate = tokens > 0 ? (cost / tokens) * 1e6 : 0;
  const count = tokens < 1e6 ? formatTokens(tokens) : `${(tokens / 1e6).toFixed(2)}M`;
  return `${count} tokens × $${rate.toFixed(rate < 0.995 ? 3 : 2)} a million = ${formatCost(cost)}`;
}

export interface Claim {
  /** A few words for the table of waste. */
  label: string;
  spared: Amount;
  /** What the change costs, and what that is for. */
  price?: Amount & { of: string };
  /** The change is one setting, and costs nothing but its price. */
  isPlain?: boolean;
}

export interface Reckoning extends Pick<Detection, "severity" | "cost" | "waste"> {
  isSmall: boolean;
  /** As in `$12.40` or `3.1M tokens`. */
  worth: string;
  arithmetic: string;
}

export function reckon({ label, spared, price, isPlain }: Claim, spent: Amount): Reckoning {
  const cost = Math.max(0, spared.cost - (price ?? NOTHING).cost);
  const tokens = Math.round(Math.max(0, spared.unpriced - (price ?? NOTHING).unpriced));
  const isCostly = (least: { cost: number; share: number }): boolean =>
    cost >= Math.max(least.cost, spent.cost * least.share, spared.cost * LEAST_MARGIN);
  const isLong = tokens >= Math.max(WORTH_TELLING.tokens, spent.unpriced * WORTH_TELLING.share);
  const less = price?.cost ? `, less ${price.of} (${productOf(price)}), leaves ${formatCost(cost)}` : "";
  const lessTokens = price?.unpriced ? `, less ${formatTokens(price.unpriced)} for ${price.of}` : "";
  const sums = [
    spared.tokens > 0 && `${productOf(spared)}${less}.`,
    spared.unpriced > 0 && `${formatTokens(spared.unpriced)} tokens of models with no known price${lessTokens}.`,
  ];
  const worth = [cost > 0 && formatCost(cost), tokens > 0 && `${formatTokens(tokens)} tokens`];
  return {
    severity: isPlain && isCostly(WORTH_A_WARNING) ? "warning" : "info",
    cost: cost > 0 ? cost : undefined,
    waste: { label, tokens: tokens || undefined },
    isSmall: !isCostly(WORTH_TELLING) && !isLong,
    worth: worth.filter(Boolean).join(" and "),
    arithmetic: sums.filter(Boolean).join(" "),
  };
}

/** The weightiest, one to a session, with the latest first. */
export function examplesOf(
  all: Seen<Sighting & { text?: string; weight: number }>[],
): Pick<Detection, "examples" | "seenIn"> {
  const chosen = new Map<string, Example & { at: number }>();
  for (const { use, at, round, text } of all.toSorted((a, b) => b.weight - a.weight))
    if (round && text && chosen.size < EXAMPLES && !chosen.has(use.session))
      chosen.set(use.session, { session: use.session, round, text, at });
  const examples = [...chosen.values()].sort((a, b) => b.at - a.at).map(({ at: _at, ...example }) => example);
  return { examples, seenIn: examples[0] && { session: examples[0].session, round: examples[0].round } };
}
