import {
  countSessions,
  type Detection,
  ENOUGH_SESSIONS,
  inSessions,
  recordedCheck,
  tooFew,
} from "../../../../model/interfaces/check";
import { groupBy, sum } from "../../../../util/collections";
import { plural } from "../../../../util/format";
import { preview } from "../../../../util/text";
import { judgedRules, ruleFingerprint } from "./permission-use";

const MIN_CALLS = 100;
const NAMED = 8;

export const permissionRuleUnused = recordedCheck(
  {
    name: "permission-rule-unused",
    title: "Unused permission rules",
    lacks: ({ files }, { sessions }) => {
      const keys = new Set(judgedRules(files).rules.map(ruleFingerprint));
      const had = sessions.filter(({ inPlace }) => inPlace.some((key) => keys.has(key)));
      return keys.size > 0
        ? tooFew(ENOUGH_SESSIONS, had, "sessions that are known to have had today's allow rules")
        : undefined;
    },
    description: `Allow rules in the project's settings fitted no call in ${ENOUGH_SESSIONS} or more sessions that had them, with at least ${MIN_CALLS} calls. There is one finding for each file. Deny and ask rules are never reported, and nor are the user's own rules, which serve other projects too.`,
  },
  ({ files }, history) => {
    const matched = new Set(history.sessions.flatMap((use) => use.matchedRules));
    const judges = history.sessions
      .filter(({ hasAllInputs, calls }) => hasAllInputs && calls > 0)
      .map((use) => ({ use, had: new Set(use.inPlace) }));
    const unused = judgedRules(files).rules.flatMap((rule) => {
      const key = ruleFingerprint(rule);
      const sessions = matched.has(key) ? [] : judges.filter(({ had }) => had.has(key));
      const families = groupBy(sessions, ({ use }) => use.root).values();
      const calls = sum(families, (forks) => Math.max(...forks.map(({ use }) => use.calls)));
      return countSessions(sessions) >= ENOUGH_SESSIONS && calls >= MIN_CALLS ? [{ rule, sessions }] : [];
    });
    return [...groupBy(unused, ({ rule }) => rule.path)].map(([path, own]): Detection => {
      const fewest = own.map(({ sessions }) => sessions).sort((a, b) => a.length - b.length)[0] ?? [];
      const names = own.slice(0, NAMED).map(({ rule }) => `${preview(rule.text, 80)} (line ${rule.line})`);
      const more = own.length > NAMED ? ` and ${own.length - NAMED} more` : "";
      return {
        severity: "info",
        path,
        line: own[0]?.rule.line,
        about: "allow rules",
        message: `${plural(own.length, "allow rule")} here never fitted a call.`,
        evidence: `Unused ${inSessions(fewest, history)}: ${names.join(", ")}${more}.`,
        fix: "Remove those that you no longer need. Each lets something run without asking.",
      };
    });
  },
);
