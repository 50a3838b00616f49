// How long a call ran, and how long it waited. A transcript has only the times of the call and of its result, and between
// them lie the calls before it, its hooks and its approval.

import type { ToolCall } from "../../model/calls";
import { type FactOf, factsOf } from "../../model/facts";
import type { CallRecord, Harness, Verdict } from "../../model/interfaces/harness";
import { firstOf, groupBy, indexAtTime, sum } from "../../util/collections";
import type { Placed } from "../order";

/** A shorter delay may be the client's own work. */
const NOTABLE_MS = 10_000;

export interface Delays {
  /** When the calls of its round ended, the earliest first. */
  ends: number[];
  hooks: FactOf<"hook">[];
}

type Times = Pick<ToolCall, "durationMs" | "waitedMs" | "heldMs">;

export function loggedAt(facts: Placed[], type: "call" | "result"): number | undefined {
  return facts.find((fact) => fact.channel === "transcript" && fact.type === type)?.at;
}

function reportedWait(gates: FactOf<"gate">[]): number | undefined {
  const from = gates.find((gate) => gate.waits)?.at;
  const ran = gates.find((gate) => gate.channel === "hooks" && gate.durationMs !== undefined);
  const between = from && ran?.at ? Math.max(0, ran.at - (ran.durationMs ?? 0) - from) : undefined;
  return firstOf(gates, (gate) => gate.waitedMs) ?? between;
}

/** The hooks of one event run side by side. A result may be dated before those that follow its call. */
function hookTime(hooks: FactOf<"hook">[], end: number): number {
  const within = groupBy(hooks, ({ event, followsCall, at = Infinity }) =>
    !followsCall || at <= end ? event : undefined,
  );
  return sum(within.values(), (runs) => Math.max(...runs.map(({ durationMs = 0 }) => durationMs)));
}

export function timesOf(
  facts: Placed[],
  call: CallRecord,
  { outcome, decision }: Verdict,
  { timing, tools }: Harness,
  { ends, hooks }: Delays,
): Times {
  const gates = factsOf(facts, "gate");
  const timed = firstOf(gates, (gate) => gate.durationMs);
  const answered = reportedWait(gates);
  const waitedMs = decision.by === "human" ? answered : undefined;
  const [start, end] = [loggedAt(facts, "call"), loggedAt(facts, "result")];
  if (start === undefined || end === undefined || end < start) return { durationMs: timed, waitedMs };

  const since = (from: number): number => Math.max(0, end - from - hookTime(hooks, end) - (answered ?? 0));
  // What passed before another call of the round ended is that call's, so that no wait is told twice.
  const inTurn = since(Math.max(start, ends[indexAtTime(ends, end, Number) - 1] ?? start));
  if (outcome !== "ran") return { durationMs: timed, waitedMs };
  if (tools.questions?.includes(call.tool)) return { waitedMs: waitedMs ?? inTurn };
  const isRunning = factsOf(facts, "result").some(({ fingerprint }) => fingerprint?.running);
  const limit = isRunning ? undefined : timing?.longestRunMs(call);
  const elapsed = limit === undefined ? since(start) : inTurn;
  if (!timing || answered !== undefined) return { durationMs: timed ?? elapsed, waitedMs };

  const ranFrom = firstOf(gates, (gate) => gate.ranFrom);
  const ran = timed ?? (ranFrom === undefined ? undefined : Math.max(0, end - ranFrom));
  const held = inTurn - (ran ?? limit ?? Infinity);
  if (held < NOTABLE_MS) return { durationMs: timed ?? (ran === undefined ? elapsed : Math.min(ran, since(start))) };
  const isPerson = decision.by === "human" || timing.waitedForPerson(call, decision, held);
  return { durationMs: ran, [isPerson ? "waitedMs" : "heldMs"]: held };
}
