// A long session takes a while to assemble. Until that is done again, its newest rounds are made from its latest facts.

import type { Fact, LoadFact } from "../../model/facts";
import type { PriceBook } from "../../model/price-book";
import { inAgentLoop, type Round } from "../../model/vocabulary";
import { sum } from "../../util/collections";
import { type Assembled, assembleSession } from ".";
import { countsOf } from "./summary";
import { scaled } from "./windows";

/** The known rounds that are made again. The earlier half only lead up to the others. */
const OVERLAP = 8;
/** Few, and they bear on every round after them. */
const LASTING: Fact["type"][] = ["session", "prompt", "thread", "snapshot"];

/** The latest facts lack the start of the conversation, so what filled the window is taken from an earlier round. */
function withPast(round: Round, known: Round | undefined, before: Round | undefined): Round {
  if (round.fidelity === "exact") return { ...round, turn: known?.turn ?? round.turn, history: known?.history };
  if (known)
    return { ...round, turn: known.turn, history: known.history, fidelity: known.fidelity, window: known.window };
  const tokens = sum(Object.values(round.window), Number);
  return { ...round, history: undefined, window: before ? scaled(before.window, tokens) : round.window };
}

/** Undefined where the latest facts alone do not give the rounds that are known to be there. Alerts stay as they were. */
export function sketchSession(
  whole: Assembled,
  facts: Fact[],
  load: LoadFact,
  prices?: PriceBook,
): Assembled | undefined {
  const { session } = whole;
  const overlap = session.rounds.filter(inAgentLoop).slice(-OVERLAP);
  const [since = 0, from = 0] = [overlap[0]?.startedAt, overlap[OVERLAP / 2]?.startedAt];
  const latest = facts.filter(({ at = 0, type }) => at >= since || LASTING.includes(type));
  const tail = assembleSession(latest, load, () => [], undefined, {
    ...prices,
    learned: (model) => whole.learned.get(model) ?? prices?.learned?.(model),
  });
  const fresh = new Map(tail.session.rounds.map((round) => [round.id, round]));
  if (!overlap.slice(OVERLAP / 2).every(({ id }) => fresh.has(id))) return undefined;

  const rounds = session.rounds.map((known) => {
    const round = fresh.get(known.id);
    fresh.delete(known.id);
    return round && known.startedAt >= from ? withPast(round, known, undefined) : known;
  });
  for (const round of fresh.values()) {
    if (round.startedAt < from) continue;
    const before = rounds.findLast((other) => other.thread === round.thread && inAgentLoop(other));
    rounds.push(withPast({ ...round, turn: round.turn ?? before?.turn }, undefined, before));
  }
  const withNew = <Step extends { id: string }>(known: Step[], found: Step[]): Step[] => {
    const ids = new Set(known.map(({ id }) => id));
    return [...known, ...found.filter(({ id }) => !ids.has(id))];
  };
  const turns = withNew(
    session.turns,
    tail.session.turns.filter(({ startedAt }) => startedAt >= from),
  );
  return {
    session: {
      ...session,
      endedAt: Math.max(session.endedAt, tail.session.endedAt),
      counts: { ...session.counts, ...countsOf(rounds, turns) },
      turns,
      threads: withNew(session.threads, tail.session.threads),
      rounds,
    },
    learned: whole.learned,
    claims: new Map([...tail.claims, ...whole.claims]),
  };
}
