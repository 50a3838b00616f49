// A forked session holds copies of its parent's requests. Each request counts in one session only.

import type { Round } from "../../model/rounds";
import type { Usage } from "../../model/usage";
import {
  allTokens,
  type Billed,
  roundUsage,
  type Totals,
  totalUsage,
  usageLess,
  windowTokens,
} from "../../model/usage";
import { compareText, groupBy, sum } from "../../util/collections";

/** How sure it is that a session made a request itself. */
export const CLAIMS = { copied: 0, unknown: 1, listed: 2, seen: 3 };

/** A session that holds a request. */
export interface Holder {
  session: string;
  endedAt: number;
  claim: number;
  usage: Usage;
}

export function outranks(a: Holder, b: Holder): boolean {
  // A gateway may give unrelated requests one id. A copy has the same input, and was not seen to be sent.
  const seen = [a, b].filter(({ claim }) => claim === CLAIMS.seen).length;
  if (seen === 2 || (seen === 0 && windowTokens(a.usage) !== windowTokens(b.usage))) return false;
  const order = allTokens(a.usage) - allTokens(b.usage) || a.claim - b.claim || b.endedAt - a.endedAt;
  return (order || compareText(b.session, a.session)) > 0;
}

/** The sessions that could win a request or lose it when another holder comes or goes: of like copies, the strongest. */
export function contenders(holders: (Holder & { id: string })[]): string[] {
  const alike = groupBy(holders, ({ id, session, claim, usage }) =>
    JSON.stringify([id, claim === CLAIMS.seen ? session : windowTokens(usage)]),
  );
  return [...alike.values()].map((own) => own.reduce((best, next) => (outranks(next, best) ? next : best)).session);
}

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
