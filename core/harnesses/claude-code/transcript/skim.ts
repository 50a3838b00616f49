// What the list needs of a row: its prompts, requests and times, and whatever a session's title may come from.

import type { Claim } from "../../../model/claims";
import type { Reading } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import { blocksOf } from "../../../protocols/wire/anthropic-messages";
import { type JsonObject, object, text } from "../../../util/json";
import { SCHEDULING_TOOLS } from "../common/names";
import { chainRow, readTranscriptRow } from ".";
import { attachmentClaims } from "./events";
import { assistantRow, type RowReading, typedClaims, userRow } from "./messages";

/** Their calls describe a subagent, or show that a later prompt was no person's. */
const STARTING_TOOLS = new Set<unknown>(["Agent", "Task", "Workflow", ...SCHEDULING_TOOLS]);

const mayGiveTitle = ({ type, name }: JsonObject): boolean =>
  type === "tool_use" ? STARTING_TOOLS.has(name) : type !== "thinking";

function skimUserRow(harness: Harness, row: JsonObject): RowReading {
  const content = blocksOf(object(row.message).content);
  const calls = content.flatMap((block) => (block.type === "tool_result" ? (text(block.tool_use_id) ?? []) : []));
  if (calls.length === 0) return { claims: typedClaims(row, content), entry: { role: "user" } };
  const { agentId, runId } = object(row.toolUseResult);
  if (calls.length < content.length || agentId || runId)
    return { claims: userRow(harness, row).claims, entry: { role: "user" } };
  return { claims: calls.map((call): Claim => ({ type: "result", call, asSent: true })), entry: { role: "user" } };
}

function skimChainRow(harness: Harness, row: JsonObject): RowReading {
  switch (row.type) {
    case "user":
      return skimUserRow(harness, row);
    case "assistant":
      return assistantRow(harness, row, mayGiveTitle);
    case "attachment":
      // A hook's rewriting of a call that was left out would pass for a round of its own.
      return {
        claims: attachmentClaims(harness, object(row.attachment)).filter(({ type }) => type !== "call"),
        entry: {},
      };
    default:
      return chainRow(harness, row);
  }
}

export function skimRow(harness: Harness, row: JsonObject, path: string, line: number): Reading[] | undefined {
  if (row.type === "api-request-blob" || row.type === "api-request-shape") return [];
  return readTranscriptRow(harness, row, path, line, skimChainRow);
}
