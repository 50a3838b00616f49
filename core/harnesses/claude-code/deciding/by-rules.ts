// No channel says which rule matched, so the settings are evaluated again. The result never overrules the client's
// report: where the two differ, the decision says so and names no rule.

import type { CitedRule, Decision } from "../../../model/decisions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import { lineOrigin, type Moment } from "../../../model/snapshots";
import { extended } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { isHosted } from "../common/prompts";
import type { Evaluation } from "../permissions";
import { reportedLayer } from "./layers";
import { REFUSALS } from "./refusals";
import { mayBeSavedRule, NO_RULE } from "./reported";
import type { Rulebook } from "./rulebook";
import { settled } from "./settled";
import { bookFor, grantsNeedingTrust, TRUST_ADVICE, trustAt } from "./trust";

const ASKERS = ["no_approver", "permission_prompt", "can_use_tool", "classifier", "classifier_unavailable"];
const UNGRANTED = [NO_RULE, "workingDir"];
export const LATER_FILES = "The settings as they were then are not on record, so a later copy was used.";
const FILES_FROM_GIT = "The settings were taken from git, which lacks those that were not committed.";
const NO_FILES = "No settings of this session are on record.";

export function cite(rules: Evaluation["rules"], { files }: Moment): CitedRule[] {
  return rules.map(({ text, behavior, part, path, line, layer }) => {
    const origin = lineOrigin(files.find((file) => file.path === path));
    return {
      rule: text,
      behavior,
      part,
      source: { kind: "harness", path, ...(layer !== "cli" && { line, ...origin }) },
    };
  });
}

function withCited(decision: Decision, { rules, overridden }: Evaluation, moment: Moment): Decision {
  const cited = cite(rules, moment);
  const [first] = cited;
  return {
    ...decision,
    certainty: "inferred",
    reported: decision.certainty === "reported" ? decision.detail : undefined,
    rule: first?.rule,
    source: first?.source,
    rules: cited,
    overrode: overridden.length > 0 ? cite(overridden, moment) : undefined,
    doubt: cited.some(({ source }) => source.lineIn === "later_copy") ? LATER_FILES : undefined,
  };
}

/** Why the settings do not bear out the report. */
function doubtAbout({ verdict, rules: [rule], note }: Evaluation, book: Rulebook, { project, files }: Moment): string {
  if (!book.hasFiles) return NO_FILES;
  const [problem] = book.problems;
  const cause = problem
    ? ` ${relativeTo(project, problem.path)}: ${problem.message}`
    : files.some((file) => file.isLater)
      ? ` ${LATER_FILES}`
      : files.some((file) => file.commit)
        ? ` ${FILES_FROM_GIT}`
        : "";
  if (verdict === "unknown") return note ?? `The rules could not be evaluated.${cause}`;
  if (!rule)
    return `No recorded rule matches.${cause || " It may have come from a flag, a skill or an approval for this session."}`;
  return `The recorded settings disagree: they would ${verdict === "ask" ? "ask, by" : `${verdict} it by`} ${rule.text} in ${relativeTo(project, rule.path)}.${cause}`;
}

/** Only a rule that says otherwise counts, as a flag or an approval may add one. And only in files that were seen then. */
function contradiction(
  { verdict, by, rules }: Evaluation,
  book: Rulebook,
  { signals }: CallRecord,
  { files }: Moment,
): Partial<Decision> {
  // A program on the SDK chooses which settings it loads.
  const loadsAll = signals.entrypoint === "sdk-cli" || !isHosted(signals.entrypoint);
  const isSound = loadsAll && book.problems.length === 0 && !files.some(({ isLater, commit }) => isLater || commit);
  return isSound && verdict !== "unknown" && by === "rule" && rules.length > 0 ? { contradicted: true } : {};
}

/** The behaviour of the rule that must stand behind a decision, if one must. */
function behaviorBehind({ outcome, decision }: Verdict, { signals }: CallRecord): Evaluation["verdict"] | undefined {
  if (decision.mechanism === "permission_rule") return outcome === "denied" ? "deny" : "allow";
  return String(signals.reasonCode).startsWith("rule:") ? "ask" : undefined;
}

/** Where the client's report could hide a deny rule: it also takes a tool that is denied whole off the list. */
function hidesDenial({ outcome }: Verdict, { signals, errorHead }: CallRecord): boolean {
  return outcome === "invalid" ? errorHead.includes("No such tool available") : mayBeSavedRule(signals);
}

