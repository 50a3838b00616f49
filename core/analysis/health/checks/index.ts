import { HARNESSES } from "../../../harnesses";
import { type Check, NEEDS_FOLDER, type Subject } from "../../../model/interfaces/check";
import { approvalWait } from "./approval-wait";
import { brokenLintPattern } from "./broken-lint-pattern";
import { cacheMisses } from "./cache-miss";
import { costlyInstructions } from "./costly-instructions";
import { largeContext } from "./large-context";
import { malformedConfig } from "./malformed-config";
import { recurringFailure } from "./recurring-failure";
import { recurringPitfall } from "./recurring-pitfall";
import { repeatedCorrection } from "./repeated-correction";
import { repeatedRead } from "./repeated-read";
import { ruleBroken } from "./rule-broken";
import { unreadableFile } from "./unreadable-file";

/** Another agent's sessions say nothing of whether this one's hooks, rules and skills are used. */
function ofHarness(name: string, title: string, check: Check): Check {
  const narrowed = ({ history, ...subject }: Subject): Subject => {
    const sessions = history?.sessions.filter(({ harness }) => harness === name) ?? [];
    return { ...subject, history: history && sessions.length > 0 ? { ...history, sessions } : undefined };
  };
  return {
    ...check,
    lacks: (subject) => {
      if (subject.isAway) return NEEDS_FOLDER;
      const own = narrowed(subject);
      return check.reads === "sessions" && subject.history && !own.history
        ? `sessions of ${title}`
        : check.lacks?.(own);
    },
    run: (subject) => (subject.isAway ? [] : check.run(narrowed(subject))),
  };
}

export const CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  brokenLintPattern,
  ...HARNESSES.flatMap(({ name, title, health }) => health?.checks.map((check) => ofHarness(name, title, check)) ?? []),
  recurringFailure,
  recurringPitfall,
  ruleBroken,
  repeatedCorrection,
  cacheMisses,
  largeContext,
  repeatedRead,
  costlyInstructions,
  approvalWait,
];

export const checksReading = (what: Check["reads"]): Check[] => CHECKS.filter(({ reads }) => reads === what);
