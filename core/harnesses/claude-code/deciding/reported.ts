// Who let a call run or stopped it. The client's labels mislead: "user-rejected" need not mean a person, nor
// "permission-rule" a rule, and "user_permanent" is also a rule that someone once saved.

import type { Signals } from "../../../model/claims";
import { type Decision, decided, UNKNOWN_DECISION } from "../../../model/decisions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { Certainty } from "../../../model/sources";
import { extended } from "../../../util/collections";
import { changesFiles, isFromVersion } from "../common/names";
import { isHosted } from "../common/prompts";
import { inLayer } from "./layers";
import { REFUSALS, type Refusal, refusalIn } from "./refusals";

export const NO_RULE = "bashMiss:no-rule-match";
export const NOT_ALLOWED = "No rule allows it.";
/** Why the client asked, by the start of its code. */
const ASKED: Record<string, string> = {
  rule: "An ask rule matched.",
  [NO_RULE]: NOT_ALLOWED,
  bashMiss: "A built-in check of the command asks, whatever the rules allow.",
  workingDir: "It reaches outside the working directories.",
  safetyCheck: "A built-in safety check asks, whatever the rules allow.",
  sandboxOverride: "It was to run outside the sandbox.",
  hook: "A hook demanded approval.",
};
/** These tools do nothing but ask the user. */
export const QUESTIONS = ["AskUserQuestion", "ExitPlanMode"];
const DENIED_SUBAGENT = /^Agent type '[^']*' has been denied by permission rule/;
/** From this version on, a refusal is marked as coming before the run. */
const MARKS_EARLY_REFUSALS = "2.1.328";

/** The client reports an answer to its prompt, but not whether a person gave it or the program that embeds it. */
function answerer({ entrypoint, headless }: Signals): { isHost: boolean; certainty: Certainty } {
  const isHost = entrypoint ? isHosted(entrypoint) : headless === true;
  return { isHost, certainty: entrypoint && !isHost ? "reported" : "inferred" };
}

function answeredAtPrompt(signals: Signals): Decision {
  const { isHost, certainty } = answerer(signals);
  if (isHost) return decided("host", "can_use_tool", certainty, "The program around the SDK approved it.");
  return decided("human", "permission_prompt", certainty, "The user approved it.");
}

function whoAllowed(signals: Signals): Decision {
  const { source, reasonType, mode } = signals;
  if (reasonType === "classifier" || signals.verdict === "allow") {
    return decided("mixed", "classifier", "reported", "The auto mode classifier let it run.");
  }
  // A mod's approval is reported in the same words. A hook that decides leaves a row of its own.
  if (source === "hook")
    return decided("rule", "hook", signals.decidingEvent ? "reported" : "inferred", "A hook allowed it.");
  if (reasonType === "rule")
    return decided("rule", "permission_rule", "reported", `An allow rule${inLayer(signals)} matched.`);
  if (
    source === "user_temporary" ||
    (source === "user_permanent" && (signals.complete ? !reasonType : signals.prompted))
  ) {
    return answeredAtPrompt(signals);
  }
  if (source === "user_permanent")
    return { ...UNKNOWN_DECISION, detail: "A saved rule allowed it, or someone saved one now." };
  if (reasonType === "other" && signals.sandboxed)
    return decided("rule", "sandbox", "reported", "It was allowed because it ran in the sandbox.");
  if (mode === "bypassPermissions")
    return decided("rule", "permission_mode", "inferred", "Permission checks were off.");
  if (reasonType === "mode" && mode === "acceptEdits" && signals.edits) {
    return decided("rule", "permission_mode", "reported", "Edits are accepted in this mode.");
  }
  if (signals.complete && (!reasonType || (reasonType === "mode" && !signals.edits))) {
    return decided("rule", "builtin_default", "inferred", "This needs no permission.");
  }
  if (reasonType === "mode") return decided("rule", "permission_mode", "inferred", "The permission mode allowed it.");
  return decided(
    "rule",
    "unknown",
    "inferred",
    "Allowed without asking: by a rule, by the mode or as a read-only call.",
  );
}

