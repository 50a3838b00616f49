import type { Claim, Fact, Signals } from "../../model/facts";

/** `head` is the fact that held the hints. */
export interface LoggedEvent {
  head: Fact;
  hints: Signals;
  facts: Fact[];
}

/** A new fact with the origin of another. */
export function madeFrom({ harness, session, channel, at, thread, part, ref, key }: Fact, claim: Claim): Fact {
  return { harness, session, channel, at, thread, part, ref, key: `${key}:${claim.type}`, ...claim };
}
