// A row says what kind of reminder it is, and so tests the markers by which a request alone is read.

import type { Claim } from "../../../model/claims";
import { UNKNOWN_REMINDER } from "../../../model/drift";
import { flag, type JsonObject, list, objects } from "../../../util/json";
import { splitReminders } from "../common/sources";

const ALWAYS_MARKED =
  /^(instructions|nested_memory|output_style\w*|environment|model|date|session_context|hook_(success|additional_context|blocking_error))$/;

/** A list that only changes has other words than the first. */
function hasMarker({ type, isInitial, addedNames }: JsonObject): boolean {
  if (type === "skill_listing" || type === "agent_listing_delta") return flag(isInitial);
  if (type === "mcp_instructions_delta" || type === "deferred_tools_delta") return list(addedNames).length > 0;
  return ALWAYS_MARKED.test(String(type));
}

export function lacksHeading(attachment: JsonObject, rendered: string[]): boolean {
  const isHeaded = ({ path }: JsonObject): boolean => rendered.some((block) => block.includes(`Contents of ${path}`));
  return attachment.type === "instructions" && !objects(attachment.files).every(isHeaded);
}

export function rewordedClaims(attachment: JsonObject, rendered: string[]): Claim[] {
  if (rendered.length === 0 || !hasMarker(attachment)) return [];
  const isUnmarked = (block: string): boolean => splitReminders(block.slice(0, 600))[0]?.label === UNKNOWN_REMINDER;
  const isReworded = rendered.some(isUnmarked) || lacksHeading(attachment, rendered);
  return isReworded ? [{ type: "unknown", kind: "text", name: String(attachment.type) }] : [];
}
