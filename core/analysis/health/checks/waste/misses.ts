// A thread's cache misses, each under the change that would have prevented it.

import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Rates } from "../../../../model/pricing";
import { MAIN_THREAD } from "../../../../model/session";
import { type Amount, amountOf, type Saving } from "../../../../model/waste";
import { LONG_LIFE_MS, SHORT_LIFE_MS } from "../../../../session/context/cache-miss";
import { explainedMiss } from "../../../../session/context/changes";
import { longWriteOf, type Step } from "../../../../session/context/rates";
import { formatDuration, formatTokens, shortModel } from "../../../../util/format";
import { pieceName } from "../../../alerts/pitfalls/requests";
import { compactedSize, summaryPrice } from "./compactions";
import type { Ledger } from "./ledger";

/** What tokens cost above their price from the cache. */
function premium(tokens: number, { freshRate, rates }: Step): Amount {
  return amountOf(tokens, freshRate === undefined ? undefined : freshRate - (rates?.cacheRead ?? 0));
}

/** Returns the tokens that a longer cache would have kept. */
function addMiss(
  ledger: Ledger,
  contexts: Contexts,
  steps: Step[],
  [before, step]: [Step, Step],
  short?: Saving,
): number {
  const { round } = step;
  const miss = explainedMiss(() => contexts, before.round, round);
  if (!miss) return 0;
  const { tokens, cause } = miss;
  const spare = (row: Saving, why: string, amount = premium(tokens, step)): void =>
    ledger.spare(row, amount, round, `${formatTokens(tokens)} tokens were paid for again ${why}.`);
  if (cause.kind === "model")
    spare(
      ledger.row("model_switch"),
      `when ${shortModel(cause.to ?? "a model")} took over from ${shortModel(cause.from ?? "another")}`,
    );
  else if (cause.kind === "differs")
    spare(ledger.row("changed_request", pieceName(contexts, cause.was)), "when it changed");
  else if (cause.kind === "unknown")
    spare(
      ledger.row("unexplained_miss", before.round.turn === round.turn ? "" : "turn"),
      `after only ${formatDuration(cause.idleMs)}`,
    );
  else {
    const why = `after a pause of ${formatDuration(cause.idleMs)}`;
    if (short && cause.idleMs <= LONG_LIFE_MS) {
      spare(short, why);
      return tokens;
    }
    // Nobody can compact in the middle of a turn, and nobody should where the summary costs more than it saves.
    if (before.round.turn === round.turn || round.thread !== MAIN_THREAD) return 0;
    const dropped = amountOf(Math.min(tokens, step.window - compactedSize(steps)), step.freshRate);
    const price = summaryPrice(before.window, before);
    ledger.row("long_pause").hadOccasion = true;
    if (dropped.cost <= price.cost && dropped.unpriced <= 0) return 0;
    spare(ledger.row("long_pause"), why, dropped);
    ledger.pay(ledger.row("long_pause"), { ...price, unpriced: 0 });
  }
  return 0;
}

/** What a round on a cheaper model would have cost more on the thread's first, whose cache would have held. */
function priceOfStaying({ round, usage, window, rates, isMiss }: Step, before: Step, first: Step): Amount | undefined {
  if (round.model === first.round.model || !rates || !first.rates) return undefined;
  const kept = isMiss ? Math.min(window, before.window) : usage.cacheRead;
  const costAt = ({ cacheRead, cacheWrite, output }: Rates): number =>
    kept * cacheRead + (window - kept) * cacheWrite + usage.output * output;
  const cost = costAt(first.rates) - costAt(rates);
  return cost > 0 ? { tokens: window + usage.output, cost, unpriced: 0 } : undefined;
}

export function addMisses(ledger: Ledger, contexts: Contexts, steps: Step[]): void {
  const canLengthen = contexts.harness.economies?.longCache && steps.some(({ usage }) => usage.cacheWrite > 0);
  const kind = steps[0]?.round.thread === MAIN_THREAD ? "main" : "subagent";
  const short = canLengthen ? ledger.row("short_cache", kind) : undefined;
  for (const [index, step] of steps.entries()) {
    if (!step.isOwn) continue;
    const before = steps[index - 1];
    const idleMs = before ? step.round.startedAt - before.round.startedAt : 0;
    if (short && idleMs > SHORT_LIFE_MS && idleMs <= LONG_LIFE_MS) short.hadOccasion = true;
    if (idleMs > LONG_LIFE_MS && step.restarts) ledger.row("long_pause").hadOccasion = true;
    const kept = before && step.isMiss ? addMiss(ledger, contexts, steps, [before, step], short) : 0;
    const staying = before && priceOfStaying(step, before, steps[0] ?? before);
    if (staying) ledger.pay(ledger.row("model_switch"), staying);
    const written = step.usage.cacheWrite - longWriteOf(step) - kept;
    if (short && step.rates && written > 0)
      ledger.pay(short, amountOf(written, step.rates.longCacheWrite - step.rates.cacheWrite));
  }
}
