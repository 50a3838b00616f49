// Apart from the checks of sessions, which take as long again to load.

import { INSTRUCTION_CHECKS } from "../claude-code/health/instructions";
import { MECHANISM_CHECKS } from "../claude-code/health/mechanisms";
import type { Check } from "./check";
import { malformedConfig } from "./malformed-config";
import { unreadableFile } from "./unreadable-file";

export const FILE_CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  ...MECHANISM_CHECKS,
  ...INSTRUCTION_CHECKS,
];
