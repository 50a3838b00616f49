// What of a hook's output the client passes to the model. That depends on the event and on how the hook ended.

import type { HookOffer } from "../../../model/interfaces/harness";
import type { HookRun } from "../../../model/vocabulary";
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
