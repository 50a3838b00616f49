// OpenAI's Responses protocol, in which a conversation is a flat list of items.

import { type JsonObject, list, object, objects, parseJson, text } from "../../util/json";
import { perObject } from "../../util/memo";
import { errorText, eventsOf, isStream } from "./events";
import { messagesUsage } from "./openai";
import { itemMessage, mcpName } from "./openai-items";
import type { Protocol, Reply } from "./protocol";

const INCOMPLETE = new Map([
  ["max_output_tokens", "max_tokens"],
  ["content_filter", "refusal"],
]);

function itemsOf({ input }: JsonObject): JsonObject[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : objects(input);
}

function toolsOf(body: JsonObject): JsonObject[] {
  const added = itemsOf(body).flatMap((item) => (item.type === "additional_tools" ? objects(item.tools) : []));
  return [...objects(body.tools), ...added];
}

function flatTools(tools: JsonObject[], namespace = "functions"): JsonObject[] {
  const prefix = namespace === "functions" ? "" : `${namespace}.`;
  return tools.flatMap((tool) =>
    tool.type === "namespace"
      ? flatTools(objects(tool.tools), text(tool.name))
      : { ...tool, name: mcpName(namespace, tool.name) ?? prefix + (text(tool.name) ?? tool.type) },
  );
}

function applyDelta(item: JsonObject, type: string, delta: string): void {
  if (/output_text|refusal/.test(type)) item.content = (text(item.content) ?? "") + delta;
  else if (/arguments/.test(type)) item.arguments = (text(item.arguments) ?? "") + delta;
  else if (/custom_tool_call_input/.test(type)) item.input = (text(item.input) ?? "") + delta;
}

/** The last event has the whole response, though some servers leave its output empty. */
function joinEvents(events: JsonObject[]): { response: JsonObject; cut?: JsonObject } {
  let response: JsonObject = {};
  const items = new Map<unknown, JsonObject>();
  let open: JsonObject | undefined;
  for (const event of events) {
    const type = text(event.type) ?? "";
    const item = object(event.item);
    if (event.response) response = { ...response, ...object(event.response) };
    if (type === "error") response.error = event.error ?? event;
    if (type === "response.completed") response.status = "completed";
    if (type.startsWith("response.output_item.")) {
      items.set(event.output_index ?? item.id ?? item.call_id ?? items.size, item);
      open = type.endsWith(".added") ? item : undefined;
    }
    const growing = items.get(event.output_index) ?? open;
    if (type.endsWith(".delta") && growing) applyDelta(growing, type, text(event.delta) ?? "");
  }
  return list(response.output).length > 0
    ? { response }
    : { response: { ...response, output: [...items.values()] }, cut: open };
}

function readReply(body: string, contentType: string | undefined): Reply {
  const { response, cut } = isStream(body, contentType)
    ? joinEvents(eventsOf(body))
    : { response: object(parseJson(body)) };
  const error = errorText(response);
  if (!Array.isArray(response.output)) return { message: {}, error };
  const content = objects(response.output).flatMap((item) => itemMessage(item).content);
  const reason = text(object(response.incomplete_details).reason);
  // The provider may have run a call itself, and gone on.
  const answered = new Set(content.map((block) => block.tool_use_id));
  const natural = content.some(({ type, id }) => type === "tool_use" && !answered.has(id)) ? "tool_use" : "end_turn";
  const isDone = response.status === "completed" || !isStream(body, contentType);
  // In the background, a response is returned before the model has finished.
  const ending = text(response.status)?.match(/^(queued|in_progress|cancelled)$/)?.[0] ?? natural;
  const stop_reason = reason ? (INCOMPLETE.get(reason) ?? reason) : isDone && !error ? ending : undefined;
  const { id, model, usage } = response;
  return {
    message: { id, model, content, stop_reason, usage: messagesUsage(usage) },
    cutCall: text(cut?.call_id),
    error,
  };
}

/** A repeated message stays the very same object, so that it is split and hashed once. */
const translated = perObject(itemMessage);

export const openAiResponses: Protocol = {
  name: "openai-responses",
  requestIdHeader: "x-request-id",
  isOwn: (path) => /\/responses(\/compact)?\/?(\?|$)/.test(path),
  asMessages: (body) => ({
    model: body.model,
    system: text(body.instructions),
    tools: flatTools(toolsOf(body)),
    messages: itemsOf(body).map(translated),
  }),
  messagesField: "input",
  partsOf: (body) => ({ system: body.instructions ?? null, tools: toolsOf(body), messages: itemsOf(body) }),
  continues: ({ previous_response_id, conversation }) =>
    text(previous_response_id) ?? text(conversation) ?? text(object(conversation).id),
  readReply,
};
