// The rows in which the client tells what it did itself: hooks, reminders, retries, compactions.

import stripAnsi from "strip-ansi";
import type { Claim } from "../../../model/claims";
import { decided } from "../../../model/decisions";
import type { Harness } from "../../../model/interfaces/harness";
import { contentText, textsOf } from "../../../protocols/wire/anthropic-messages";
import { flag, type JsonObject, list, number, object, objects, text, time } from "../../../util/json";
import { preview } from "../../../util/text";
import { goalClaims } from "../agents/goals";
import { compactionMark } from "../common/marks";
import { midTurnClaims, readPrompt } from "../common/prompts";
import { messageMarks } from "../common/relayed";
import { MINIMAL_PROMPT } from "../common/system-prompt";
import { blockedPrompt, hookAttachment, hookInProse, lateHookClaims, stopHookClaims } from "./hooks";
import { attachmentInjection, unrenderedTexts, untracedInjection } from "./injections";
import { isKnownAttachment } from "./kinds";
import { notice, type RowReading, typedClaims } from "./messages";
import { isSteer } from "./queue";
import { lacksHeading, rewordedClaims } from "./wording";

export function attachmentClaims(harness: Harness, attachment: JsonObject): Claim[] {
  const type = text(attachment.type) ?? "";
  if (type === "hook_additional_context" && list(attachment.content).length > 1)
    return list(attachment.content).flatMap((output) =>
      hookAttachment(harness, { ...attachment, content: [output] }, type),
    );
  if (type.startsWith("hook_")) return hookAttachment(harness, attachment, type);
  switch (type) {
    case "async_hook_response":
      return lateHookClaims(attachment);
    case "queued_command": {
      const said = contentText(attachment.prompt);
      const messages = messageMarks([said]);
      if (messages.length > 0 && object(attachment.origin).kind !== "human") return messages;
      return isSteer(attachment) ? midTurnClaims([said], { midTurn: "sent" }) : notice(readPrompt(said)?.preview ?? "");
    }
    case "max_turns_reached": {
      const detail = `The limit of ${attachment.maxTurns} rounds was reached.`;
      return [{ type: "end", decision: decided("rule", "max_turns", "reported", detail) }];
    }
    case "goal_status":
      return goalClaims(attachment);
    case "budget_usd":
      return [{ type: "budget", remaining: number(attachment.remaining) ?? Number.MAX_VALUE }];
    case "instructions":
      return objects(attachment.files).map((file) => ({ type: "session", loaded: text(file.path) }));
    case "prompt_snapshot":
      return Array.isArray(attachment.systemPrompt) && attachment.systemPrompt.join("") === "" ? [MINIMAL_PROMPT] : [];
    case "nested_memory":
      return [{ type: "session", loaded: text(attachment.path) }];
    default:
      return [];
  }
}

/** One attachment may be sent as several reminders, each in a block of its own. */
function renderedTexts(content: unknown): string[] {
  const texts = textsOf(content);
  const areReminders = texts.length > 1 && texts.every((block) => block.startsWith("<system-reminder>"));
  return areReminders ? texts : [contentText(content)];
}

export function attachmentRow(harness: Harness, row: JsonObject): RowReading {
  const attachment = object(row.attachment);
  const rendered = objects(row.rendered).flatMap(({ content }) => renderedTexts(content));
  const texts = rendered.length > 0 ? rendered : unrenderedTexts(attachment);
  const content = texts.map((text) => ({ type: "text", text }));
  const entry = texts.length > 0 ? { role: text(row.renderedRole) ?? "system", content } : {};
  // A mod may have put its own words in place of the client's.
  const own = row.textRewritten ? [] : rendered;
  const reworded = rewordedClaims(attachment, own);
  const isUntraced = reworded.length > 0 && lacksHeading(attachment, own);
  // A row of an unknown kind proves nothing about its text, which is left to the markers.
  const injections = (isKnownAttachment(attachment) ? texts : []).map((text) =>
    isUntraced ? untracedInjection(text) : attachmentInjection(row, text),
  );
  return {
    claims: [...attachmentClaims(harness, attachment), ...injections, ...reworded],
    entry,
  };
}

function retryClaims(row: JsonObject): Claim[] {
  const error = object(row.error);
  const ids = { request: text(error.requestId) ?? text(error.requestID), link: `retry:${row.uuid}` };
  const message = preview(text(error.formatted) ?? text(error.message) ?? "The request failed");
  return [
    {
      type: "request",
      ids,
      facet: "retry",
      endedAt: time(row.timestamp),
      status: number(error.status),
      error: message,
      retried: true,
    },
  ];
}

function systemClaims(row: JsonObject): Claim[] {
  const content = stripAnsi(text(row.content) ?? "");
  switch (row.subtype) {
    case "compact_boundary": {
      const { trigger, preTokens, postTokens } = object(row.compactMetadata);
      return [{ type: "mark", mark: compactionMark(trigger, preTokens, postTokens) }];
    }
    case "api_error":
      return retryClaims(row);
    case "stop_hook_summary":
      return stopHookClaims(row);
    case "local_command":
      return typedClaims(row, content);
    case "turn_duration":
    case "bridge_status":
    case "away_summary":
      return [];
    default:
      if (row.promptSubmitEnding) return blockedPrompt(content);
      return hookInProse(content, text(row.toolUseID)) ?? (flag(row.isMeta) ? [] : notice(content));
  }
}

export function systemRow(row: JsonObject): RowReading {
  return { claims: systemClaims(row), entry: row.subtype === "compact_boundary" ? { resets: true } : {} };
}
