// What a hook that passed did to its tool call, by the JSON that it printed.

import type { Claim } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import type { HookRun } from "../../../model/vocabulary";
import { callClaim } from "../../../protocols/wire/claims";
import { object, parseJson } from "../../../util/json";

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
