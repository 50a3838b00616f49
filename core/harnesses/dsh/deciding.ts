import type { Outcome } from "../../model/calls";
import { type Decision, UNKNOWN_DECISION } from "../../model/decisions";
import type { CallRecord, Verdict } from "../../model/interfaces/harness";
import type { TurnOrigin } from "../../model/session";
import type { Certainty } from "../../model/sources";
import { text } from "../../util/json";
import { isShell } from "./actions";

const NO_APPROVER = /^Error: .*requires approval, but (?:no approval|the call has no agent)/;
const REJECTED = /^Error: the user rejected (?:tool|escalating)/;
const CANCELLED = /^Error: approval for .* was cancelled/;
const INVALID = /^Error: (?:invalid \w+|unknown tool|sandbox escalation to \S+ is not strictly wider)/;
/** The shell tool's own failures. */
const NOT_STARTED = /\b(?:spawn|ENOENT|EACCES|aborted|timed out|PTY|background job|workdir)\b/i;

function verdict(
  outcome: Outcome | undefined,
  by: Decision["by"],
  mechanism: string,
  certainty: Certainty,
  detail: string,
): Verdict {
  return { outcome, decision: { by, mechanism, certainty, detail } };
}

function refusal({ tool, errorHead, signals: { approval, policy, hook, code } }: CallRecord): Verdict | undefined {
  const certainty = approval ? "reported" : "inferred";
  if (hook === "deny") return verdict("denied", "rule", "hook", "reported", "A hook blocked it.");
  if (approval === "unavailable" || NO_APPROVER.test(errorHead))
    return verdict("denied", "rule", "no_approver", certainty, "It needed approval, and nobody could be asked.");
  if (approval === "rejected" || REJECTED.test(errorHead)) {
    if (policy === "never")
      return verdict("denied", "rule", "permission_mode", certainty, "The approval policy refuses without asking.");
    // The policy's refusal is worded as the user's.
    return policy
      ? verdict("denied", "human", "permission_prompt", "inferred", "Approval was refused.")
      : verdict("denied", "unknown", "unknown", "inferred", "Approval was refused, by a person or by the policy.");
  }
  if (approval === "cancelled" || CANCELLED.test(errorHead))
    return verdict("never_ran", "unknown", "unknown", certainty, "The request for approval was withdrawn.");
  if (code === "TOOL_NOT_STARTED" || errorHead === "Error: tool call aborted before dispatch")
    return { outcome: "never_ran", decision: UNKNOWN_DECISION };
  if (INVALID.test(errorHead))
    return verdict("invalid", "rule", "input_validation", "inferred", "The client rejected the input.");
  if (code === "SANDBOX_UNAVAILABLE")
    return verdict("denied", "rule", "sandbox", "reported", "The sandbox could not be started.");
  if (code === "FS_NOT_OBSERVED")
    return verdict("invalid", "rule", "input_validation", "reported", "The file must be read before it is changed.");
  // A command that ran and failed is not an error to this client.
  const wasKeptBack = isShell(tool) && errorHead.startsWith("Error: ") && !code && !NOT_STARTED.test(errorHead);
  return wasKeptBack && hook !== "objected"
    ? verdict("denied", "rule", "plugin", "inferred", "A plugin refused it. The client does not say which.")
    : undefined;
}

function permission({ hasResult, isError, signals }: CallRecord): Verdict {
  const { approval, asked, hook, code, deniedUnder, exitedBadly } = signals;
  const outcome = hasResult ? "ran" : undefined;
  if (deniedUnder && isError) {
    const detail = `The sandbox denied access to a file, in ${deniedUnder} mode.`;
    return verdict("denied", "rule", "sandbox", "inferred", detail);
  }
  if (approval === "allowed-once")
    return verdict(outcome, "human", "permission_prompt", "inferred", "It was approved.");
  if (isError && !code && !exitedBadly && hook !== "objected")
    return verdict(outcome, "unknown", "unknown", "inferred", "A plugin's refusal looks the same as a tool's error.");
  return hasResult && !asked && signals.isLogged
    ? verdict(outcome, "rule", "builtin_default", "inferred", "Nothing asked for approval.")
    : { outcome, decision: UNKNOWN_DECISION };
}

export function decideCall(call: CallRecord): Verdict {
  const { outcome, decision } = refusal(call) ?? permission(call);
  const asked = text(call.signals.asked);
  return { outcome, decision: { ...decision, asked, mode: text(call.signals.mode) } };
}

export function decideStart(origin: TurnOrigin): Decision {
  return origin === "task" ? { by: "rule", mechanism: "client", certainty: "reported" } : UNKNOWN_DECISION;
}
