import type { Check } from "../../../health/check";

export const INSTRUCTION_CHECKS: readonly Check[] = [];
