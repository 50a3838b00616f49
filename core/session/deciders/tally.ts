// Who decided how much of a session, beyond the usual: a person asks, the model works until it is done, and a standing
// rule lets its calls run.

import type { ToolCall } from "../../model/calls";
import type { Decider, Decision } from "../../model/decisions";
import { isPlainEnd } from "../../model/decisions";
import { isRoutine } from "../../model/notable";
import type { Mark, Round } from "../../model/rounds";
import type { Session, Turn } from "../../model/session";
import { isAutomatic } from "../../model/session";
import type { ReplayStep } from "../../model/timeline";
import { sum } from "../../util/collections";
import { formatDuration, plural } from "../../util/format";

const DECIDERS: readonly Decider[] = ["model", "rule", "human", "mixed", "host", "api"];

const callsOf = ({ toolCalls }: Round): ToolCall[] =>
  toolCalls.filter((call) => call.outcome !== "pending" && !isRoutine(call));
const startOf = (turn: Turn): Decision[] => (isAutomatic(turn) ? [turn.start] : []);
const marksOf = ({ marks }: Round | Turn, kind: Mark["kind"]): Decision[] =>
  marks.flatMap((mark) => (mark.kind === kind && mark.start) || []);

function endOf(step: Round | Turn): Decision[] {
  const { end } = step;
  return end && !end.overruledBy && !isPlainEnd(end) && (!("kind" in step) || step.kind === "main") ? [end] : [];
}

const overrulingOf = ({ end }: Round | Turn): Decision[] => (end?.overruledBy ? [end.overruledBy] : []);

/** Those that `sharesOf` counts. */
export function decisionsOf(step: ReplayStep): Decision[] {
  if (step.kind === "thread") return [];
  const own = step.kind === "turn" ? step.turn : step.round;
  return [
    ...(step.kind === "turn" ? startOf(step.turn) : callsOf(step.round).map(({ decision }) => decision)),
    ...marksOf(own, "step"),
    ...marksOf(own, "compaction"),
    ...endOf(own),
    ...overrulingOf(own),
  ];
}

/** For each decider that is known to have had an unusual part, that part as a phrase. */
export function sharesOf({ turns, rounds }: Pick<Session, "turns" | "rounds">): { by: Decider; phrase: string }[] {
  const calls = rounds.flatMap(callsOf);
  const steps = [...turns, ...rounds];
  const [starts, ends, overrulings] = [turns.flatMap(startOf), steps.flatMap(endOf), steps.flatMap(overrulingOf)];
  const decidedSteps = steps.flatMap((step) => marksOf(step, "step"));
  const compactions = steps.flatMap((step) => marksOf(step, "compaction"));
  return DECIDERS.flatMap((by) => {
    const own = calls.filter(({ decision }) => decision.by === by);
    const count = (decisions: Decision[]): number => decisions.filter((decision) => decision.by === by).length;
    const ran = own.filter(({ outcome }) => outcome === "ran").length;
    const denied = own.filter(({ outcome }) => outcome === "denied").length;
    const invalid = own.filter(({ outcome }) => outcome === "invalid").length;
    const answered = own.filter(({ outcome, resultBy }) => outcome === "never_ran" && resultBy).length;
    const parts: [number, (count: number) => string][] = [
      [count(starts), (n) => `started ${plural(n, "turn")}`],
      [ran, (n) => `allowed ${n}`],
      [denied, (n) => `stopped ${n}`],
      [invalid, (n) => `found ${plural(n, "call")} invalid`],
      [answered, (n) => `answered ${n}`],
      [own.length - ran - denied - invalid - answered, (n) => `cancelled ${n}`],
      [count(ends), (n) => `ended ${plural(n, "turn")}`],
      [count(overrulings), (n) => `overruled ${plural(n, "end")}`],
      [count(decidedSteps), (n) => `decided ${plural(n, "step")}`],
      [count(compactions), (n) => `started ${plural(n, "compaction")}`],
      [sum(own, (call) => call.waitedMs ?? 0), (ms) => `took ${formatDuration(ms)} to answer`],
    ];
    const phrase = parts.flatMap(([amount, words]) => (amount > 0 ? words(amount) : [])).join(", ");
    return phrase ? { by, phrase } : [];
  });
}
