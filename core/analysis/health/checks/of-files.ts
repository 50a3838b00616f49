// Apart from the checks of sessions, which take as long again to load.

import { INSTRUCTION_CHECKS } from "../../../harnesses/claude-code/health/instructions";
import { MECHANISM_CHECKS } from "../../../harnesses/claude-code/health/mechanisms";
import type { Check } from "../../../model/interfaces/check";
import { malformedConfig } from "./malformed-config";
import { unreadableFile } from "./unreadable-file";

export const FILE_CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  ...MECHANISM_CHECKS,
  ...INSTRUCTION_CHECKS,
];
