// Where a session can be cut, so that no later fact refers to one that is left behind.

import { append } from "../../util/collections";
import type { Draft } from "../assemble/drafts";
import type { Cut, Workings } from "../assemble/earlier";
import { idleNames, namesGiven, namesUsed, threadName } from "./names";

/** In rounds. */
export interface Spacing {
  /** A shorter session is assembled whole each time. */
  first: number;
  /** At least so many lie between two checkpoints. */
  apart: number;
  /** So many stay after the last, for late evidence to join and for a loop to show in. */
  open: number;
}

export const SPACING: Spacing = { first: 32, apart: 8, open: 12 };
/** Of the main thread. */
const LEAD_IN = 3;

/** From when a name was first given until it was last used. */
interface Span {
  from: number;
  to: number;
  isThread: boolean;
}

/** Those that reach as far as `since`. */
function spansOf({ facts }: Workings, since: number): Span[] {
  const used = new Map<string, number[]>();
  for (const fact of facts)
    if (fact.at !== undefined && fact.at >= since) for (const name of namesUsed(fact)) append(used, name, fact.at);
  for (const name of idleNames(facts)) used.delete(name);
  return facts.flatMap((fact) => {
    const from = fact.at;
    if (from === undefined) return [];
    return namesGiven(fact).flatMap((name) => {
      const to = used.get(name)?.reduce((a, b) => Math.max(a, b)) ?? from;
      return to > from ? { from, to, isThread: name === threadName(fact.thread) } : [];
    });
  });
}

export const leadInStart = ({ first, leadIn }: Cut): number => (leadIn[0] ?? first).at;

/** Undefined where the rounds are too few, or something that began before each place goes on after it. */
export function findCut(workings: Workings, spacing: Spacing): Cut | undefined {
  const { drafts, open } = workings;
  if (open.length < spacing.apart + spacing.open) return undefined;
  const isMain = ({ round }: Draft): boolean => round.kind === "main";
  const mains = drafts.filter(isMain);
  const places = new Map(open.map((draft, index) => [draft, index]));
  const cuts = mains.slice(0, -1).flatMap((first, index): (Cut & { after: number }) | [] => {
    const place = places.get(first) ?? -1;
    if (index < LEAD_IN || place < spacing.apart || open[place - 1]?.at === first.at) return [];
    return { first, leadIn: mains.slice(index - LEAD_IN, index), after: open.length - place };
  });
  // The latest that leaves enough rounds open, else the one that leaves the most.
  const roomy = cuts.filter(({ after }) => after >= spacing.open).slice(-spacing.apart);
  const tried = [...roomy.toReversed(), ...cuts.filter(({ after }) => after < spacing.open)];
  if (tried.length === 0) return undefined;
  const spans = spansOf(workings, Math.min(...tried.map(({ first }) => first.at)));
  return tried.find((cut) =>
    spans.every(({ from, to, isThread }) => to < cut.first.at || from >= (isThread ? cut.first.at : leadInStart(cut))),
  );
}
