// What OpenAI's two protocols share.

import { isObject, type JsonObject, number, object, objects, parseJson, text } from "../../util/json";
import { imageBlock } from "./anthropic-messages";

export function roleOf(role: unknown): string {
  return role === "developer" || role === "system" ? "system" : role === "assistant" ? role : "user";
}

function blockOf(part: JsonObject): JsonObject {
  const said = part.text ?? part.refusal;
  if (typeof said === "string") return { type: "text", text: said };
  const type = text(part.type) ?? "";
  if (/image/.test(type)) return imageBlock(object(part.image_url).url ?? part.image_url);
  return /file|audio/.test(type) ? { type: "document" } : part;
}

export function contentBlocks(content: unknown): JsonObject[] {
  if (typeof content === "string") return content === "" ? [] : [{ type: "text", text: content }];
  return objects(content).map(blockOf);
}

/** Arguments that are not JSON, as those of a stream that broke off, stay text. */
export function callBlock(id: unknown, name: unknown, written: unknown): JsonObject {
  const input = typeof written === "string" ? (parseJson(written || "{}") ?? written) : written;
  return { type: "tool_use", id, name, input };
}

export function resultBlock(id: unknown, output: unknown): JsonObject {
  return {
    type: "tool_result",
    tool_use_id: id,
    content: isObject(output) ? JSON.stringify(output) : contentBlocks(output),
  };
}

/** OpenAI counts cached tokens among the input, and Messages does not. */
export function messagesUsage(value: unknown): JsonObject | undefined {
  if (!isObject(value)) return undefined;
  const details = object(value.input_tokens_details ?? value.prompt_tokens_details);
  const read = number(details.cached_tokens ?? value.prompt_cache_hit_tokens) ?? 0;
  const written = number(details.cache_write_tokens) ?? 0;
  return {
    input_tokens: (number(value.input_tokens ?? value.prompt_tokens) ?? 0) - read - written,
    output_tokens: value.output_tokens ?? value.completion_tokens,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
  };
}
