// One item of OpenAI's Responses protocol, as a message.

import { isObject, type JsonObject, list, number, object, objects, text } from "../../util/json";
import { callBlock, contentBlocks, resultBlock, roleOf } from "./openai";

/** The model's items whose names do not end in `_call`. */
const OF_MODEL = ["reasoning", "program", "mcp_approval_request"];

/** A client may say what each part of a message is. */
function labelled(item: JsonObject): JsonObject[] {
  const labels = list(object(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  return contentBlocks(item.content).map((block, index) =>
    text(labels[index]) ? { ...block, label: labels[index] } : block,
  );
}

/** An MCP tool is named with its server, as hooks and other agents name it. Undefined for any other. */
export function mcpName(namespace: unknown, name: unknown): string | undefined {
  const [server, tool] = [text(namespace), text(name)];
  return server?.startsWith("mcp__") && tool ? `${server.replace(/__$/, "")}__${tool.replace(/^_/, "")}` : undefined;
}

/** A tool that the provider runs itself has no call id, and its result is in the same item. */
function hostedBlock(item: JsonObject, type: string, input: unknown): JsonObject {
  const name = [item.server_label, item.name].filter(Boolean).join(".");
  const logs = objects(item.outputs).map(({ logs }) => text(logs));
  const call = [`[${type}]`, name, text(input) ?? JSON.stringify(input)].filter(Boolean).join(" ");
  return { type: "text", text: [call, text(item.error) ?? text(item.output), ...logs].filter(Boolean).join("\n") };
}

function modelBlock(item: JsonObject, type: string): JsonObject {
  if (type === "reasoning") {
    const parts = [...objects(item.summary), ...objects(item.content)];
    return { type: "thinking", thinking: parts.flatMap((part) => text(part.text) ?? []).join("\n\n") };
  }
  const input = item.arguments ?? item.action ?? item.actions ?? item.operation ?? item.queries;
  if (!item.call_id) return hostedBlock(item, type, input ?? item.code ?? item.revised_prompt);
  const name = mcpName(item.namespace, item.name) ?? text(item.name) ?? type.replace(/_call$/, "");
  if (type === "custom_tool_call" || type === "program")
    return { type: "tool_use", id: item.call_id, name, input: item.input ?? item.code };
  return callBlock(item.call_id, name, input);
}

function outputBlock(item: JsonObject, type: string): JsonObject {
  // The output of a local shell names its call by `id`.
  const call = item.call_id ?? (type === "local_shell_call_output" ? item.id : undefined);
  const failure = (hasFailed: boolean): JsonObject => (hasFailed ? { is_error: true } : {});
  if (type === "shell_call_output") {
    const runs = objects(item.output);
    const printed = runs.flatMap(({ stdout, stderr }) => [stdout, stderr].filter(Boolean)).join("\n");
    const hasFailed = runs.some(({ outcome }) => number(object(outcome).exit_code) !== 0);
    return { ...resultBlock(call, printed), ...failure(hasFailed) };
  }
  const isScreenshot = isObject(item.output) && item.output.type === "computer_screenshot";
  const output = isScreenshot
    ? [{ type: "input_image", image_url: object(item.output).image_url }]
    : (item.output ?? item.result ?? JSON.stringify(item.tools));
  return { ...resultBlock(call, output), ...failure(item.status === "failed") };
}

export function itemMessage(item: JsonObject): { role: string; content: JsonObject[] } {
  const type = text(item.type) ?? (item.id && !item.role ? "item_reference" : "message");
  if (type === "message") return { role: roleOf(item.role), content: labelled(item) };
  if (OF_MODEL.includes(type) || type.endsWith("_call"))
    return { role: "assistant", content: [modelBlock(item, type)] };
  if (type.endsWith("_output")) return { role: "user", content: [outputBlock(item, type)] };
  if (type === "additional_tools") return { role: "system", content: [] };
  const parts = contentBlocks(item.content).map((part) => text(part.text) ?? `[${part.type}]`);
  if (parts.length > 0) return { role: "system", content: [{ type: "text", text: parts.join("\n"), label: type }] };
  const shown = item.encrypted_content ? `[${type}: encrypted by the provider]` : JSON.stringify(item);
  return { role: "system", content: [{ type: "text", text: shown, label: type }] };
}
