// The steps of `reins rules`: judge a project's instructions on its history, and try a draft of a check.

import { Coverage } from "../../../core/analysis/rules";
import type { Rules, RuleTrial } from "../../../core/model/rules";
import type { Store } from "../../../db/store/connection";
import { withEnforcement } from "../health/enforced-rules";
import { ruleSubject } from "../health/rule-subject";

/** `folder` is whole, with links followed. `from` leaves out the sessions that had ended by then. */
export function projectRules(folder: string, store: Store | undefined, from?: number): Rules {
  const subject = ruleSubject(folder, store, from);
  const coverage = new Coverage(subject);
  return withEnforcement(coverage.report(), coverage.entries, subject.history);
}

/** `draft` is any JSON, and `rule` a rule's id or some of its words. Nothing is written. */
export function tryCheck(folder: string, store: Store | undefined, draft: unknown, rule?: string): RuleTrial {
  return new Coverage(ruleSubject(folder, store)).trial(draft, rule);
}
