// Sessions are assembled again at each round. With these fingerprints on the facts, that needs none of their texts.

import { inputText } from "../../model/actions";
import type { Reading } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { fingerprintCall } from "./call";
import { fingerprintResult } from "./result";

export function withFingerprint<Known extends Reading>(reading: Known, harness: Harness): Known {
  if (reading.type === "call" && reading.quality > 0) {
    const { tool, content } = reading;
    return {
      ...reading,
      fingerprint: fingerprintCall(tool, harness.tools.describeCall(tool, content), inputText(content)),
    };
  }
  if (reading.type !== "result" || reading.content === undefined) return reading;
  const ownText = reading.content.slice(0, harness.messages.appendedAt?.(reading.content));
  return { ...reading, fingerprint: fingerprintResult(ownText, reading.isError === true) };
}
