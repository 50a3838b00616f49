import { HARNESSES } from "../../../harnesses";
import type { Check } from "../../../model/interfaces/check";
import { brokenLintPattern } from "./broken-lint-pattern";
import { malformedConfig } from "./malformed-config";
import { recurringPitfall } from "./recurring-pitfall";
import { unreadableFile } from "./unreadable-file";

/** Another agent's sessions say nothing of whether this one's hooks, rules and skills are used. */
function ofHarness(name: string, check: Check): Check {
  return {
    ...check,
    run: ({ history, ...subject }) => {
      const sessions = history?.sessions.filter(({ harness }) => harness === name) ?? [];
      return check.run({ ...subject, history: history && sessions.length > 0 ? { ...history, sessions } : undefined });
    },
  };
}

export const CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  brokenLintPattern,
  ...HARNESSES.flatMap(({ name, health }) => health?.checks.map((check) => ofHarness(name, check)) ?? []),
  recurringPitfall,
];

export const checksReading = (what: Check["reads"]): Check[] => CHECKS.filter(({ reads }) => reads === what);
