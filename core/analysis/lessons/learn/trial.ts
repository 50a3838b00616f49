// Tries a draft on a project's recorded sessions.

import type { Session } from "../../../model/session";
import { roundLabels } from "../../../model/timeline";
import { plural } from "../../../util/format";
import type { Trial, TrialHit } from "./lesson";

/** `id` is the call's or the alert's. */
export type Firing = Omit<TrialHit, "session" | "label"> & { id: string };

export type Probe = (session: Session) => Firing[];

export function runTrial(history: Iterable<Session>, basis: Trial["basis"], probe: Probe): Trial {
  const hits = new Map<string, TrialHit>();
  let sessionsTried = 0;
  for (const session of history) {
    sessionsTried++;
    const firings = probe(session);
    const labels = firings.length > 0 ? roundLabels(session) : undefined;
    // A fork holds copies of its parent's calls.
    for (const { id, round, ...rest } of firings)
      if (!hits.has(`${round}\0${id}`))
        hits.set(`${round}\0${id}`, { session: session.id, round, label: labels?.get(round) ?? "", ...rest });
  }
  const all = [...hits.values()];
  const sessions = new Set(all.map(({ session }) => session)).size;
  const count = `${plural(all.length, "time")} in ${plural(sessions, "session")}, of ${sessionsTried} recorded`;
  const fired =
    all.length > 0
      ? `It would have fired ${count}.`
      : `It would not have fired in the ${plural(sessionsTried, "recorded session")}.`;
  const summary = basis === "pattern" ? fired : `It has no pattern to try. Alerts of this kind were raised ${count}.`;
  return { summary, basis, times: all.length, sessions, sessionsTried, hits: all };
}
