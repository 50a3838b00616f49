import type { Alert } from "../../../model/alerts";
import { isOpen } from "../../../model/alerts";
import type { Detection } from "../../../model/interfaces/check";
import {
  across,
  countSessions,
  inSessions,
  isUntouchedSince,
  type Mask,
  recordedCheck,
  recurrenceOf,
  seenIn,
  tooFew,
} from "../../../model/interfaces/check";
import type { Pitfall } from "../../../model/session-use";
import { groupBy } from "../../../util/collections";
import { withSlashes } from "../../../util/recorded-paths";
import { preview } from "../../../util/text";
import { DETECTORS } from "../../alerts";
import { cacheBreak } from "../../alerts/pitfalls/cache-break";
import { hookBlocksAll } from "../../alerts/pitfalls/hook-blocks-all";
import { hookFailedOpen } from "../../alerts/pitfalls/hook-failed-open";
import { hookOutputUnseen } from "../../alerts/pitfalls/hook-output-unseen";
import { brokenLesson } from "../../alerts/project/broken-lesson";

const MIN_SESSIONS = 3;
const CLEAN_SESSIONS = 5;
/** Other checks report these. */
const REPORTED = [hookFailedOpen, hookBlocksAll, hookOutputUnseen, brokenLesson, cacheBreak].map(({ kind }) => kind);

export function pitfallsOf(alerts: Alert[], mask: Mask): Pitfall[] {
  return alerts
    .filter((alert) => alert.family === "pitfall" && isOpen(alert) && !REPORTED.includes(alert.kind))
    .map(({ id, kind, at, round, message, advice, known, source }) => ({
      id,
      kind,
      at,
      round,
      message: preview(mask(message), 300),
      advice: mask(advice),
      known,
      path: source?.path && withSlashes(source.path),
      line: source?.line,
    }));
}

export const recurringPitfall = recordedCheck(
  {
    name: "recurring-pitfall",
    title: "Recurring pitfall",
    lacks: (_subject, { sessions }) => tooFew(MIN_SESSIONS, sessions),
    description: `The same pitfall raised an alert in ${MIN_SESSIONS} or more sessions. Dismissed and muted alerts do not count. It clears after ${CLEAN_SESSIONS} sessions without it, or at once when the harness file that it is about changes, and comes back if the pitfall does.`,
  },
  ({ files, project }, history) => {
    const harnessPaths = new Set(history.sessions.flatMap(({ loaded }) => Object.keys(loaded)));
    for (const { path } of files) harnessPaths.add(path);
    // The same slip in different source files is one pitfall.
    const homeOf = ({ known, path }: Pitfall): string | undefined =>
      path && (known || harnessPaths.has(path)) ? path : undefined;
    const pitfalls = across(history.sessions, (use) => use.pitfalls);
    const groups = groupBy(pitfalls, (one) => [one.kind, one.known?.name, homeOf(one)].join("\0"));
    return [...groups.values()].flatMap((own): Detection[] => {
      const last = own.at(-1);
      if (!last || countSessions(own) < MIN_SESSIONS) return [];
      const clean = history.sessions.filter(({ startedAt, calls }) => startedAt > last.at && calls > 0);
      const home = homeOf(last);
      const isUnchanged = !home || files.some((file) => file.path === home && isUntouchedSince(last.at, file));
      if (!isUnchanged || countSessions(clean) >= CLEAN_SESSIONS) return [];
      const name = last.known?.name ?? DETECTORS.find(({ kind }) => kind === last.kind)?.title ?? last.kind;
      const ignored = countSessions(own.filter(({ known }) => known?.wasInWindow));
      const despite = ignored > 0 ? ` Its text was in the window in ${ignored} of them.` : "";
      return [
        {
          severity: "warning",
          path: home ?? project,
          line: home ? last.line : undefined,
          about: last.known?.name ?? last.kind,
          message: `The pitfall “${name}” keeps coming back.`,
          evidence: `It was seen ${inSessions(own, history)}.${despite} The last time: ${last.message}`,
          fix: `${last.advice} \`reins learn ${last.id.slice(0, 12)}\` drafts a lesson from it.`,
          alert: last.id,
          seenIn: seenIn(last),
          ...recurrenceOf(own, ({ message }) => message),
        },
      ];
    });
  },
);