/** Whether the client asked, or refused in dontAsk mode, for want of an allow rule and for no reason of its own. */
function lackedGrant({ outcome, decision: { mechanism } }: Verdict, { signals }: CallRecord): boolean {
  const { reasonCode, mode } = signals;
  if (mechanism === "permission_mode") return outcome === "denied" && mode === "dontAsk";
  if (!ASKERS.includes(mechanism)) return false;
  return reasonCode === undefined ? mode !== "auto" : UNGRANTED.includes(String(reasonCode));
}

function withTrust(decision: Decision, evaluation: Evaluation, call: CallRecord, moment: Moment): Decision | undefined {
  const grants = grantsNeedingTrust(evaluation, call, moment);
  if (!grants) return undefined;
  if (trustAt(moment) === false) {
    const ignored = evaluation.rules.filter(({ layer }) => layer === "project" || layer === "local");
    return {
      ...decision,
      asked: "What the project's settings allow was ignored.",
      overrode: ignored.length > 0 ? cite(ignored, moment) : undefined,
      doubt: `The workspace was not trusted, so Claude Code ignored ${grants}. ${TRUST_ADVICE}`,
    };
  }
  // In a terminal, the client does not start until the workspace is trusted.
  if (call.signals.entrypoint === "cli" || !call.signals.complete) return undefined;
  const doubt = `By ${grants}, it needed no approval. Claude Code ignores those in a workspace that is not trusted, and whether this one was is not on record.`;
  return { ...decision, doubt };
}

export function withRules(reported: Verdict, call: CallRecord, moment: Moment): Verdict {
  if (!call.checked) return reported;
  const book = bookFor(call, moment);
  const evaluation = book.evaluate(call, moment);
  if (evaluation.verdict === "deny" && evaluation.by === "rule" && hidesDenial(reported, call)) {
    const { outcome, ...denial } = REFUSALS.rule;
    return { outcome, decision: withCited({ ...denial, certainty: "inferred" }, evaluation, moment) };
  }
  if (reported.outcome === "invalid") return reported;
  const verdict = reported.decision.mechanism === "unknown" ? settled(reported, evaluation, call, moment) : reported;
  const { outcome, decision } = verdict;
  const behavior = behaviorBehind(verdict, call);

  if (behavior) {
    const named = reportedLayer(call.signals);
    // Several layers may have a rule that matches. The client says which it went by.
    const own =
      named && evaluation.verdict === behavior && evaluation.rules[0]?.layer !== named.layer
        ? book.evaluate(call, moment, { behavior, layer: named.layer })
        : evaluation;
    if (own.verdict === behavior && own.by === "rule") return { outcome, decision: withCited(decision, own, moment) };
    // An allow rule does not contradict a deny or ask rule that is not on record, which would beat it.
    const against = own.verdict === "allow" ? {} : contradiction(own, book, call, moment);
    return { outcome, decision: { ...decision, doubt: doubtAbout(own, book, moment), ...against } };
  }
  if (call.signals.decision === "accept" && call.signals.source === "config" && evaluation.verdict === "deny") {
    const against = contradiction(evaluation, book, call, moment);
    if (against.contradicted)
      return { outcome, decision: { ...decision, doubt: doubtAbout(evaluation, book, moment), ...against } };
  }
  const untrusted = lackedGrant(verdict, call) && withTrust(decision, evaluation, call, moment);
  if (untrusted) return { outcome, decision: untrusted };
  if (!ASKERS.includes(decision.mechanism) || evaluation.by !== "rule") {
    const asked =
      decision.asked ??
      (ASKERS.includes(decision.mechanism) && evaluation.by === "guard" ? evaluation.note : undefined);
    return { outcome, decision: extended(decision, { asked }) };
  }
  if (evaluation.verdict === "ask" && !decision.asked)
    return { outcome, decision: withCited({ ...decision, asked: "An ask rule matched." }, evaluation, moment) };
  // A rule may well have been saved by this very approval, and a hook or a guard asks whatever the rules allow.
  // What the client takes for read-only depends on the place: outside a repository, it asks before `git status`.
  const isSurprise =
    call.signals.reasonCode === NO_RULE &&
    !evaluation.isPartlyBuiltin &&
    !cite(evaluation.rules, moment).some(({ source }) => source.lineIn);
  if (!isSurprise) return verdict;
  const against = contradiction(evaluation, book, call, moment);
  return { outcome, decision: { ...decision, doubt: doubtAbout(evaluation, book, moment), ...against } };
}
