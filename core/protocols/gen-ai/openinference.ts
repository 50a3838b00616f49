// The OpenInference conventions, which flatten lists into numbered attributes.

import type { TelemetryRecord } from "../../model/evidence";
import { type JsonObject, object, text } from "../../util/json";
import { firstContent, numbered, resultText, structured, toMessages, toTools } from "./messages";
import type { ModelCall, Operation } from "./operation";
import { usageOf } from "./usage";

function flatMessages(attributes: JsonObject, prefix: string): JsonObject[] | undefined {
  const messages = numbered(attributes, prefix).map((message) => ({
    role: message["message.role"],
    tool_call_id: message["message.tool_call_id"],
    content:
      message["message.content"] ??
      numbered(message, "message.contents").map((part) => ({
        type: part["message_content.type"],
        text: part["message_content.text"],
      })),
    tool_calls: numbered(message, "message.tool_calls").map((call) => ({
      id: call["tool_call.id"],
      name: call["tool_call.function.name"],
      arguments: call["tool_call.function.arguments"],
    })),
  }));
  return toMessages(messages);
}

function modelCall(attributes: JsonObject): ModelCall {
  const model = text(attributes["llm.model_name"]);
  const messages = flatMessages(attributes, "llm.input_messages");
  const tools = toTools(numbered(attributes, "llm.tools").map((tool) => tool["tool.json_schema"]));
  return {
    role: "model",
    model,
    response: text(object(structured(attributes["output.value"])).id),
    finish: text(attributes["llm.finish_reason"]),
    usage: usageOf(attributes),
    body: messages && { model, tools, messages },
    output: firstContent(flatMessages(attributes, "llm.output_messages")),
  };
}

export function openInferenceOperation(record: TelemetryRecord): Operation | undefined {
  const { name } = record;
  const attributes = Object.fromEntries(
    Object.entries(record.attributes).filter(([, value]) => value !== "__REDACTED__"),
  );
  const { "input.value": input, "output.value": output } = attributes;
  const kind = text(attributes["openinference.span.kind"]);
  if (!kind) return undefined;
  switch (kind.toUpperCase()) {
    case "LLM":
      return modelCall(attributes);
    case "TOOL":
      return {
        role: "tool",
        tool: text(attributes["tool.name"]) ?? name,
        call: text(attributes["tool.id"] ?? attributes["tool_call.id"]),
        input: structured(input),
        result: output === undefined ? undefined : resultText(output),
      };
    case "AGENT": {
      const given = structured(input);
      const messages = typeof given === "string" ? [{ content: given }] : object(given).messages;
      return { role: "agent", agent: text(attributes["agent.name"]) ?? name, input: toMessages(messages) };
    }
    default:
      return { role: "other" };
  }
}
