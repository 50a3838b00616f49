// What a session's rounds used and cost in all.

import type { Round } from "../../model/rounds";
import { allTokens, type Billed, roundUsage, type Totals, totalUsage, usageLess } from "../../model/usage";
import { sum } from "../../util/collections";

export function sessionTotals(rounds: Billed[]): Totals {
  const used = rounds.filter((round) => allTokens(round.usage) > 0);
  const unpriced = used.filter((round) => round.cost === null).length;
  return {
    usage: totalUsage(used.map((round) => round.usage)),
    cost: unpriced > 0 && unpriced === used.length ? null : sum(used, (round) => round.cost ?? 0),
    counts: {
      unpriced,
      undercounted: used.filter((round) => round.undercounted).length,
      estimated: used.filter((round) => round.estimated).length,
    },
  };
}

/** The totals of a session in which some rounds take the place of others. */
export function replaceInTotals(totals: Totals, before: Billed[], after: Billed[]): Totals {
  const [gone, come] = [sessionTotals(before), sessionTotals(after)];
  const count = (name: keyof Totals["counts"]): number => totals.counts[name] - gone.counts[name] + come.counts[name];
  const cost = (totals.cost ?? 0) - (gone.cost ?? 0) + (come.cost ?? 0);
  return {
    usage: totalUsage([usageLess(totals.usage, gone.usage), come.usage]),
    cost: cost === 0 && count("unpriced") > 0 ? null : cost,
    counts: { unpriced: count("unpriced"), undercounted: count("undercounted"), estimated: count("estimated") },
  };
}

export function totalsOfRounds(rounds: Round[]): Totals {
  return sessionTotals(
    rounds.map((round) => ({
      usage: roundUsage(round),
      cost: round.cost,
      undercounted: round.undercounted,
      estimated: round.estimated,
    })),
  );
}
