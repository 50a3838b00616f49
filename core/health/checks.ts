import { RECORDED_CHECKS } from "../claude-code/health/recorded";
import type { Check } from "./check";
import { FILE_CHECKS } from "./file-checks";

export const CHECKS: readonly Check[] = [...FILE_CHECKS, ...RECORDED_CHECKS];
