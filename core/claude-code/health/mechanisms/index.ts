import type { Check } from "../../../health/check";

export const MECHANISM_CHECKS: readonly Check[] = [];
