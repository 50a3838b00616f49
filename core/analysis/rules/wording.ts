// How a rule fared, in the same words in the terminal and in the browser.

import type { Enforcement, FileChange, MechanismChange } from "../../model/enforcement";
import type { Rule, RuleBreach, RuleFile, RulePeriod, RuleSection, Rules, RuleTrial } from "../../model/rules";
import { formatDay, localDay } from "../../util/days";
import { formatCost, formatTokens, plural, times } from "../../util/format";

export const CHANGES = { better: "better", worse: "worse", same: "no change", too_few: "too few to tell" };
const CAUSES = {
  subagent: "in a subagent",
  compaction: "after a compaction",
  not_loaded: "as its file was not loaded",
};

export const UNTOUCHED_NOTE =
  "No session ran or touched what a never touched section names. It could be a skill or a path rule.";

export function gutterOf({ status, kept, broken, excused, unknown }: Rule): string {
  if (status === "unchecked") return "no check yet";
  if (status === "never_applied") return "never applied";
  if (status === "broken" && unknown > 0) return `at least ${broken} broken`;
  if (status === "broken") return `${kept} of ${kept + broken}`;
  if (status === "unknown") return `cannot tell (${unknown})`;
  if (kept === 0 && excused > 0) return `${excused} left out`;
  return kept > 0 ? `never broken (${kept})` : "never broken";
}

/** The occasions that are in no count, and why. */
export function leftOutSentences({ excused, unknown }: Pick<Rule, "excused" | "unknown">): string[] {
  const asked = excused - unknown;
  return [
    unknown > 0 &&
      `Not counted: ${plural(unknown, "call")} that a person may or may not have asked for. A request can be in any words, such as "ship it".`,
    asked > 0 && `Left out: ${plural(asked, "occasion")} that a person named or approved.`,
  ].filter((sentence) => sentence !== false);
}

export function rateOf({ kept, broken, interval }: RulePeriod): string {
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
  const { by, asks, isCurrent, caught } = enforced;
  const sessions = plural(new Set(caught.map(({ session }) => session)).size, "session");
  const stopped = caught.length > 0 ? `the agent ${plural(caught.length, "time")} in ${sessions}` : "nothing yet";
  const stale = isCurrent ? "" : " The check has changed since, so enforce it again.";
  const does = asks
    ? `asks you first${caught.length > 0 ? `, and has stopped ${stopped}` : ""}`
    : `has stopped ${stopped}`;
  return `Enforced by a ${by === "hook" ? "hook" : "permission rule"}, which ${does}.${stale}`;
}

/** An ignored rule and one that was never sent need different cures. */
export function breachCauses({ ignored, breaches }: Pick<Rule, "ignored" | "breaches">): string | undefined {
  const unsent = Object.entries(CAUSES).flatMap(([cause, words]) => {
    const count = breaches.filter((breach) => breach.unsent === cause).length;
    return count > 0 ? `${count} never sent, ${words}` : [];
  });
  const parts = [...(ignored > 0 ? [`${ignored} with the rule in the window`] : []), ...unsent];
  return parts.length > 0 ? `Breaches: ${parts.join("; ")}.` : undefined;
}

export function standingWords({ wasInWindow, unsent }: Pick<RuleBreach, "wasInWindow" | "unsent">): string {
  if (unsent) return `never sent, ${unsent === "not_loaded" ? "not loaded" : CAUSES[unsent]}`;
  return wasInWindow ? "rule in the window" : "window unknown";
}

function about(cost: number): string {
  return formatCost(cost).replace(/^\$/, "about $");
}

export function sizeOf({ tokens, cost }: { tokens: number; cost: number }): string {
  return `${formatTokens(tokens)} tokens${cost > 0 ? `, ${about(cost)}` : ""}`;
}

export function fileSentence({ tokens, cost, requests }: RuleFile, rules: Rule[]): string {
  const checked = rules.filter(({ check }) => check).length;
  const sent = requests > 0 ? ` in ${plural(requests, "request")}, ${about(cost)}` : "";
  return `${formatTokens(tokens)} tokens${sent} · ${checked} of ${plural(rules.length, "rule")} checked`;
}

/** Without those that lie within another. */
export function untouchedSections({ sections }: RuleFile): RuleSection[] {
  const untouched = sections.filter(({ isUntouched }) => isUntouched);
  return untouched.filter(({ line }) => !untouched.some((own) => own.line < line && own.endLine >= line));
}

export function coverageSentence({ rules, sessions }: Rules): string {
  const checked = rules.filter(({ check }) => check);
  if (checked.length === 0) return "No rule has a check yet, so Reins cannot tell which are kept.";
  if (sessions === 0) return "No session is on record, so there is nothing to judge these rules on.";
  const broken = checked.filter(({ status }) => status === "broken").length;
  const unknown = checked.filter(({ status }) => status === "unknown").length;
  const where = `In ${plural(sessions, "session")}`;
  if (unknown === checked.length)
    return `${where}, Reins cannot tell whether the agent kept the ${unknown === 1 ? "rule that has" : `${unknown} rules that have`} a check.`;
  const share = `${broken || "none"} of the ${plural(checked.length, "rule")}`;
  if (unknown > 0) return `${where}, Reins found ${share} with a check broken, but for ${unknown} it cannot tell.`;
  return `${where}, the agent broke ${share} that Reins can check.`;
}

export function verdictOf({ status, kept, broken, unknown, sessions }: Rule): string {
  if (status === "unchecked") return "Reins cannot tell yet whether this is kept.";
  if (status === "never_applied") return "It has not applied in any session.";
  if (status === "unknown") return "Reins cannot tell whether this was kept.";
  if (status === "broken" && unknown > 0) return `Broken at least ${times(broken)}.`;
  if (status === "broken") return `Kept on ${kept} of ${plural(kept + broken, "occasion")}.`;
  return `Never broken, ${kept > 0 ? `on ${plural(kept, "occasion")}` : `in ${plural(sessions, "session")}`}.`;
}

export function trialSentence(trial: RuleTrial): string {
  const { kept, broken } = trial;
  const left = ["", ...leftOutSentences(trial)].join(" ");
  if (kept + broken === 0) return `This draft finds no breach, and no occasion on which the rule was kept.${left}`;
  return `By this draft, the rule was kept on ${kept} of ${plural(kept + broken, "occasion")}, and broken on ${broken}.${left}`;
}

export function mechanismTitle({ by, asks, trial }: MechanismChange): string {
  const name = by === "hook" ? "hook" : "permission rule";
  if (!trial) return `The ${name} will no longer ${asks ? "ask about" : "stop"} this.`;
  return asks ? `As a ${name} that asks you.` : `As a ${name}.`;
}

export function wouldStopSentence({ sessions, stopped, asked, passed }: Enforcement["trial"], asks = false): string {
  if (sessions === 0) return "There is no recorded session to try it on.";
  if (asks) return `In ${plural(sessions, "recorded session")}, it would have asked you ${plural(stopped, "time")}.`;
  const wanted = asked > 0 ? ` A person had asked for or approved ${asked} of those stopped.` : "";
  return `In ${plural(sessions, "recorded session")}, it would have stopped the agent ${plural(stopped, "time")} and let ${passed} pass.${wanted}`;
}

/** Undefined where a diff tells more. */
export function changeNote({ before, after, isProgram }: FileChange): string | undefined {
  if (after === "") return "deleted";
  return isProgram && `${before ? "replaced by" : "new:"} Reins's evaluator, in one file`;
}
