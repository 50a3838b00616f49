import { countSessions, type Detection, inSessions, recordedCheck, type Seen } from "../../../model/interfaces/check";
import { examplesOf, WORTH_TELLING } from "../../../model/interfaces/waste-check";
import type { ApprovalWait } from "../../../model/waste";
import { groupBy, median, sum } from "../../../util/collections";
import { formatDuration, plural } from "../../../util/format";
import { adviceOf } from "./waste/findings";

/** Whoever stays away for longer was not waiting for the work. */
const LONGEST_MINUTES = 30;
const MIN_WAITS = 3;

/** Each wait with the time that no earlier one covers, in any thread or session. */
function withoutOverlaps(waits: Seen<ApprovalWait>[]): Seen<ApprovalWait & { weight: number }>[] {
  let covered = -Infinity;
  return waits
    .toSorted((a, b) => a.at - b.at)
    .map((wait) => {
      const [from, to] = [Math.max(wait.at, covered), wait.at + Math.min(wait.ms, LONGEST_MINUTES * 60_000)];
      covered = Math.max(covered, to);
      return { ...wait, weight: Math.max(0, to - from) };
    });
}

export const approvalWait = recordedCheck(
  {
    name: "approval-wait",
    title: "Waiting for approval",
    description: `Calls waited at a permission prompt and were then approved, ${MIN_WAITS} times or more and for ${WORTH_TELLING.waitedMs / 60_000} minutes in all. Edits and other calls are reported separately. A wait counts for ${LONGEST_MINUTES} minutes at most, and waits at the same time count once. Refusals and questions do not count.`,
  },
  ({ project }, history) => {
    const all = withoutOverlaps(
      history.sessions.flatMap((use) => use.waste.approvals.map((wait) => ({ ...wait, use }))),
    );
    return [...groupBy(all, ({ isEdit }) => (isEdit ? "edits" : "commands and other calls"))].flatMap(
      ([what, waits]): Detection[] => {
        const [waitedMs, whole] = [sum(waits, ({ weight }) => weight), sum(waits, ({ ms }) => ms)];
        const sessions = countSessions(waits);
        if (waitedMs < WORTH_TELLING.waitedMs || waits.length < MIN_WAITS || sessions < WORTH_TELLING.sessions)
          return [];
        const usual = formatDuration(median(waits.map(({ ms }) => ms)) ?? 0);
        const less = `, less ${formatDuration(whole - waitedMs)} that overlapped or came after a wait's first ${LONGEST_MINUTES} minutes`;
        return [
          {
            severity: "info",
            path: project,
            about: `approval of ${what}`,
            message: `The agent stood still for ${formatDuration(waitedMs)} until ${what} were approved.`,
            evidence: `${plural(waits.length, "wait")} ${inSessions(waits, history)}, with a median of ${usual}: ${formatDuration(whole)} in all${whole > waitedMs ? less : ""}.`,
            fix:
              adviceOf(waits, ({ acceptEdits, askLess }) => (what === "edits" && acceptEdits) || askLess) ||
              "Allow ahead of time what you always approve.",
            sessions,
            times: waits.length,
            waitedMs,
            waste: { label: `Waiting for approval of ${what}` },
            ...examplesOf(waits),
          },
        ];
      },
    );
  },
);
