// What the Rules tab may ask of the dashboard's process.

import type { RuleTrial } from "../../model/rules";

export const RULES_ROUTE = "/api/rules";

/** A check is only tried, until the request has the `digest` of that draft. */
export interface CheckRequest {
  rule: string;
  check: object;
  digest?: string;
}

export interface CheckDraft {
  trial: RuleTrial;
  /** Of `reins.json`. */
  edit: { path: string; before: string; after: string };
}

export type CheckAnswer = (CheckDraft & { digest: string }) | { problem: string };
