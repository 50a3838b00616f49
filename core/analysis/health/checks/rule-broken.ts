import { HARNESSES } from "../../../harnesses";
import type { Progress } from "../../../model/health";
import {
  countSessions,
  type Detection,
  type History,
  inSessions,
  NEEDS_FOLDER,
  recordedCheck,
  recurrenceOf,
  type Seen,
  seenIn,
} from "../../../model/interfaces/check";
import type { JudgedRule } from "../../../model/rules";
import { plainText } from "../../../rules/derive/setting";
import { groupBy } from "../../../util/collections";
import { plural } from "../../../util/format";
import { preview } from "../../../util/text";
import { breachCauses, enforcedSentence } from "../../rules/wording";
import { type Occasion, progressOf } from "../progress";

const OFTEN = { times: 3, sessions: 2, share: 0.1 };
const MOMENTS: Record<string, [string, string, string?]> = {
  commit: ["before", "commit"],
  push: ["before", "push", "pushes"],
  end: ["in", "turn"],
};

const NO_HOOKS = "Reins cannot write a hook for the agent that broke it.";

type Judged = Seen<JudgedRule["occasions"][number]>;

const isBreach = ({ isKept }: Judged): boolean => !isKept;

const canBeStopped = ({ use }: Judged): boolean =>
  HARNESSES.some(({ name, lessons }) => name === use.harness && lessons?.ruleHook);

function isOften(occasions: Judged[]): boolean {
  const breaches = occasions.filter(isBreach);
  const least = Math.max(OFTEN.times, occasions.length * OFTEN.share);
  return breaches.length >= least && countSessions(breaches) >= OFTEN.sessions;
}

/** A ban is kept by doing nothing, so every session that made a call had the occasion. */
const isBan = ({ checks }: JudgedRule): boolean => checks.every(({ kind }) => kind.startsWith("never-"));

function progressIn(rule: JudgedRule, occasions: Judged[], history: History): Progress {
  const { change, enforced } = rule;
  const isReworded = !enforced?.isCurrent;
  const had = new Map(rule.sessions.map(({ session, isOutdated }) => [session, isOutdated]));
  const idle = isBan(rule) ? history.sessions.filter(({ session, calls }) => had.has(session) && calls > 0) : [];
  const all = [
    ...idle.map((use) => ({ use, at: use.startedAt, isKept: true, isOutdated: had.get(use.session) })),
    ...occasions,
  ];
  const bySession = [...groupBy(all, ({ use }) => use.root).values()].flatMap((own): Occasion[] => {
    const last = own.findLast(({ isKept }) => !isKept) ?? own.at(-1);
    return last ? [{ at: last.at, failed: !last.isKept, lacksChange: isReworded && last.isOutdated }] : [];
  });
  return progressOf(bySession, change);
}

function messageOf(rule: JudgedRule, broken: number, all: number): string {
  const [check, quoted] = [rule.checks[0], `“${preview(plainText(rule.text), 90).replace(/\.$/, "")}”`];
  if (isBan(rule)) return `${quoted} was broken ${plural(broken, "time")}.`;
  const moment = rule.checks.length === 1 && check && "before" in check && MOMENTS[check.before ?? "commit"];
  if (!moment) return `${quoted} was broken on ${broken} of ${plural(all, "occasion")}.`;
  const [word, one, many = `${one}s`] = moment;
  const verb = check.kind === "run-before" && check.pass ? "skipped or failing" : "skipped";
  return `${quoted} was ${verb} ${word} ${broken} of ${all} ${many}.`;
}

function adviceFor({ place, enforced, obstacle }: JudgedRule, breaches: Judged[]): string {
  if (enforced?.isCurrent) return "Commit the files that enforce it, so that every checkout has them.";
  const unsent = breaches.filter(({ wasInWindow }) => wasInWindow === false).length;
  const why =
    unsent * 2 > breaches.length ? "The agent was mostly not sent this line." : "Text does not hold the agent to it.";
  if (obstacle) return `${why} Reword it, or delete it if it asks too much. ${obstacle}`;
  return `${why} Enforce it with \`reins rules --enforce ${place}\`, or reword it if it asks too much.`;
}

function findingOf(rule: JudgedRule, occasions: Judged[], history: History): Detection[] {
  const { id, place, path, line, checks, enforced, change } = rule;
  const breaches = occasions.filter(isBreach);
  const last = breaches.at(-1);
  const before = occasions.filter(({ at }) => at <= (change?.changedAt ?? 0));
  if (!last || !(isOften(occasions) || isOften(before))) return [];
  const obstacle = rule.obstacle ?? (breaches.some(canBeStopped) ? undefined : NO_HOOKS);
  const progress = progressIn(rule, occasions, history);
  // A rule is seldom kept without fail, and the hook lets a third try through.
  const since = occasions.slice(before.length);
  const hasBecomeRare = isOften(before) && since.filter(isBreach).length < since.length * OFTEN.share;
  const causes = breachCauses({ ignored: breaches.filter(({ wasInWindow }) => wasInWindow).length, breaches });
  return [
    {
      severity: "warning",
      path,
      line,
      // This outlasts a rewording.
      about: checks.map((check) => Object.values(check).flat().join(" ")).join(", "),
      message: messageOf(rule, breaches.length, occasions.length),
      evidence: [`That happened ${inSessions(breaches, history)}.`, causes, enforcedSentence(rule)]
        .filter(Boolean)
        .join(" "),
      fix: adviceFor({ ...rule, obstacle }, breaches),
      rule: { id, place, canEnforce: !obstacle && !enforced?.isCurrent },
      seenIn: seenIn(last),
      ...recurrenceOf(breaches, ({ text }) => text),
      progress:
        hasBecomeRare && progress.state === "reopened" && progress.changedAt
          ? { ...progress, state: "fixed" }
          : progress,
    },
  ];
}

export const ruleBroken = recordedCheck(
  {
    name: "rule-broken",
    title: "Rule that is often broken",
    lacks: ({ isAway }) => (isAway ? NEEDS_FOLDER : undefined),
    description: `An instruction that [has a check](rules.md) was broken ${OFTEN.times} times or more, in ${OFTEN.sessions} sessions or more, and on at least ${OFTEN.share * 100}% of its occasions. Once it is enforced or reworded, later sessions show whether that helped. It keeps silent where red-line-broken reports the line, and where what the line asks for is a recurring failure.`,
  },
  (subject, history) => {
    const uses = new Map(history.sessions.map((use) => [use.session, use]));
    return (subject.isAway ? [] : (history.rules?.(subject) ?? [])).flatMap((rule) => {
      const occasions = rule.occasions.toReversed().flatMap((own) => {
        const use = uses.get(own.session);
        return use ? { ...own, use } : [];
      });
      return findingOf(rule, occasions, history);
    });
  },
);
