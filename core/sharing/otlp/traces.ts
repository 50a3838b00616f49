// A session as traces, one for each turn: which spans there are, under which, and when. Their attributes are costly,
// and are worked out only for those that are sent.

import type { ToolCall } from "../../model/calls";
import type { Fact } from "../../model/facts";
import { type Round, WARM_UP } from "../../model/rounds";
import { MAIN_THREAD, type Session, type Thread, type Turn } from "../../model/session";
import { groupBy } from "../../util/collections";
import { digest } from "../../util/digest";

interface Times {
  startedAt: number;
  endedAt: number;
}

export type Subject =
  | { of: "turn"; turn?: Turn; rounds: Round[] }
  | { of: "thread"; thread: Thread; rounds: Round[] }
  | { of: "round"; round: Round }
  | { of: "call"; call: ToolCall; round: Round };

export type PlannedSpan = Subject & Times & { id: string; parent?: string };

export interface Trace extends Times {
  id: string;
  /** Left out of the trace that holds the rounds of no turn. */
  turn?: Turn;
  rounds: Round[];
  /** The root comes last, as from any SDK: backends take it as the sign that the trace is whole. */
  steps: PlannedSpan[];
}

function covering(all: Times[]): Times {
  return {
    startedAt: all.reduce((at, { startedAt }) => Math.min(at, startedAt), Number.POSITIVE_INFINITY),
    endedAt: all.reduce((at, { endedAt }) => Math.max(at, endedAt), 0),
  };
}

/** A call ends when its result was logged. With no such time, it starts when its round's response ends. */
function callTimes({ durationMs = 0 }: ToolCall, round: Times, resultAt: number | undefined): Times {
  if (resultAt === undefined) return { startedAt: round.endedAt, endedAt: round.endedAt + durationMs };
  const startedAt = Math.max(round.startedAt, resultAt - durationMs);
  return { startedAt, endedAt: Math.max(startedAt, resultAt) };
}

function traceOf(
  session: Session,
  turn: Turn | undefined,
  rounds: Round[],
  resultTimes: Map<string, number | undefined>,
): Trace {
  const idOf = (...names: (string | undefined)[]): string => digest(JSON.stringify([session.id, ...names]));
  const root = idOf("turn", turn?.id);
  const threadRounds = groupBy(rounds, ({ thread, purpose }) =>
    thread === MAIN_THREAD || purpose === WARM_UP ? undefined : thread,
  );
  const parentIn = (thread: string): string => (threadRounds.has(thread) ? idOf("thread", thread) : root);

  const work = rounds.flatMap((round): PlannedSpan[] => {
    const parent = parentIn(round.thread);
    const times = { startedAt: round.startedAt, endedAt: round.startedAt + (round.durationMs ?? 0) };
    const calls = round.toolCalls.map((call): PlannedSpan => {
      const own = callTimes(call, times, resultTimes.get(String(call.refs.result)));
      return { of: "call", call, round, id: idOf("call", round.id, call.id), parent, ...own };
    });
    return [{ of: "round", round, id: idOf("round", round.id), parent, ...times }, ...calls];
  });

  const children = groupBy(work, (step) => step.parent);
  const calls = groupBy(work, (step) => (step.of === "call" ? step.call.id : undefined));
  const threads = session.threads.flatMap((thread): PlannedSpan[] => {
    const own = threadRounds.get(thread.id);
    if (!own) return [];
    const id = parentIn(thread.id);
    const caller = calls.get(thread.parentCall ?? "")?.find((step) => step.parent !== id);
    return [{ of: "thread", thread, rounds: own, id, parent: caller?.id ?? root, ...covering(children.get(id) ?? []) }];
  });

  const opening = turn ? [{ startedAt: turn.startedAt, endedAt: turn.startedAt }] : [];
  const times = covering([...opening, ...work]);
  const top: PlannedSpan = {
    of: "turn",
    turn,
    rounds: rounds.filter(({ thread }) => thread === MAIN_THREAD),
    id: root,
    ...times,
  };
  return { id: idOf("trace", turn?.id) + root, turn, rounds, steps: [...work, ...threads, top], ...times };
}

/** Ids come from the session's own, so that every export of a step gives it the same. */
export function tracesOf(session: Session, facts: readonly Fact[]): Trace[] {
  // On the wire a result is dated by the next request, which may be long after it.
  const results = facts.filter(({ type, channel }) => type === "result" && channel !== "wire");
  const resultTimes = new Map(results.map(({ ref, at }) => [String(ref), at]));
  const turns = new Map(session.turns.map((turn) => [turn.id, turn]));
  const byTurn = groupBy(session.rounds, (round) => turns.get(round.turn ?? "") ?? null);
  return [...(byTurn.has(null) ? [null] : []), ...session.turns].map((turn) =>
    traceOf(session, turn ?? undefined, byTurn.get(turn) ?? [], resultTimes),
  );
}
