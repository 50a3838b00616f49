// Sessions are assembled again at each round. With these fingerprints on the facts, that needs none of their texts.

import type { Reading } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { fingerprintCall } from "./call";
import { fingerprintOutput } from "./output";
import { fingerprintResult } from "./result";
import { fingerprintPatch } from "./writes";

export function fingerprintOf(reading: Reading, harness: Harness): object | undefined {
  switch (reading.type) {
    case "call":
      return reading.quality > 0 ? fingerprintCall(reading.tool, reading.content, harness.tools) : undefined;
    case "job":
      return { ...fingerprintResult(`Exit code ${reading.exitCode}`, false), cut: true };
    case "patch":
      return reading.content && fingerprintPatch(reading.content);
    case "output":
    case "answer":
      return reading.content && fingerprintOutput(reading.content);
    case "result": {
      const { content, isError = false } = reading;
      if (content === undefined) return undefined;
      return fingerprintResult(content.slice(0, harness.messages.appendedAt?.(content)), isError);
    }
    default:
      return undefined;
  }
}
