// What is changed in every arm alike, so that a request can be sent again without doing anything but get an answer.

import { openAiChat } from "../../protocols/wire/openai-chat";
import { openAiResponses } from "../../protocols/wire/openai-responses";
import { type JsonObject, list, number, object, objects, text } from "../../util/json";
import type { Request } from "./request";
import { NO_CONTENT } from "./slots";

/** Any other type of tool is run by the provider. A search among the request's own tools does nothing outside it. */
const CLIENT_TOOL =
  /^(custom|function|namespace|local_shell|apply_patch|(tool_search|computer|bash|text_editor|memory)(_.+)?)$/;
/** These reach outside, keep something, or would make the samples copies of each other. */
const DROPPED_FIELDS = ["mcp_servers", "container", "web_search_options", "background", "thread", "seed", "n"];
const LIMIT_FIELDS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

const isThinking = ({ type }: JsonObject): boolean => type === "thinking" || type === "redacted_thinking";

function dropHostedTools(body: JsonObject): string[] {
  const isHosted = ({ type = "custom", environment }: JsonObject): boolean =>
    type === "shell" ? /container/.test(`${object(environment).type}`) : !CLIENT_TOOL.test(`${type ?? "custom"}`);
  const names = [body, ...objects(body.input).filter(({ type }) => type === "additional_tools")].flatMap((holder) => {
    const hosted = objects(holder.tools).filter(isHosted);
    if (hosted.length > 0) holder.tools = objects(holder.tools).filter((tool) => !isHosted(tool));
    return hosted.map((tool) => text(tool.name) ?? `${tool.type}`);
  });
  if (names.length === 0) return [];
  if (list(body.tools).length === 0) for (const field of ["tools", "tool_choice"]) delete body[field];
  return [`The provider would run ${names.join(" and ")} itself, so no request offers that.`];
}

/** Undoes nothing that pieces are placed by: every message stays where it was. */
export function withoutSideEffects({ protocol, body: original }: Request): { body: JsonObject; notes: string[] } {
  const body = structuredClone(original);
  const isKeptElsewhere = objects(body.input).some(({ type }) => type === "item_reference");
  if (body.conversation || object(body.thread).previous_message_id || isKeptElsewhere)
    throw new Error("The provider keeps this conversation, so its request cannot be sent again by itself.");
  for (const field of DROPPED_FIELDS) delete body[field];
  if (protocol === openAiResponses) body.store = false;
  if (protocol === openAiChat && body.store) for (const field of ["store", "metadata"]) delete body[field];
  if (protocol === openAiChat && body.stream)
    body.stream_options = { ...object(body.stream_options), include_usage: true };
  const partly = "The provider keeps the earlier part of this conversation, and nothing can be left out of that.";
  return { body, notes: [...dropHostedTools(body), ...(protocol.continues?.(body) ? [partly] : [])] };
}

/** With nothing stored, an id finds nothing, and reasoning that is only an id goes with it. */
function dropStoredIds(body: JsonObject): void {
  const isBare = (item: JsonObject): boolean => item.type === "reasoning" && !item.encrypted_content;
  if (!objects(body.input).some(isBare)) return;
  body.input = objects(body.input).filter((item) => !isBare(item));
  for (const item of objects(body.input)) if (item.role || item.call_id) delete item.id;
}

/**
 * Newer Claude models refuse a thinking block once anything before it has changed, so from message `firstChanged` on no
 * arm has any. Models with a fixed thinking budget need theirs back, and do not check. Changes `body`, and returns notes.
 */
export function settleThinking(body: JsonObject, firstChanged: number): string[] {
  const later = objects(body.messages ?? body.input).slice(firstChanged);
  const thinkers = later.filter(({ content }) => objects(content).some(isThinking));
  dropStoredIds(body);
  if (thinkers.length === 0 || object(body.thinking).type === "enabled") {
    const isKept = thinkers.length > 0 || later.some((item) => item.encrypted_content || item.reasoning_content);
    return isKept ? ["Every request keeps the model's earlier thinking, which may remember what is left out."] : [];
  }
  for (const message of thinkers) {
    const rest = objects(message.content).filter((block) => !isThinking(block));
    message.content = rest.length > 0 ? rest : [{ type: "text", text: NO_CONTENT }];
  }
  return ["The provider refuses thinking that follows a change, so that is left out of every request."];
}

/** Lowers the limit on output to `tokens` beyond any thinking budget, and returns the limit. Changes `body`. */
export function limitOutput(body: JsonObject, { protocol }: Request, tokens: number): number {
  const usual =
    protocol === openAiResponses
      ? "max_output_tokens"
      : /^(gpt|o\d)/.test(`${body.model}`)
        ? "max_completion_tokens"
        : "max_tokens";
  const field = LIMIT_FIELDS.find((name) => number(body[name])) ?? usual;
  const limit = Math.min(number(body[field]) ?? Infinity, tokens + (number(object(body.thinking).budget_tokens) ?? 0));
  body[field] = limit;
  return limit;
}
