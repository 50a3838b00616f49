// Who let a call run or stopped it. The client's labels mislead: "user-rejected" need not mean a person, nor
// "permission-rule" a rule, and "user_permanent" is also a rule that someone once saved.

import type { Signals } from "../facts";
import type { CallRecord } from "../harness";
import { type Certainty, type Decider, type Decision, type Outcome, UNKNOWN_DECISION } from "../vocabulary";
import { isHosted } from "./prompts";
import { REFUSALS, type Refusal, refusalIn } from "./refusals";

type Verdict = { outcome?: Outcome; decision: Decision };

const LAYERS: Record<string, string> = {
  userSettings: "the user's settings",
  projectSettings: "the project's settings",
  localSettings: "the project's local settings",
  policySettings: "managed settings",
  flagSettings: "--settings",
  cliArg: "the command line",
  session: "this session",
};

function decided(by: Decider, mechanism: string, certainty: Certainty, detail: string): Decision {
  return { by, mechanism, certainty, detail };
}

function inLayer({ ruleSource }: Signals): string {
  return typeof ruleSource === "string" ? ` in ${LAYERS[ruleSource] ?? ruleSource}` : "";
}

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
  if (source === "hook") return decided("rule", "hook", "reported", "A hook allowed it.");
  if (reasonType === "rule")
    return decided("rule", "permission_rule", "reported", `An allow rule${inLayer(signals)} matched.`);
  if (source === "user_temporary" || (source === "user_permanent" && signals.complete && !reasonType)) {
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
  if (source === "user_reject" || source === "user_abort")
    return answerer(signals).isHost ? REFUSALS.host : REFUSALS.person;
  if (source === "hook") return REFUSALS.hook;
  if (code.startsWith("mode:")) return REFUSALS.mode;
  if (code.startsWith("rule:") && reasonType)
    return { ...REFUSALS.rule, detail: `A deny rule${inLayer(signals)} matched.` };
  return signals.complete && source === "config" && denialKind === "user-rejected" ? REFUSALS.noApprover : undefined;
}

function certaintyOf(refusal: Refusal, signals: Signals): Certainty {
  if (refusal === REFUSALS.person || refusal === REFUSALS.host) return answerer(signals).certainty;
  // It could be a prompt hook, unless the transcript shows that the turn went on.
  return refusal === REFUSALS.hook && (!signals.complete || signals.halted) ? "inferred" : "reported";
}

function refused({ outcome, ...decision }: Refusal, certainty: Certainty): Verdict {
  return { outcome, decision: { ...decision, certainty } };
}

export function decideCall({ tool, hasResult, errorHead, signals: given }: CallRecord): Verdict {
  const signals: Signals = { ...given, edits: /Edit$|^Write$/.test(tool) };
  const worded = refusalIn(errorHead);
  if (signals.decision === "accept" || signals.started) {
    const decision = signals.decision === "accept" ? whoAllowed(signals) : UNKNOWN_DECISION;
    return { outcome: hasResult || signals.started ? "ran" : undefined, decision };
  }
  const reported = reportedRefusal(signals);
  // A prompt hook is reported like any other. Only its request to a model gives it away.
  if ((reported ?? worded) === REFUSALS.hook && signals.promptHook) return refused(REFUSALS.promptHook, "inferred");
  if (reported) return refused(reported, certaintyOf(reported, signals));
  if (worded) return refused(worded, "inferred");
  if (signals.decision === "reject") {
    return refused(
      { outcome: "denied", by: "rule", mechanism: "unknown", detail: "The client refused it without asking." },
      "inferred",
    );
  }
  // Hooks see every call that runs, so one that was proposed and has a result but did not run was stopped.
  if (signals.denialKind || (signals.proposed && signals.batched))
    return { outcome: "denied", decision: UNKNOWN_DECISION };
  return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
}
