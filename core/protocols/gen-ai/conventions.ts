// OpenTelemetry's GenAI conventions, in their present form and in the earlier ones that are still sent.

import type { TelemetryRecord } from "../../model/evidence";
import { isObject, type JsonObject, list, number, object, objects, text } from "../../util/json";
import { contentText } from "../wire/anthropic-messages";
import { firstContent, numbered, partBlocks, resultText, structured, toMessage, toMessages, toTools } from "./messages";
import type { Habits, ModelCall, Operation, ToolRun } from "./operation";
import { usageOf } from "./usage";

export const DETAILS = "gen_ai.client.inference.operation.details";
export const CHOICE = "gen_ai.choice";
export const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const MODEL_OPERATIONS = ["chat", "generate_content", "text_completion", "completion", "llm_call"];

type Events = TelemetryRecord["events"];

/** A message may be JSON of its parts, or a text that only looks like JSON. */
function eventContent(content: unknown): unknown {
  const parts = structured(content);
  const isPart = (part: unknown): boolean =>
    isObject(part) && ["type", "text", "toolUse", "toolResult", "image", "reasoning"].some((name) => name in part);
  return Array.isArray(parts) && parts.every(isPart) ? parts : content;
}

function eventMessage(role: string | undefined, fields: JsonObject): JsonObject {
  return toMessage({
    ...fields,
    role,
    content: eventContent(fields.content),
    tool_calls: structured(fields.tool_calls),
  });
}

function numberedMessages(fields: JsonObject, prefix: string): JsonObject[] {
  return numbered(fields, prefix).map((message) => ({ ...message, tool_calls: numbered(message, "tool_calls") }));
}

function inputOf(fields: JsonObject, events: Events): JsonObject[] | undefined {
  const given = fields["gen_ai.input.messages"] ?? fields["ai.prompt.messages"] ?? fields["gen_ai.prompt"];
  const oneByOne = events.flatMap(({ name, attributes }) => {
    const role = name.match(MESSAGE_EVENT)?.[1];
    return role ? [eventMessage(role, attributes)] : [];
  });
  const hasContent = events.some(({ name, attributes }) => MESSAGE_EVENT.test(name) && attributes.content);
  return toMessages(given ?? numberedMessages(fields, "gen_ai.prompt")) ?? (hasContent ? oneByOne : undefined);
}

function choiceOf(events: Events): JsonObject | undefined {
  return events.find(({ name, attributes }) => name === CHOICE && !number(attributes.index))?.attributes;
}

/** The model's first candidate, and why it ends there. */
function answerOf(fields: JsonObject, events: Events): Pick<ModelCall, "output" | "finish"> {
  const [said] = objects(structured(fields["gen_ai.output.messages"]) ?? numberedMessages(fields, "gen_ai.completion"));
  const choice = choiceOf(events);
  const reasons = structured(fields["gen_ai.response.finish_reasons"]);
  const finish = text(list(reasons)[0] ?? reasons ?? said?.finish_reason ?? choice?.finish_reason);
  if (said) return { finish, output: firstContent(toMessages([said])) };
  const { "ai.response.text": content, "ai.response.toolCalls": tool_calls } = fields;
  const chosen = structured(choice?.message);
  const message = choice ? (isObject(chosen) ? chosen : { content: choice.message }) : { content, tool_calls };
  const output = firstContent([eventMessage("assistant", message)]);
  return { finish, output: output?.length ? output : undefined };
}

function modelCall(fields: JsonObject, events: Events, habits: Habits): ModelCall {
  const model = text(fields["gen_ai.response.model"]) ?? text(fields["gen_ai.request.model"]);
  const messages = inputOf(fields, events);
  const instructions = structured(fields["gen_ai.system_instructions"]);
  const system = partBlocks(isObject(instructions) ? fields["gen_ai.system_instructions"] : instructions);
  return {
    role: "model",
    model,
    response: text(fields["gen_ai.response.id"]),
    usage: usageOf(fields, habits.leavesOutCache?.(model ?? "")),
    body: messages && { model, system, tools: toTools(fields["gen_ai.tool.definitions"]), messages },
    ...answerOf(fields, events),
  };
}

function toolRun(fields: JsonObject, { name, events }: TelemetryRecord): ToolRun {
  const [asked] = firstContent(toMessages(fields["gen_ai.input.messages"])) ?? [];
  const [answered] = firstContent(toMessages(fields["gen_ai.output.messages"])) ?? [];
  const given = events.find((event) => event.name === "gen_ai.tool.message")?.attributes.content;
  const result =
    fields["gen_ai.tool.call.result"] ??
    fields["ai.toolCall.result"] ??
    choiceOf(events)?.message ??
    (answered && contentText(answered.content));
  return {
    role: "tool",
    tool: text(fields["gen_ai.tool.name"] ?? fields["ai.toolCall.name"]) ?? name.replace(/^execute_tool /, ""),
    call: text(fields["gen_ai.tool.call.id"] ?? fields["gen_ai.tool.call_id"] ?? fields["ai.toolCall.id"]),
    input: structured(fields["gen_ai.tool.call.arguments"] ?? fields["ai.toolCall.args"] ?? given ?? asked?.input),
    result: result === undefined ? undefined : resultText(result),
    isError: fields["gen_ai.tool.status"] === "error",
  };
}

export function genAiOperation(record: TelemetryRecord, habits: Habits = {}): Operation | undefined {
  const { type, name, attributes, events } = record;
  const details = events.filter((event) => event.name === DETAILS || event.name.startsWith("gen_ai.content."));
  const fields = object(Object.assign({}, ...details.map((event) => event.attributes), attributes));
  if (type === "log") return events.length > 0 ? modelCall(fields, events, habits) : undefined;
  const operation = text(fields["gen_ai.operation.name"] ?? fields["llm.request.type"]);
  // The first conventions named no operation.
  const looksLikeCall =
    fields["gen_ai.request.model"] && fields["gen_ai.system"] && !fields["gen_ai.agent.name"] && !/embed/i.test(name);
  if (operation ? MODEL_OPERATIONS.includes(operation) : looksLikeCall) return modelCall(fields, events, habits);
  if (operation === "execute_tool" || operation === "tool_call" || fields["ai.toolCall.id"])
    return toolRun(fields, record);
  if (operation?.startsWith("invoke_"))
    return { role: "agent", agent: text(fields["gen_ai.agent.name"]), input: inputOf(fields, events) };
  const isOfConventions = (key: string): boolean => key.startsWith("gen_ai.") && !key.startsWith("gen_ai.usage.");
  return Object.keys(fields).some(isOfConventions) ? { role: "other" } : undefined;
}
