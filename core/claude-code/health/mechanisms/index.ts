import type { Check } from "../../../health/check";
import { missingHookScript } from "./missing-hook-script";

export const MECHANISM_CHECKS: readonly Check[] = [missingHookScript];
