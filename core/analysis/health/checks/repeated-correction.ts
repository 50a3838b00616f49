import type { Habit } from "../../../model/health";
import {
  countSessions,
  type Detection,
  type History,
  inSessions,
  recordedCheck,
  type Subject,
  seenIn,
} from "../../../model/interfaces/check";
import type { Deed } from "../../../model/remarks";
import { maxBy, sum, uniqueBy } from "../../../util/collections";
import { plural } from "../../../util/format";
import { type Group, groupsOf, MIN_SESSIONS } from "./corrections/groups";

function doing({ kind, name }: Deed): string {
  return `${{ command: "run", path: "change", tool: "use" }[kind]} \`${name}\``;
}

function findingOf({ by, habit: deed, remarks }: Group, { project }: Subject, history: History): Detection[] {
  const last = remarks.at(-1);
  if (!last) return [];
  const shown = uniqueBy(remarks.toReversed(), ({ use }) => use.root).slice(0, 3);
  const quote = maxBy(shown, ({ text }) => (text ? -text.length : -1e3))?.text ?? "";
  const sessions = countSessions(remarks);
  const harnesses = [...new Set(remarks.map(({ use }) => use.harness))];
  const habit: Habit =
    by === "stopped"
      ? { kind: deed.kind, did: deed.name, tool: deed.tool, harnesses, isRefused: true }
      : { kind: "omission", did: deed ? doing(deed) : quote, harnesses };
  const where = `in ${plural(sessions, "session")}`;
  return [
    {
      severity: "warning",
      path: project,
      about: deed?.name ?? remarks[0]?.words ?? "",
      message: !deed
        ? `You told the agent “${quote}” ${where}.`
        : by === "asked"
          ? `You asked the agent by hand to ${doing(deed)} ${where}.`
          : `You did not let the agent ${doing(deed)} ${where}.`,
      evidence: `It was said ${plural(remarks.length, "time")} ${inSessions(remarks, history)}.`,
      fix: "Say it once, in the instructions.",
      seenIn: seenIn(last),
      sessions,
      times: remarks.length,
      rounds: sum(remarks, ({ rounds = 0 }) => rounds),
      cost: sum(remarks, ({ cost = 0 }) => cost),
      examples: shown.map(({ use, round, text }) => ({ session: use.session, round, text })),
      habit,
    },
  ];
}

export const repeatedCorrection = recordedCheck(
  {
    name: "repeated-correction",
    title: "Repeated correction",
    description: `In ${MIN_SESSIONS} or more sessions, people refused, interrupted or undid the same thing, or asked for it by hand.`,
  },
  (subject, history) => groupsOf(history.sessions).flatMap((group) => findingOf(group, subject, history)),
);
