// What of a hook's output the client passes to the model. That depends on the event and on how the hook ended.

import type { Claim } from "../../../model/claims";
import type { HookRun } from "../../../model/hook-runs";
import type { Harness, HookOffer } from "../../../model/interfaces/harness";
import { callClaim } from "../../../protocols/wire/claims";
import { isObject, object, parseJson, text } from "../../../util/json";

const TAKES_PLAIN_OUTPUT = /^(SessionStart|UserPromptSubmit|UserPromptExpansion)\b/;

export function offerOf(
  { event, outcome }: Pick<HookRun, "event" | "outcome">,
  { stdout, stderr }: { stdout: string; stderr: string },
): HookOffer {
  if (outcome === "timed_out") return { withheld: "The hook timed out, so its output was dropped." };
  if (outcome === "failed")
    return { withheld: "The hook failed without blocking. Only exit code 2 sends its error to the model." };
  if (outcome === "blocked") {
    if (event.startsWith("UserPromptSubmit"))
      return { withheld: "A blocked prompt is never sent, and nor is the reason." };
    return { text: (stderr || stdout).trim() };
  }
  const json = parseJson(stdout);
  if (isObject(json)) {
    const specific = object(json.hookSpecificOutput);
    const refusal =
      json.decision === "block"
        ? json.reason
        : specific.permissionDecision === "deny"
          ? specific.permissionDecisionReason
          : undefined;
    const offered = text(specific.additionalContext) ?? text(refusal);
    return offered
      ? { text: offered.trim() }
      : { withheld: "Its JSON has no hookSpecificOutput.additionalContext, so it was for the client alone." };
  }
  if (stdout.trim() === "") return { withheld: "A hook that passes has its error stream dropped." };
  if (TAKES_PLAIN_OUTPUT.test(event)) return { text: stdout.trim() };
  return {
    withheld: `Plain output of a ${event.split(":", 1)} hook does not go to the model. Print JSON with hookSpecificOutput.additionalContext.`,
  };
}

const VERDICTS = ["allow", "ask", "deny"] as const;

export function effectsOf(stdout: string): Pick<HookRun, "verdict" | "rewrites" | "halts"> {
  const json = object(parseJson(stdout));
  const specific = object(json.hookSpecificOutput);
  const given =
    specific.permissionDecision ?? object(specific.decision).behavior ?? (json.decision === "approve" && "allow");
  const rewritesOutput = "updatedToolOutput" in specific || "updatedMCPToolOutput" in specific;
  return {
    verdict: VERDICTS.find((verdict) => verdict === given),
    halts: json.continue === false || undefined,
    rewrites: specific.updatedInput ? "input" : rewritesOutput ? "output" : undefined,
  };
}

export function effectClaims(
  harness: Harness,
  { event, call, command }: Pick<HookRun, "event" | "call" | "command">,
  stdout: string,
): Claim[] {
  const [name, tool] = event.split(":");
  if (!call || name !== "PreToolUse" || !tool) return [];
  const { verdict, rewrites } = effectsOf(stdout);
  const { updatedInput } = object(object(parseJson(stdout)).hookSpecificOutput);
  const allowed: Claim = { type: "gate", call, signals: { decidingEvent: name, allowingHook: command } };
  return [
    ...(verdict === "allow" ? [allowed] : []),
    ...(rewrites === "input" ? [callClaim(harness, { call, tool, quality: 1, stage: "rewritten" }, updatedInput)] : []),
  ];
}
