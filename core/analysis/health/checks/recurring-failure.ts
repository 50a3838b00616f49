import type { Severity } from "../../../model/health";
import {
  type Detection,
  type History,
  recordedCheck,
  type Subject,
  seenIn,
  tooFew,
} from "../../../model/interfaces/check";
import { sum, uniqueBy } from "../../../util/collections";
import { plural } from "../../../util/format";
import { resolveFrom } from "../../../util/recorded-paths";
import { wholeWords } from "../../../util/text";
import { progressOf } from "../progress";
import { MAX_CAUSE } from "./failures/cause";
import { isOutside, markOf } from "./failures/forms";
import { type Group, groupsOf } from "./failures/groups";
import { fixOf, habitOf, messageOf, wayOutOf } from "./failures/wording";

const MIN_SESSIONS = 3;

function severityOf({ kind, did, cause, wayOut, firsts }: Group, { sessions }: History): Severity | undefined {
  if (!cause && firsts.every(({ failure }) => failure.isProbe)) return undefined;
  if (kind === "path" && !cause && isOutside(did)) return undefined;
  if (kind === "other" && !wayOut && sessions.some(({ worked }) => worked.includes(markOf(did)))) return undefined;
  if (firsts.length >= MIN_SESSIONS) return cause ? "error" : "warning";
  return cause ? "warning" : undefined;
}

function detectionOf(group: Group, { project, tree, isAway }: Subject, history: History): Detection[] {
  const severity = severityOf(group, history);
  const { times, firsts, cause, wayOut } = group;
  const last = times.at(-1);
  if (!severity || !last) return [];
  const path = cause?.path && resolveFrom(project, cause.path);
  // Without the folder, the line is where the sessions last saw it.
  const line = isAway
    ? cause?.line
    : path
      ? (tree.read(path) ?? "").split("\n").findIndex((own) => wholeWords(own, MAX_CAUSE) === cause.text) + 1
      : 0;
  const failedAt = new Map(times.map(({ use, at }) => [use.root, at]));
  const marks = [group.did, wayOut?.kind === "instead" ? wayOut.form : group.did].map(markOf);
  const occasions = uniqueBy(history.sessions, ({ root }) => root).flatMap(({ root, startedAt, worked }) =>
    failedAt.has(root) || marks.some((mark) => worked.includes(mark))
      ? { at: failedAt.get(root) ?? startedAt, failed: failedAt.has(root) }
      : [],
  );
  return [
    {
      severity,
      path: path && line ? path : project,
      line: line || undefined,
      about: `${group.kind} ${group.key}`,
      message: messageOf(group),
      evidence: `It happened ${plural(times.length, "time")}: ${group.said}`,
      fix: fixOf(group),
      seenIn: seenIn(last),
      sessions: firsts.length,
      times: times.length,
      rounds: sum(times, ({ rounds }) => rounds),
      cost: sum(times, ({ cost }) => cost),
      examples: firsts
        .slice(-3)
        .reverse()
        .map(({ use, round, failure }) => ({ session: use.session, round, text: `${failure.call} → ${failure.said}` })),
      cause: cause && { text: cause.text },
      wayOut: wayOutOf(group),
      habit: habitOf(group),
      progress: progressOf(occasions),
    },
  ];
}

export const recurringFailure = recordedCheck(
  {
    name: "recurring-failure",
    title: "Recurring failure",
    lacks: (_subject, { sessions }) => tooFew(MIN_SESSIONS, sessions),
    description: `The same thing went wrong in ${MIN_SESSIONS} or more sessions, in a way that a harness can prevent: an unknown command, subcommand, flag, script, module, skill, agent or tool, a path that is not there, a shell quirk, or a hook or rule that the agent keeps running into. Tests and linters that fail in the course of work do not count.`,
  },
  (subject, history) => groupsOf(history.sessions, 2).flatMap((group) => detectionOf(group, subject, history)),
);
