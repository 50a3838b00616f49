import { RECORDED_CHECKS } from "../../../harnesses/claude-code/health/recorded";
import type { Check } from "../../../model/interfaces/check";
import { FILE_CHECKS } from "./of-files";

export const CHECKS: readonly Check[] = [...FILE_CHECKS, ...RECORDED_CHECKS];
