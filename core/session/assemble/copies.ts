// A forked session holds copies of its parent's requests. Each request counts in one session only.

import { allTokens, type Usage, windowTokens } from "../../model/usage";
import { compareText, groupBy } from "../../util/collections";

/** How sure it is that a session made a request itself. */
export const CLAIMS = { copied: 0, unknown: 1, listed: 2, seen: 3 };

/** A session that holds a request. */
export interface Holder {
  session: string;
  endedAt: number;
  claim: number;
  usage: Usage;
}

/** When each round of a session started, by id. */
export type Starts = ReadonlyMap<string, number>;

/** Negative where the first of two sessions looks like the original, and positive where the second does. */
export type CompareAge = (a: string, b: string) => number;

/**
 * A fork is made of what its original had by then. So the original is the first to have a round that the other lacks,
 * unless the other ended before that. Once both have gone on, no later round changes this.
 */
export function compareAge(a: Starts, b: Starts): number {
  return partingOf(a, b) - partingOf(b, a);
}

/** The start of its first round that the other lacks, or else of its last round. */
function partingOf(own: Starts, other: Starts): number {
  let [firstOwn, last] = [Infinity, 0];
  for (const [id, at] of own) {
    if (!other.has(id)) firstOwn = Math.min(firstOwn, at);
    last = Math.max(last, at);
  }
  return Math.min(firstOwn, last);
}

export function outranks(a: Holder, b: Holder, byAge: CompareAge): boolean {
  // A gateway may give unrelated requests one id. A copy has the same input, and was not seen to be sent.
  const seen = [a, b].filter(({ claim }) => claim === CLAIMS.seen).length;
  if (seen === 2 || (seen === 0 && windowTokens(a.usage) !== windowTokens(b.usage))) return false;
  const order = allTokens(a.usage) - allTokens(b.usage) || a.claim - b.claim || byAge(b.session, a.session);
  return (order || b.endedAt - a.endedAt || compareText(b.session, a.session)) > 0;
}

/** The sessions that could win a request or lose it when another holder comes or goes: of like copies, the strongest. */
export function contenders(holders: (Holder & { id: string })[], byAge: CompareAge): string[] {
  const alike = groupBy(holders, ({ id, session, claim, usage }) =>
    JSON.stringify([id, claim === CLAIMS.seen ? session : windowTokens(usage)]),
  );
  return [...alike.values()].map(
    (own) => own.reduce((best, next) => (outranks(next, best, byAge) ? next : best)).session,
  );
}
