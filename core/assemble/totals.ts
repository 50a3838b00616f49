// A forked session holds copies of its parent's requests. Each request counts in one session only.

import { compareText, sum } from "../collections";
import { allTokens, totalUsage } from "../usage";
import type { Usage } from "../vocabulary";

/** A session that holds a request. */
export interface Holder {
  session: string;
  endedAt: number;
  /** 2: it was seen to make the request; 1: nothing is known; 0: it is known to hold a copy. */
  claim: number;
  usage: Usage;
}

export function outranks(a: Holder, b: Holder): boolean {
  const order = allTokens(a.usage) - allTokens(b.usage) || a.claim - b.claim || b.endedAt - a.endedAt;
  return (order || compareText(b.session, a.session)) > 0;
}

export function sessionTotals(rounds: { usage: Usage; cost: number | null }[]): {
  usage: Usage;
  cost: number | null;
  unpriced: number;
} {
  const used = rounds.filter((round) => allTokens(round.usage) > 0);
  const unpriced = used.filter((round) => round.cost === null).length;
  return {
    usage: totalUsage(used.map((round) => round.usage)),
    cost: unpriced > 0 && unpriced === used.length ? null : sum(used, (round) => round.cost ?? 0),
    unpriced,
  };
}
