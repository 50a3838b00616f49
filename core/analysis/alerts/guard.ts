// What `reins run --guard` says to a looping agent.

import type { Alert } from "../../model/alerts";
import { GUARD_OPENING, isOpen } from "../../model/alerts";
import type { Session } from "../../model/session";
import { maskText } from "../../util/secrets/masker";

export const isOpenLoop = (alert: Alert): boolean => alert.family === "loop" && isOpen(alert) && !alert.ended;

/** Some evidence arrives only after its calls have ended, so any loop that their thread is still in counts. */
export function loopsAt({ alerts, rounds }: Session, calls: string[]): Alert[] {
  const thread = rounds.findLast(({ toolCalls }) => toolCalls.some(({ id }) => calls.includes(id)))?.thread;
  const own = new Set(rounds.flatMap((round) => (round.thread === thread ? round.id : [])));
  return alerts.filter((alert) => isOpenLoop(alert) && own.has(alert.round));
}

/** The agent is waiting, so the session is not searched for secrets. A word that was cut cannot be judged, and goes. */
export function guardText({ message }: Pick<Alert, "message">): string {
  const masked = maskText(message.replace(/[!-~]+…/g, "…"));
  return `${GUARD_OPENING} you seem to be in a loop. ${masked} Doing it again is unlikely to help. Say what you have ruled out, then try a different approach, or stop and ask the user.`;
}
