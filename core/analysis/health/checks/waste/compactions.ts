// A thread as it would have gone had it been compacted sooner. The sizes are those of real compactions.

import { type Amount, added, amountOf } from "../../../../model/waste";
import { isClaimable, type Step } from "../../../../session/context/rates";
import { formatTokens } from "../../../../util/format";
import type { Ledger } from "./ledger";

export const LARGE_TOKENS = 100_000;
export const SUMMARY_TOKENS = 5000;
/** The summary, and the files that the agent reads again after it. */
export const CARRIED_TOKENS = 30_000;
/** With less room than this after a compaction, the next would follow at once. */
const LEAST_ROOM = 20_000;
/** A client that compacts at the limit still runs a round or two above it. */
const OVERSHOOT = 1.15;

/** The window after a compaction: what the thread began with, but for its conversation, and what is carried over. */
export function compactedSize([first]: Step[]): number {
  const { user = 0, model = 0, tool_result = 0, summary = 0 } = first?.round.window ?? {};
  return Math.max(0, (first?.window ?? 0) - user - model - tool_result - summary) + CARRIED_TOKENS;
}

/** Reading a window once more and writing its summary. */
export function summaryPrice(window: number, { keptRate, rates }: Step): Amount {
  return added([amountOf(window, keptRate), amountOf(SUMMARY_TOKENS, rates?.output)]);
}

/** Returns the steps before which it would have been compacted. */
export function addCompactions(ledger: Ledger, steps: Step[]): Set<Step> {
  const compacted = new Set<Step>();
  const size = compactedSize(steps);
  if (size > LARGE_TOKENS - LEAST_ROOM) return compacted;
  const isLarge = steps.some(({ window }) => window > LARGE_TOKENS * OVERSHOOT);
  if (steps.some(({ restarts, isOwn }) => restarts && isOwn)) ledger.row("large_context").hadOccasion = true;
  let dropped = 0;
  for (const step of steps) {
    const { window, round } = step;
    dropped = step.restarts ? 0 : Math.min(dropped, Math.max(0, window - size));
    if (window - dropped > LARGE_TOKENS) {
      const price = added([summaryPrice(window - dropped, step), amountOf(CARRIED_TOKENS, step.freshRate)]);
      if (step.isOwn) ledger.pay(ledger.row("large_context"), price);
      compacted.add(step);
      dropped = window - size;
    }
    if (dropped === 0 || !isLarge || !isClaimable(step)) continue;
    const text = `A round on ${formatTokens(window)} tokens, where ${formatTokens(window - dropped)} would have been left.`;
    ledger.spare(ledger.row("large_context"), amountOf(dropped, step.keptRate), round, text);
  }
  return compacted;
}
