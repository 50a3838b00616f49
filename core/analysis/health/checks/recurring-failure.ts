import type { Severity } from "../../../model/health";
import {
  type Detection,
  type History,
  inSessions,
  recordedCheck,
  seenIn,
  tooFew,
} from "../../../model/interfaces/check";
import type { SessionUse } from "../../../model/session-use";
import { sum } from "../../../util/collections";
import { plural } from "../../../util/format";
import { HarnessEdits } from "../harness-edits";
import { progressOf } from "../progress";
import { changeOf, originOf, placeOf } from "./failures/changes";
import { commandsOf, headOf, isOutside, markOf } from "./failures/forms";
import { during, type Group, groupsOf } from "./failures/groups";
import { occasionsOf } from "./failures/occasions";
import { fixOf, habitOf, messageOf, wayOutOf } from "./failures/wording";

const SESSIONS = { least: 2, enough: 3 };
/** Of the failures that no line explains, only the most widespread are warnings, and the list of the others ends. */
const MOST = { warnings: 6, findings: 20 };

/** An error that tells nothing of its kind is the command's own if that seldom works, or never where nothing else did. */
function isOfTheCommand({ did, cause, wayOut, firsts }: Group, sessions: SessionUse[]): boolean {
  const mark = markOf(did);
  const failing = new Set(firsts.map(({ use }) => use.root));
  const working = during(sessions, firsts).filter(({ worked }) => worked.includes(mark));
  return wayOut
    ? working.filter(({ root }) => !failing.has(root)).length < firsts.length
    : cause !== undefined && working.length === 0;
}

/** Undefined where there is nothing that a harness could do about it. */
function severityOf(group: Group, { sessions }: History): Severity | undefined {
  const { kind, did, cause, wayOut, firsts, comesAndGoes } = group;
  const count = cause ? firsts.length : firsts.filter(({ failure }) => !failure.isProbe).length;
  if (count < SESSIONS.least || (kind === "path" && !cause && isOutside(did) && !wayOut)) return undefined;
  if (kind === "server" && during(sessions, firsts).some(({ worked }) => worked.includes(markOf(did))))
    return undefined;
  if (kind === "other" && !isOfTheCommand(group, sessions)) return undefined;
  if (count >= SESSIONS.enough) return comesAndGoes ? "info" : cause ? "error" : "warning";
  if (cause || kind === "hook_crash") return "warning";
  const isPlain = ["command", "subcommand", "script", "skill", "agent", "tool"].includes(kind);
  return (isPlain && !comesAndGoes) || wayOut ? "info" : undefined;
}

/** The commands and paths in the line that now stands where the cause stood, if it still begins as that did. */
function newFormsOf({ cause, did }: Group, files: HarnessEdits): string[] {
  const [start = "", end = ""] = cause?.text.split(did) ?? [];
  const lines = cause?.path && start.length + end.length > 8 ? (files.today(cause.path)?.split("\n") ?? []) : [];
  const line = lines.map((own) => own.trim()).find((own) => own.startsWith(start) && own.endsWith(end));
  const [words] = commandsOf(line?.slice(start.length, line.length - end.length) ?? "");
  return words ? [headOf(words).join(" ")] : [];
}

function detectionOf(group: Group, severity: Severity, files: HarnessEdits): Detection {
  const { subject, history } = files;
  const { times, firsts, cause, quoted, said } = group;
  const place = cause && placeOf(cause, files);
  const change = changeOf(group, files);
  const occasions = occasionsOf(group, history.sessions, change, cause && !place ? newFormsOf(group, files) : []);
  const hidden = firsts.filter(({ failure }) => failure.isHidden).length;
  const asked = firsts.filter(({ failure }) => failure.isAsked).length;
  const evidence = [
    `It happened ${plural(times.length, "time")} ${inSessions(firsts, history)}.`,
    hidden > 0 && `In ${hidden} of them the command line exited with 0 all the same, as behind a pipe.`,
    asked > 0 && `In ${asked} of them the prompt asked for it.`,
    said && `It said: ${said}`,
  ];
  return {
    severity,
    path: place?.path ?? subject.project,
    line: place?.line,
    about: `${group.kind} ${group.key}`,
    message: messageOf(group),
    evidence: evidence.filter(Boolean).join(" "),
    fix: fixOf(group),
    seenIn: quoted[0] && seenIn(quoted[0]),
    sessions: firsts.length,
    times: times.length,
    rounds: sum(times, ({ rounds }) => rounds),
    cost: Number(sum(times, ({ cost }) => cost).toFixed(6)),
    examples: quoted.map(({ use, round, failure }) => ({
      session: use.session,
      round,
      text: [failure.call, failure.said].filter(Boolean).join(" → "),
    })),
    cause: cause && { text: cause.text, ...originOf(group, files) },
    wayOut: wayOutOf(group),
    habit: habitOf(group),
    progress: progressOf(occasions, change),
  };
}

export const recurringFailure = recordedCheck(
  {
    name: "recurring-failure",
    title: "Recurring failure",
    lacks: (_subject, { sessions }) => tooFew(SESSIONS.enough, sessions),
    description: `The same thing went wrong in ${SESSIONS.enough} or more sessions, in a way that a harness can prevent: an unknown command, subcommand, flag, script, module, skill, agent or tool, a path that is not there, an MCP tool that never works, a shell quirk, a hook that crashes, or a hook or rule that the agent keeps running into. It is an error where a line of the harness asks for it, and ${SESSIONS.least} sessions then make a warning. Tests and linters that fail in the course of work do not count. See [findings from history](history.md).`,
  },
  (subject, history) => {
    const files = new HarnessEdits(subject, history);
    const weightOf = ({ cause, firsts }: Group): number => firsts.length + (cause ? history.sessions.length : 0);
    const isGone = (path: string): boolean =>
      !subject.isAway && !isOutside(path) && subject.tree.savedAt(files.pathOf(path)) === undefined;
    // What git ignores comes and goes.
    const isLost = (path: string): boolean =>
      isGone(path) && ![path, `${path}/x`].some((own) => subject.tree.isIgnored(files.pathOf(own)));
    const found = groupsOf(history.sessions, SESSIONS.least, isGone)
      .filter(({ did, firsts }) => firsts.some(({ failure }) => !failure.isUnsure) || isLost(did))
      .flatMap((group) => {
        const severity = severityOf(group, history);
        return severity ? { group, severity } : [];
      })
      .sort((a, b) => weightOf(b.group) - weightOf(a.group))
      .slice(0, MOST.findings)
      .map(({ group, severity }) => detectionOf(group, severity, files));
    const open = found.filter(
      ({ severity, progress }) => severity !== "info" && (progress?.state === "open" || progress?.state === "reopened"),
    );
    const lesser = new Set(open.slice(MOST.warnings).filter(({ cause }) => !cause));
    return found.map((own) => (lesser.has(own) ? { ...own, severity: "info" } : own));
  },
);
