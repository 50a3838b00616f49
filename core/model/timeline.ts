// The order in which a session is replayed: turns, their rounds, and under a round the subagents that it started.

import { groupBy } from "../util/collections";
import type { ToolCall } from "./calls";
import { inAgentLoop, type Round, WARM_UP } from "./rounds";
import type { Breach } from "./rules";
import { MAIN_THREAD, type Session, type Thread, type Turn } from "./session";

export type ReplayStep =
  | { kind: "turn"; id: string; turn: Turn }
  | { kind: "thread"; id: string; thread: Thread; rounds: Round[]; depth: number }
  /** `label` is its number within its thread, after its parent's. Side requests have none. */
  | { kind: "round"; id: string; round: Round; label: string; depth: number };

export type RoundStep = Extract<ReplayStep, { kind: "round" }>;

/** a to z, then aa. */
function letters(index: number): string {
  return (index < 26 ? "" : letters(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));
}

export function timelineOf({ turns, threads, rounds }: Pick<Session, "turns" | "threads" | "rounds">): ReplayStep[] {
  const byThread = groupBy(rounds, (round) => round.thread);
  const unplaced = new Map(threads.map((thread) => [thread.id, thread]));
  const startedBy = groupBy(threads, ({ parentCall }) => parentCall);
  const childrenOf = ({ toolCalls }: Round): string[] =>
    toolCalls.flatMap((call) => startedBy.get(call.id)?.map(({ id }) => id) ?? call.thread ?? []);
  const started = new Set(rounds.flatMap(childrenOf));
  const counts = new Map<string, number>();
  const steps: ReplayStep[] = [];

  const addRound = (round: Round, depth: number, prefix: string): void => {
    const isNumbered = inAgentLoop(round);
    const number = (counts.get(round.thread) ?? 0) + Number(isNumbered);
    counts.set(round.thread, number);
    const label = isNumbered ? `${prefix}${number}` : "";
    steps.push({ kind: "round", id: round.id, round, label, depth });
    const children = childrenOf(round);
    for (const [index, id] of children.entries())
      addThread(id, depth + 1, `${label}${children.length > 1 ? letters(index) : ""}.`);
  };
  const addThread = (id: string, depth: number, prefix: string): void => {
    const thread = unplaced.get(id);
    if (!thread) return;
    unplaced.delete(id);
    const own = byThread.get(id) ?? [];
    steps.push({ kind: "thread", id, thread, rounds: own, depth });
    for (const round of own) addRound(round, depth, prefix);
  };
  const addRounds = (own: Round[] = []): void => {
    for (const round of own) {
      if (round.thread === MAIN_THREAD || round.purpose === WARM_UP) addRound(round, 0, "");
      else if (round.kind === "auxiliary" && !started.has(round.thread) && byThread.get(round.thread)?.length === 1) {
        unplaced.delete(round.thread);
        addRound(round, 0, "");
      } else if (!started.has(round.thread)) addThread(round.thread, 1, "·");
    }
  };

  const byTurn = groupBy(rounds, (round) => round.turn ?? "");
  addRounds(byTurn.get(""));
  for (const turn of turns) {
    steps.push({ kind: "turn", id: turn.id, turn });
    addRounds(byTurn.get(turn.id));
  }
  for (const id of [...unplaced.keys()]) addThread(id, 1, "·");
  return steps;
}

/** Each round's number in the replay. */
export function roundLabels(session: Pick<Session, "turns" | "threads" | "rounds">): Map<string, string> {
  return labelsOf(timelineOf(session));
}

export function labelsOf(steps: ReplayStep[]): Map<string, string> {
  return new Map(steps.flatMap((step) => (step.kind === "round" ? [[step.id, step.label]] : [])));
}

/** A script stands for the calls that it makes. */
export function withoutScripts(calls: ToolCall[]): ToolCall[] {
  const scripts = new Set(calls.map(({ parent }) => parent));
  return calls.filter(({ id }) => !scripts.has(id));
}

/** The turn or round that holds what a person typed during a turn, or said about a call. */
export function stepOfTyped(
  { call, content = "" }: { call?: string; content?: string },
  { turns, rounds }: Pick<Session, "turns" | "rounds">,
): { turn: string } | { round: string } | undefined {
  const holds = ({ marks }: Round | Turn): boolean => marks.some(({ text }) => text === content);
  const round = rounds.find((own) => (call ? own.toolCalls.some(({ id }) => id === call) : holds(own)));
  const turn = round ? undefined : turns.find(holds);
  return round ? { round: round.id } : turn && { turn: turn.id };
}

/** A rule that is broken more often than this is marked once, so that it does not hide all else. */
const MARKED_BREACHES = 3;

export function withBreaches(session: Session, breaches: Breach[] = []): Session {
  if (breaches.length === 0) return session;
  const byRound = groupBy(breaches, ({ round }) => round);
  const placed = session.rounds.flatMap(({ id }) => byRound.get(id) ?? []);
  const byRule = groupBy(placed, ({ rule }) => rule.id);
  const counted = (breach: Breach): Breach => {
    const alike = byRule.get(breach.rule.id) ?? [];
    if (alike.length <= MARKED_BREACHES) return breach;
    return alike[0] === breach ? { ...breach, times: alike.length } : { ...breach, isRepeat: true };
  };
  const rounds = session.rounds.map((own) =>
    byRound.has(own.id) ? { ...own, breaches: byRound.get(own.id)?.map(counted) } : own,
  );
  return { ...session, rounds };
}

/** `times` are when a person found fault. What they did within a turn has its own mark already. */
export function withCorrections(session: Session, times: number[] = []): Session {
  if (times.length === 0) return session;
  const turns = session.turns.map(
    (turn): Turn => (times.includes(turn.startedAt) ? { ...turn, corrects: true } : turn),
  );
  return { ...session, turns };
}
