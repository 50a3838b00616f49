// How a rule fared, in the same words in the terminal and in the browser.

import type { Rule, RulePeriod } from "../../model/rules";
import { formatDay, localDay } from "../../util/days";
import { plural } from "../../util/format";

const CHANGES = { better: "better", worse: "worse", same: "no change", too_few: "too few to tell" };
const CAUSES = {
  subagent: "in a subagent",
  compaction: "after a compaction",
  not_loaded: "as its file was not loaded",
};

export function gutterOf({ status, kept, broken }: Rule): string {
  if (status === "unchecked") return "no check yet";
  if (status === "never_applied") return "never applied";
  if (status === "broken") return `${kept} of ${kept + broken}`;
  return kept > 0 ? `never broken (${kept})` : "never broken";
}

function rateOf({ kept, broken, interval }: RulePeriod): string {
  const range = interval.map((share) => Math.round(share * 100)).join("–");
  return kept + broken === 0 ? "no occasion" : `${kept} of ${kept + broken} (${range}%)`;
}

/** One for each edit of the rule, its writing included. */
export function periodSentences({ periods }: Pick<Rule, "periods">): string[] {
  return periods.flatMap((period, index) => {
    const before = periods[index - 1];
    if (!before || !period.change) return [];
    const when = period.since ? ` on ${formatDay(localDay(period.since), true)}` : "";
    const edit = before.text === null ? "Written" : "Reworded";
    return `${edit}${when}: ${rateOf(before)} before, ${rateOf(period)} after: ${CHANGES[period.change]}.`;
  });
}

export function enforcedSentence({ enforced }: Pick<Rule, "enforced">): string | undefined {
  if (!enforced) return undefined;
  const { by, isCurrent, caught } = enforced;
  const sessions = plural(new Set(caught.map(({ session }) => session)).size, "session");
  const stopped = caught.length > 0 ? `the agent ${plural(caught.length, "time")} in ${sessions}` : "nothing yet";
  const stale = isCurrent ? "" : " The check has changed since, so enforce it again.";
  return `Enforced by a ${by === "hook" ? "hook" : "permission rule"}, which has stopped ${stopped}.${stale}`;
}

/** An ignored rule and one that was never sent need different cures. */
export function breachCauses({ ignored, breaches }: Rule): string | undefined {
  const unsent = Object.entries(CAUSES).flatMap(([cause, words]) => {
    const count = breaches.filter((breach) => breach.unsent === cause).length;
    return count > 0 ? `${count} never sent, ${words}` : [];
  });
  const parts = [...(ignored > 0 ? [`${ignored} with the rule in the window`] : []), ...unsent];
  return parts.length > 0 ? `Breaches: ${parts.join("; ")}.` : undefined;
}