/** The refusal that the client's own fields name, if they are enough. */
function reportedRefusal(signals: Signals): Refusal | undefined {
  const { source, reasonType, denialKind, verdict } = signals;
  const code = String(signals.reasonCode);
  if (denialKind === "automode-unavailable" || verdict === "unavailable") return REFUSALS.noVerdict;
  if (denialKind === "automode-blocked" || verdict === "block") return REFUSALS.classifier;
  // A rule in the user's own settings, or the local ones, is logged as the user's rejection.
  if (code.startsWith("rule:") && (reasonType === "rule" || reasonType === "subcommandResults"))
    return { ...REFUSALS.rule, detail: `A deny rule${inLayer(signals)} matched.` };
  if (source === "user_reject" || source === "user_abort")
    return answerer(signals).isHost ? REFUSALS.host : REFUSALS.person;
  if (source === "hook") return REFUSALS.hook;
  if (code === "outsideReadsBlocked") return REFUSALS.outsideRead;
  if (code.startsWith("mode:")) return REFUSALS.mode;
  return signals.complete && source === "config" && denialKind === "user-rejected" ? REFUSALS.noApprover : undefined;
}

/** Telemetry alone does not tell a refusal at the prompt from one by a rule that the user saved. */
export function mayBeSavedRule({ source, complete, prompted }: Signals): boolean {
  return source === "user_reject" && !complete && !prompted;
}

function certaintyOf(refusal: Refusal, signals: Signals): Certainty {
  if (refusal === REFUSALS.person || refusal === REFUSALS.host)
    return mayBeSavedRule(signals) ? "inferred" : answerer(signals).certainty;
  // It could be a prompt hook, unless the transcript shows that the turn went on.
  return refusal === REFUSALS.hook && (!signals.complete || signals.halted) ? "inferred" : "reported";
}

function refused({ outcome, ...decision }: Refusal, certainty: Certainty): Verdict {
  return { outcome, decision: { ...decision, certainty } };
}

/** Esc while a tool runs is worded like a refusal. */
function wasStoppedRunning({ denialKind, complete, refusedEarly, version, decision }: Signals): boolean {
  if (denialKind !== "user-rejected" || complete || refusedEarly || decision === "reject") return false;
  return isFromVersion(version, MARKS_EARLY_REFUSALS);
}

function verdictOf({ tool, hasResult, isError, errorHead, signals: given }: CallRecord): Verdict {
  const signals: Signals = extended(given, { edits: changesFiles(tool) });
  const worded = refusalIn(errorHead);
  // The client reports such a call as allowed, and only then looks for a rule against the subagent.
  if (DENIED_SUBAGENT.test(errorHead)) return refused(REFUSALS.rule, "reported");
  if (QUESTIONS.includes(tool) && hasResult && !isError && !signals.decision)
    return { outcome: "ran", decision: { ...answeredAtPrompt(signals), certainty: "inferred" } };
  if (signals.decision === "accept" || signals.started || wasStoppedRunning(signals)) {
    const decision = signals.decision === "accept" ? whoAllowed(signals) : UNKNOWN_DECISION;
    return { outcome: hasResult || signals.started ? "ran" : undefined, decision };
  }
  const reported = reportedRefusal(signals);
  // A prompt hook is reported like any other. Only its request to a model gives it away.
  if ((reported ?? worded) === REFUSALS.hook && signals.promptHook) return refused(REFUSALS.promptHook, "inferred");
  if (worded === REFUSALS.rule && mayBeSavedRule(signals)) return refused(worded, "inferred");
  if (reported) return refused(reported, certaintyOf(reported, signals));
  if (worded) return refused(worded, "inferred");
  // The client refuses by itself after a prompt only where nobody can answer.
  if (signals.decision === "reject" && signals.prompted) return refused(REFUSALS.noApprover, "inferred");
  if (signals.decision === "reject") return refused(REFUSALS.unexplained, "inferred");
  // Hooks see every call that runs, so one that was proposed and has a result but did not run was stopped.
  if (signals.denialKind || (signals.proposed && signals.batched))
    return { outcome: "denied", decision: UNKNOWN_DECISION };
  return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
}

export function reportedVerdict(call: CallRecord): Verdict {
  const { outcome, decision } = verdictOf(call);
  const { reasonCode, reasonType, source, prompted } = call.signals;
  const code = reasonCode === NO_RULE ? NO_RULE : String(reasonCode).split(":", 1).join();
  // On a refusal that the client made itself, the code says what refused, not why it asked.
  const wasAsked = outcome === "denied" ? !reasonType : reasonCode !== undefined;
  const asked = wasAsked && Object.hasOwn(ASKED, code) ? ASKED[code] : undefined;
  const unanswered =
    decision.by === "unknown" && prompted && !source ? "It needed approval. No record says who answered." : undefined;
  return { outcome, decision: extended(decision, { asked, detail: decision.detail ?? unanswered }) };
}
