// OpenAI's Chat Completions protocol, which most other providers speak too.

import { type JsonObject, list, object, objects, parseJson, text } from "../../util/json";
import { perObject } from "../../util/memo";
import { errorText, eventsOf, isStream } from "./events";
import { callBlock, contentBlocks, messagesUsage, resultBlock, roleOf } from "./openai";
import type { Protocol, Reply } from "./protocol";

const STOP_REASONS = new Map([
  ["stop", "end_turn"],
  ["tool_calls", "tool_use"],
  ["function_call", "tool_use"],
  ["length", "max_tokens"],
  ["content_filter", "refusal"],
]);
const TEXT_FIELDS = ["content", "refusal", "reasoning_content", "reasoning"];

export function chatMessage(message: JsonObject): JsonObject {
  if (message.role === "tool" || message.role === "function")
    return { role: "user", content: [resultBlock(message.tool_call_id, message.content)] };
  const thinking = text(message.reasoning_content) ?? text(message.reasoning);
  const calls = objects(message.tool_calls).map(({ id, function: named, custom }) =>
    custom
      ? { type: "tool_use", id, name: object(custom).name, input: object(custom).input }
      : callBlock(id, object(named).name, object(named).arguments),
  );
  // The form of call that came before `tool_calls` has no id, so no result can be joined to it.
  const { name, arguments: written } = object(message.function_call);
  return {
    role: roleOf(message.role),
    content: [
      ...(thinking ? [{ type: "thinking", thinking }] : []),
      ...contentBlocks(message.content),
      ...contentBlocks(message.refusal),
      ...contentBlocks(object(message.audio).transcript),
      ...contentBlocks(name ? `[function_call] ${name} ${written}` : ""),
      ...calls,
    ],
  };
}

/** The completion that the chunks add up to. Only its first choice is read. */
function joinChunks(chunks: JsonObject[]): JsonObject {
  const [completion, message]: [JsonObject, JsonObject] = [{}, {}];
  const calls: { index: unknown; id: unknown; function: { name: string; arguments: string } }[] = [];
  const oldCall = { name: "", arguments: "" };
  let finish: unknown;
  for (const chunk of chunks) {
    for (const field of ["id", "model", "usage", "error"]) if (chunk[field]) completion[field] = chunk[field];
    const choice = objects(chunk.choices).find(({ index }) => !index) ?? {};
    const delta = object(choice.delta);
    finish = choice.finish_reason || finish;
    if (choice.error) completion.error = choice.error;
    for (const field of TEXT_FIELDS) message[field] = (text(message[field]) ?? "") + (text(delta[field]) ?? "");
    oldCall.name ||= text(object(delta.function_call).name) ?? "";
    oldCall.arguments += text(object(delta.function_call).arguments) ?? "";
    for (const { index, id, function: named } of objects(delta.tool_calls)) {
      // Some providers give every call the same index, or none.
      const open = calls.findLast((call) => call.index === index && (!id || id === call.id));
      const call = open ?? { index, id, function: { name: "", arguments: "" } };
      if (!open) calls.push(call);
      call.function.name ||= text(object(named).name) ?? "";
      call.function.arguments += text(object(named).arguments) ?? "";
    }
  }
  return {
    ...completion,
    choices: [{ finish_reason: finish, message: { ...message, tool_calls: calls, function_call: oldCall } }],
  };
}

function readReply(body: string, contentType: string | undefined): Reply {
  const isStreamed = isStream(body, contentType);
  const completion = isStreamed ? joinChunks(eventsOf(body)) : object(parseJson(body));
  const [choice] = objects(completion.choices);
  if (!choice) return { message: {}, error: errorText(completion) };
  // A gateway may report a provider's failure within the choice.
  const failure = choice.finish_reason === "error" ? "The provider reported an error" : undefined;
  const error = errorText(completion) ?? errorText(choice) ?? failure;
  const said = object(choice.message);
  // Some servers give no reason.
  const isWhole = !isStreamed || /\ndata: ?\[DONE\]$/.test(body.trimEnd().slice(-20));
  const finish = error ? undefined : (text(choice.finish_reason) ?? (isWhole ? "stop" : undefined));
  const lastCall = text(objects(said.tool_calls).at(-1)?.id);
  const stop = finish === "stop" && lastCall ? "tool_calls" : finish;
  return {
    message: {
      id: completion.id,
      model: completion.model,
      ...chatMessage({ ...said, role: "assistant" }),
      stop_reason: stop && (STOP_REASONS.get(stop) ?? stop),
      usage: messagesUsage(completion.usage),
    },
    cutCall: !finish || finish === "length" ? lastCall : undefined,
    error,
  };
}

/** A repeated message stays the very same object, so that it is split and hashed once. */
const translated = perObject(chatMessage);

export const openAiChat: Protocol = {
  name: "openai-chat",
  requestIdHeader: "x-request-id",
  isOwn: (path) => /\/chat\/completions\/?(\?|$)/.test(path),
  asMessages: ({ model, functions, tools = functions, messages }) => ({
    model,
    tools: objects(tools).map((tool) => object(tool.function ?? tool.custom ?? tool)),
    messages: objects(messages).map(translated),
  }),
  partsOf: ({ functions, tools = functions, messages }) => ({
    system: null,
    tools: list(tools),
    messages: list(messages),
  }),
  readReply,
};
