// The diff that the client logs beside the result of an edit or a write.

import { NEW_FILE } from "../../../model/actions";
import type { Claim } from "../../../model/claims";
import { type JsonObject, list, number, objects, text } from "../../../util/json";

const CREATED = "File created successfully at: ";

export function patchClaims(result: JsonObject, [call]: string[], [block]: JsonObject[]): Claim[] {
  if (!call) return [];
  // A subagent's rows have only the result's text.
  if (!Array.isArray(result.structuredPatch))
    return text(block?.content)?.startsWith(CREATED) ? [{ type: "patch", call, content: [NEW_FILE] }] : [];
  if (result.type === "create") return [{ type: "patch", call, content: [NEW_FILE] }];
  const content = objects(result.structuredPatch).map(({ oldStart, newStart, lines }) => ({
    oldStart: number(oldStart) ?? 1,
    newStart: number(newStart) ?? 1,
    lines: list(lines).filter((line) => typeof line === "string"),
  }));
  // The patch is empty too where the client could not work one out.
  const isUnchanged = typeof result.originalFile === "string" && result.originalFile === result.content;
  return content.length > 0 || isUnchanged ? [{ type: "patch", call, content }] : [];
}
