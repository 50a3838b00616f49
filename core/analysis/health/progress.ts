// Whether a fault that history shows has stopped. It goes by the sessions alone, so it holds for any change, whoever made it.

import type { Progress, Tally } from "../../model/health";
import { formatDay, localDay } from "../../util/days";

/** A session in which the fault could have shown. A session and its forks are one. */
export interface Occasion {
  /** When it failed last, or else when it had the occasion. */
  at: number;
  failed: boolean;
  /** It ran with the harness from before the change, as on an older branch. */
  lacksChange?: boolean;
}

/** An edit of the harness that was aimed at the fault, or took its cause away. */
export type Change = Pick<Progress, "changedAt" | "commit">;

/** How unlikely the clean sessions must be, had nothing changed. More is asked where no change is known. */
const BY_CHANCE = { changed: 0.15, unchanged: 0.03 };
const LEAST_CLEAN = { changed: 2, unchanged: 3 };

function tally(occasions: Occasion[]): Tally {
  return { failed: occasions.filter(({ failed }) => failed).length, of: occasions.length };
}

function isConfirmed(before: Tally, clean: number, kind: keyof typeof BY_CHANCE): boolean {
  return clean >= LEAST_CLEAN[kind] && (1 - before.failed / (before.of + 1)) ** clean <= BY_CHANCE[kind];
}

/** The latest failure that followed enough clean sessions for the fault to have counted as fixed. */
function relapseIn(occasions: Occasion[]): { stopped: number; back: number } | undefined {
  let found: { stopped: number; back: number } | undefined;
  let [failed, stopped] = [0, 0];
  const allFailed = tally(occasions).failed;
  for (const [index, occasion] of occasions.entries()) {
    if (!occasion.failed) continue;
    // Of many gaps, one is long by chance, so the one that counts must be twice as long.
    const around = { failed: allFailed, of: occasions.length - (index - stopped) };
    if (failed > 1 && isConfirmed(around, Math.floor((index - stopped) / 2), "unchanged"))
      found = { stopped, back: index };
    [failed, stopped] = [failed + 1, index + 1];
  }
  return found;
}

export function progressOf(all: Occasion[], change?: Change): Progress {
  const inTime = all.toSorted((a, b) => a.at - b.at);
  // Before its first failure the cause may not have been there.
  const occasions = inTime.slice(
    Math.max(
      0,
      inTime.findIndex(({ failed }) => failed),
    ),
  );
  const { changedAt } = change ?? {};
  const isSince = ({ at, lacksChange }: Occasion): boolean => changedAt !== undefined && at > changedAt && !lacksChange;
  const [before, since] = [tally(occasions.filter((own) => !isSince(own))), tally(occasions.filter(isSince))];
  if (changedAt !== undefined && before.failed > 0 && since.failed === 0)
    return { state: isConfirmed(before, since.of, "changed") ? "fixed" : "changed", before, since, ...change };

  const stopped = occasions.findLastIndex(({ failed }) => failed) + 1;
  const [failing, clean] = [tally(occasions.slice(0, stopped)), tally(occasions.slice(stopped))];
  if (isConfirmed(failing, clean.of, "unchanged")) return { state: "fixed", before: failing, since: clean };
  if (changedAt !== undefined && before.failed > 0) return { state: "reopened", before, since, ...change };
  const relapse = relapseIn(occasions);
  if (!relapse) return { state: "open", before: tally(occasions) };
  const [first, then] = [occasions.slice(0, relapse.stopped), occasions.slice(relapse.stopped)];
  return { state: "reopened", before: tally(first), since: tally(then) };
}

/** Undefined while there is nothing to tell but the finding itself. */
export function progressSentence({ state, before, since, changedAt }: Progress): string | undefined {
  if (!since) return undefined;
  const counts = `${before.failed} of ${before.of} before, ${since.failed} of ${since.of} since`;
  const when = changedAt === undefined ? "" : ` on ${formatDay(localDay(changedAt), true)}`;
  if (state === "fixed") return `Fixed${when}: ${counts}.`;
  if (state === "reopened") return `It came back${when && ` after the change${when}`}: ${counts}.`;
  const sofar = since.of > 0 ? counts : "no session has had the occasion since";
  return `Changed${when}, not yet confirmed: ${sofar}.`;
}
