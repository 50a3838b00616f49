import type { Round } from "../model/rounds";
import type { Session } from "../model/session";

/** A session with only the rounds that changed since some revision, so that a live view need not fetch them all. */
export interface SessionUpdate {
  revision: number;
  head: Omit<Session, "rounds">;
  /** The ids of all its rounds. */
  order: string[];
  changed: Round[];
}

export function applyUpdate(known: readonly Round[], { head, order, changed }: SessionUpdate): Session {
  const byId = new Map([...known, ...changed].map((round) => [round.id, round]));
  return { ...head, rounds: order.flatMap((id) => byId.get(id) ?? []) };
}
