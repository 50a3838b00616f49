// The diff that the client logs beside the result of an edit or a write.

import type { Claim } from "../../../model/facts";
import { type JsonObject, number, objects } from "../../../util/json";

export function patchClaims(result: JsonObject, [call]: string[]): Claim[] {
  const content = objects(result.structuredPatch).map(({ oldStart, newStart, lines }) => ({
    oldStart: number(oldStart) ?? 1,
    newStart: number(newStart) ?? 1,
    lines: Array.isArray(lines) ? lines.filter((line) => typeof line === "string") : [],
  }));
  return call && content.length > 0 ? [{ type: "patch", call, content }] : [];
}
