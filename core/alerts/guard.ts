// What `reins run --guard` says to a looping agent.

import type { Alert, Source } from "../vocabulary";
import { isOpen } from "./describe";

/** By this opening, the replay knows the text for Reins' own. */
export const GUARD_OPENING = "Reins loop guard:";
export const GUARD_SOURCE: Source = { kind: "hook", hook: "reins run --guard" };

export function loopsAt(alerts: Alert[], calls: string[]): Alert[] {
  return alerts.filter(
    (alert) => alert.family === "loop" && isOpen(alert) && calls.some((call) => alert.calls?.includes(call)),
  );
}

export function guardText({ message }: Pick<Alert, "message">): string {
  return `${GUARD_OPENING} you seem to be in a loop. ${message} Doing it again is unlikely to help. Say what you have ruled out, then try a different approach, or stop and ask the user.`;
}
