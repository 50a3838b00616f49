// Sessions are assembled again at each round. With these fingerprints on the facts, that needs none of their texts.

import type { Reading } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { extended } from "../../util/collections";
import { fingerprintCall } from "./call";
import { fingerprintOutput } from "./output";
import { fingerprintResult } from "./result";
import { fingerprintPatch } from "./writes";

export function withFingerprint<Known extends Reading>(reading: Known, harness: Harness): Known {
  if (reading.type === "call" && reading.quality > 0)
    return extended(reading, { fingerprint: fingerprintCall(reading.tool, reading.content, harness.tools) });
  if (reading.type === "job")
    return extended(reading, {
      fingerprint: { ...fingerprintResult(`Exit code ${reading.exitCode}`, false), cut: true },
    });
  if (reading.type === "patch" && reading.content)
    return extended(reading, { fingerprint: fingerprintPatch(reading.content) });
  if ((reading.type === "output" || reading.type === "answer") && reading.content)
    return extended(reading, { fingerprint: fingerprintOutput(reading.content) });
  if (reading.type !== "result" || reading.content === undefined) return reading;
  const ownText = reading.content.slice(0, harness.messages.appendedAt?.(reading.content));
  return extended(reading, { fingerprint: fingerprintResult(ownText, reading.isError === true) });
}
