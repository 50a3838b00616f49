import type { Check } from "../../../health/check";

export const RECORDED_CHECKS: readonly Check[] = [];
