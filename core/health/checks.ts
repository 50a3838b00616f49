import { INSTRUCTION_CHECKS } from "../claude-code/health/instructions";
import { MECHANISM_CHECKS } from "../claude-code/health/mechanisms";
import { RECORDED_CHECKS } from "../claude-code/health/recorded";
import type { Check } from "./check";
import { malformedConfig } from "./malformed-config";
import { unreadableFile } from "./unreadable-file";

export const CHECKS: readonly Check[] = [
  unreadableFile,
  malformedConfig,
  ...MECHANISM_CHECKS,
  ...INSTRUCTION_CHECKS,
  ...RECORDED_CHECKS,
];
