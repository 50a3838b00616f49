// What the Rules tab may ask of the dashboard's process.

import type { MechanismChange } from "../../model/enforcement";
import type { RuleCheck, RuleTrial } from "../../model/rules";

export const RULES_ROUTE = "/api/rules";

/** A change is only drafted, until the request has the `digest` of that draft. */
export type RuleRequest = { rule: string; digest?: string } & (
  | { action: "enforce" | "unenforce" }
  /** It takes the place of the written check `old`. With no `check`, that one is removed. */
  | { check?: object; old?: RuleCheck }
);

export interface CheckDraft {
  trial?: RuleTrial;
  /** Of `reins.json`. */
  edit: { path: string; before: string; after: string };
}

export type CheckAnswer = (CheckDraft & { digest: string }) | { problem: string };

export type RuleAnswer = CheckAnswer | MechanismChange;

export type AskRules = (request: RuleRequest) => Promise<RuleAnswer>;
