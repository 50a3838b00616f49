// Telemetry spells a conversation in many ways. Each becomes the Messages shape.

import { valueText } from "../../model/actions";
import { isObject, type JsonObject, list, object, objects, parseJson, text } from "../../util/json";
import { blocksOf, contentText } from "../wire/anthropic-messages";
import { callBlock } from "../wire/openai";

const ROLES = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
]);

/** An attribute holds a structure either as such or as JSON. */
export function structured(value: unknown): unknown {
  return typeof value === "string" && /^\s*[[{"]/.test(value) ? (parseJson(value) ?? value) : value;
}

/** What `prefix.0.name` and `prefix.1.name` hold, as one object for each number. */
export function numbered(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, JsonObject>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, name] = (key.startsWith(prefix) && key.slice(prefix.length).match(/^\.(\d+)\.(.+)/)) || [];
    if (name) items.set(Number(index), { ...items.get(Number(index)), [name]: value });
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

export function resultText(result: unknown): string {
  const parts = objects(structured(result));
  const areBlocks = parts.length > 0 && parts.every((part) => typeof part.text === "string" || "json" in part);
  return areBlocks ? parts.map((part) => valueText(part.text ?? part.json)).join("\n") : valueText(result);
}

function callOf(call: JsonObject): JsonObject {
  const named = { ...call, ...object(call.function) };
  const input = named.arguments ?? named.input ?? named.args;
  return callBlock(call.id ?? call.toolUseId ?? call.toolCallId, named.name ?? named.toolName, input);
}

function resultOf(part: JsonObject): JsonObject {
  const result = part.response ?? part.result ?? object(part.output).value ?? part.content;
  const isError = part.status === "error" || part.is_error === true || text(object(structured(result)).error);
  return {
    type: "tool_result",
    tool_use_id: part.tool_call_id ?? part.tool_use_id ?? part.toolUseId ?? part.toolCallId ?? part.id,
    content: resultText(result),
    ...(isError && { is_error: true }),
  };
}

function blockOf(part: unknown): JsonObject[] {
  if (!isObject(part)) return text(part) ? [{ type: "text", text: part }] : [];
  const type = text(part.type) ?? "";
  const [call, result] = [part.toolUse ?? part.functionCall, part.toolResult ?? part.functionResponse];
  if (call || /^tool[-_]?(call|use)$/i.test(type)) return [callOf(object(call ?? part))];
  if (result || /^tool[-_]?(call_response|result)$/i.test(type)) return [resultOf(object(result ?? part))];
  const said = part.content ?? part.text ?? part.thinking ?? part.reasoning;
  if (/reasoning|thinking/.test(type) || part.thought === true || "reasoning" in part)
    return [{ type: "thinking", thinking: text(said) ?? text(object(said).text) ?? "" }];
  if (/image/.test(type) || part.modality === "image" || "image" in part) return [{ type: "image" }];
  if (/blob|file|uri|audio|document/.test(type) || "document" in part) return [{ type: "document" }];
  return typeof said === "string" ? blockOf(said) : [part];
}

export function partBlocks(parts: unknown): JsonObject[] {
  return (Array.isArray(parts) ? parts : [parts]).flatMap(blockOf);
}

export function toMessage(message: JsonObject): JsonObject {
  const blocks = partBlocks(message.parts ?? message.content);
  if (message.role === "tool" && !blocks.some(({ type }) => type === "tool_result"))
    return { role: "user", content: [resultOf({ ...message, content: contentText(blocks) })] };
  // Some providers' calls stand both among the content and beside it.
  const calls = objects(message.tool_calls)
    .map(callOf)
    .filter(({ id }) => id === undefined || !blocks.some((block) => block.id === id));
  const content = [...blocks, ...calls];
  // Only the model calls tools, whatever role an instrumentation gives it.
  const role = content.some(({ type }) => type === "tool_use") ? "assistant" : ROLES.get(text(message.role) ?? "");
  return { role: role ?? "user", content };
}

/** Undefined where content is switched off, or was cut short by a limit on attributes. */
export function toMessages(value: unknown): JsonObject[] | undefined {
  const messages = objects(structured(value));
  return messages.length > 0 ? messages.map(toMessage) : undefined;
}

/** Of several candidates, only the first is read. */
export function firstContent(messages: JsonObject[] | undefined): JsonObject[] | undefined {
  return messages && blocksOf(messages[0]?.content);
}

export function toTools(definitions: unknown): JsonObject[] {
  return list(structured(definitions))
    .map((tool) => object(structured(tool)))
    .flatMap((tool) => objects(tool.functionDeclarations ?? [tool.function ?? tool]));
}
