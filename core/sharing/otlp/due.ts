// When a turn is forwarded. Backends keep a span as it first came, so it must have settled by then.

import { inAgentLoop } from "../../model/rounds";
import { MAIN_THREAD, type Session } from "../../model/session";
import type { Trace } from "./traces";

/** The other channels' records of a turn come within this time of one another. */
const QUIET_MS = 5000;
/** A session that goes straight on is never quiet. */
const AGED_MS = 60_000;
/** Nothing marks the end of a turn whose agent was killed. An open call may still be waiting for a person. */
const ABANDONED_MS = { idle: 10 * 60_000, open: 60 * 60_000 };

function isOver({ turn, rounds }: Trace, { turns }: Session): boolean {
  const lasts = [...new Map(rounds.filter(inAgentLoop).map((round) => [round.thread, round])).values()];
  const wasFollowed = turn !== turns.at(-1);
  if (lasts.length === 0) return wasFollowed || turn?.end !== undefined || turn?.origin === "command";
  return lasts.every(({ end, thread }) => (end && !end.overruledBy) || (thread === MAIN_THREAD && wasFollowed));
}

/** The time from which the trace may be sent. `heardAt` is when the last evidence of its session came. */
export function dueAt(trace: Trace, session: Session, heardAt: number): number {
  // The last turn may be old by its own clock, and still be arriving.
  const agedAt = trace.turn === session.turns.at(-1) ? Number.POSITIVE_INFINITY : trace.endedAt + AGED_MS;
  if (isOver(trace, session)) return Math.min(heardAt + QUIET_MS, agedAt);
  const isOpen = trace.rounds.some(
    ({ state, toolCalls }) => state === "waiting" || toolCalls.some(({ outcome }) => outcome === "pending"),
  );
  return heardAt + ABANDONED_MS[isOpen ? "open" : "idle"];
}

/** The time at which to do the last sending before a stop: all that is over is due, and nothing is yet abandoned. */
export const closingTime = (now: number): number => now + QUIET_MS;
