import { HARNESSES } from "../../../harnesses";
import type { Check } from "../../../model/interfaces/check";
import { brokenLintPattern } from "./broken-lint-pattern";
import { malformedConfig } from "./malformed-config";
import { recurringPitfall } from "./recurring-pitfall";
import { unreadableFile } from "./unreadable-file";

export const CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  brokenLintPattern,
  ...HARNESSES.flatMap(({ health }) => health?.checks ?? []),
  recurringPitfall,
];

export const checksReading = (what: Check["reads"]): Check[] => CHECKS.filter(({ reads }) => reads === what);
