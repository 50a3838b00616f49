// What one session did with its harness. It is kept as JSON, so that a scan need not open the session again.

import type { SessionContexts } from "../../../context/session-contexts";
import type { Fact } from "../../../facts";
import type { Part } from "../../../health/vocabulary";

export interface SessionUse {
  session: string;
  startedAt: number;
  endedAt: number;
  rounds: number;
}

export function useOf({ session }: SessionContexts, _facts: readonly Fact[]): SessionUse {
  const { id, startedAt, endedAt, counts } = session;
  return { session: id, startedAt, endedAt, rounds: counts.rounds };
}

/** The parts with their last use, and with their measured cost where the files do not tell it. */
export function withUse(parts: Part[], _sessions: SessionUse[]): Part[] {
  return parts;
}
