// Whether a test, build or lint run passed.

import type { CallFingerprint, ResultFingerprint } from "../../model/fingerprints";
import type { ToolCall } from "../../model/vocabulary";

export function checkOf(
  call: CallFingerprint | undefined,
  result: ResultFingerprint | undefined,
  isError: boolean,
): ToolCall["check"] {
  if (!call?.checks) return undefined;
  if (result?.verdict === "passed" && !isError) return "passed";
  return result?.verdict === "failed" && isError ? "failed" : undefined;
}
