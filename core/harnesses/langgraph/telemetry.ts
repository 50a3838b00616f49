// What LangChain's spans say beyond the conventions, as OpenInference and OpenLLMetry write them.

import type { Claim, Signals } from "../../model/claims";
import type { TelemetryRecord } from "../../model/evidence";
import type { Reading } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { operationOf, readOperation } from "../../protocols/gen-ai";
import { structured, toMessage } from "../../protocols/gen-ai/messages";
import type { ModelCall, Operation, ToolRun } from "../../protocols/gen-ai/operation";
import { conversationTie } from "../../protocols/gen-ai/ties";
import { genericHarness } from "../../protocols/generic";
import { contentText, newMessages } from "../../protocols/wire/anthropic-messages";
import { callClaim, resultClaims } from "../../protocols/wire/claims";
import { conversationOf, joinKey, tie } from "../../protocols/wire/ties";
import { isObject, type JsonObject, list, number, object, objects, text } from "../../util/json";

// LangChain's messages, as its instrumentations serialise them. Only these have the ids of calls and responses.

const ROLE_IN_NAME = /^(system|ai|assistant|tool)/i;

function fieldsOf(message: unknown): JsonObject {
  if (Array.isArray(message)) return { role: message[0], content: message[1] };
  if (!isObject(message)) return { role: "user", content: message };
  const fields = object(message.kwargs ?? message.data ?? message);
  const name = text(fields.role ?? list(message.id).at(-1) ?? message.type) ?? "";
  return { ...fields, role: name.match(ROLE_IN_NAME)?.[0].toLowerCase() ?? "user" };
}

/** In the Messages shape. */
function langChainMessage(message: unknown): JsonObject {
  return toMessage(fieldsOf(message));
}

/** The messages of a graph's state, of an update to it, or of a model's batch of one. */
function stateMessages(value: unknown): JsonObject[] {
  const state = object(structured(value));
  const { messages = [] } = object(state.update ?? state);
  const all = Array.isArray(messages) ? messages : [messages];
  const isBatch = Array.isArray(all[0]) && isObject(all[0][0]);
  return (isBatch ? list(all[0]) : all).map(langChainMessage);
}

function generationIn(value: unknown): { message: JsonObject; response?: string; finish?: string } | undefined {
  const { message } = object(list(list(object(structured(value)).generations)[0])[0]);
  if (!message) return undefined;
  const { id, response_metadata } = fieldsOf(message);
  const about = object(response_metadata);
  const response = text(about.id ?? id);
  return {
    message: langChainMessage(message),
    // LangChain makes up an id where the provider's did not reach it.
    response: /^(lc_)?run-/.test(response ?? "") ? undefined : response,
    finish: text(about.finish_reason ?? about.stop_reason),
  };
}

const ASSOCIATED = "traceloop.association.properties.";
const GRAPH = /\b(LangGraph|Compiled(State)?Graph)\b/;

function metadataOf({ attributes }: TelemetryRecord): JsonObject {
  const associated = Object.entries(attributes).filter(([key]) => key.startsWith(ASSOCIATED));
  return {
    ...Object.fromEntries(associated.map(([key, value]) => [key.slice(ASSOCIATED.length), value])),
    ...object(structured(attributes.metadata)),
  };
}

function fullerCall(call: ModelCall, input: unknown, output: unknown): ModelCall {
  const [messages, generation] = [stateMessages(input), generationIn(output)];
  return {
    ...call,
    ...(messages.length > 0 && { body: { model: call.model, ...call.body, messages } }),
    ...(generation && { response: generation.response, output: objects(generation.message.content) }),
    finish: call.finish ?? generation?.finish,
  };
}

function fullerRun(run: ToolRun, input: unknown, output: unknown): ToolRun {
  const message = object(object(output).output ?? output);
  const [result] = objects(langChainMessage(message).content);
  const call = text(result?.tool_use_id);
  if (!call) return run;
  return {
    ...run,
    call,
    tool: text(object(message.kwargs ?? message).name) ?? run.tool,
    input: run.input ?? structured(list(object(input).args)[0]),
    result: contentText(result?.content),
    isError: result?.is_error === true,
  };
}

/** The results at the end of a state that it did not have before. */
function answersIn(output: JsonObject[], input: JsonObject[]): JsonObject[] {
  const blocks = (messages: JsonObject[]): JsonObject[] =>
    newMessages({ messages }).flatMap(({ content }) => objects(content));
  const earlier = new Set(blocks(input).map((block) => block.tool_use_id));
  return blocks(output).filter(({ type, tool_use_id }) => type === "tool_result" && !earlier.has(tool_use_id));
}

/** OpenLLMetry may put each span in a trace of its own. A tool's span meets the step that passed on its result. */
function resultKey(call: unknown, result: string | undefined): string {
  return joinKey("result", text(call), result);
}

function stepClaims(harness: Harness, name: string, node: string, before: JsonObject[], after: JsonObject[]): Claim[] {
  return answersIn(after, before).flatMap((answer): Claim[] => [
    ...resultClaims([answer], harness),
    { type: "gate", call: text(answer.tool_use_id), signals: { answeredBy: node } },
    tie(resultKey(answer.tool_use_id, contentText(answer.content)), name, "shared"),
  ]);
}

/** OpenLLMetry leaves the calls out of a model's span, but the step around it has them. */
function workflowClaims(
  harness: Harness,
  name: string,
  at: number,
  before: JsonObject[],
  after: JsonObject[],
): Claim[] {
  const calls = objects(after.at(-1)?.content).flatMap(({ type, id, name: tool, input }, position) => {
    const call = text(id);
    return type === "tool_use" && call
      ? callClaim(harness, { call, tool: text(tool) ?? "tool", quality: 2, position }, input)
      : [];
  });
  return [...calls, ...conversationTie(name, conversationOf({ messages: before }), at)];
}

/** What a conditional edge returns: the names of the next nodes, or keys for them. */
function choiceIn(output: unknown): string | undefined {
  const given = object(output).output ?? output;
  const names = (Array.isArray(given) ? given : [given]).map((target) => object(target).node ?? target);
  const isName = (name: unknown): boolean => typeof name === "string" && /^[\p{L}\p{N}_ .:-]{1,64}$/u.test(name);
  return names.length > 0 && names.every(isName) ? [...new Set(names)].join(", ") : undefined;
}

export function readTelemetry(langGraph: Harness, record: TelemetryRecord, part: number): Reading[] {
  const { attributes, name: spanName, endedAt = record.at } = record;
  const metadata = metadataOf(record);
  const node = text(metadata.langgraph_node);
  const isWorkflow = "traceloop.span.kind" in attributes;
  const isGraph = node !== undefined || metadata.ls_integration === "langgraph" || GRAPH.test(spanName);
  const isLangChain = isGraph || isWorkflow || Object.keys(metadata).some((key) => key.startsWith("ls_"));
  const plain = isLangChain && record.type === "span" ? operationOf(record) : undefined;
  if (!plain && !(isWorkflow && isGraph)) return [];

  const harness = isGraph ? langGraph : genericHarness;
  const session = text(metadata.thread_id);
  const input = structured(attributes["input.value"] ?? attributes["traceloop.entity.input"]);
  const output = structured(attributes["output.value"] ?? attributes["traceloop.entity.output"]);
  if (plain?.role === "model")
    return readOperation(harness, fullerCall(plain, input, output), record, part, { session });
  if (plain?.role === "tool") {
    const run = fullerRun(plain, input, output);
    const claims = (name: string): Claim[] => [
      { type: "session", signals: { tracesTools: true } },
      ...(isWorkflow && run.call ? [tie(name, resultKey(run.call, run.result), "alike")] : []),
    ];
    return readOperation(harness, run, record, part, { session, claims });
  }

  const [before, after] = [stateMessages(input), stateMessages(output)];
  if (!isWorkflow && node === undefined) {
    const whole: Operation | undefined = isGraph ? { role: "agent", agent: spanName, input: before } : plain;
    return readOperation(harness, whole, record, part, { session });
  }
  const isNode = node === (text(attributes["traceloop.entity.name"]) ?? spanName);
  const step = String(number(metadata.langgraph_step) ?? 0);
  const signals: Signals = isNode ? { node, step } : { chose: choiceIn(output) };
  const claims = (name: string): Claim[] => [
    ...(isNode || isWorkflow ? stepClaims(harness, name, node ?? "", before, after) : []),
    ...(isWorkflow ? workflowClaims(harness, name, record.at, before, after) : []),
  ];
  // A step's calls come after the request within it.
  const dated = isWorkflow && node === undefined ? { ...record, at: Math.max(record.at, endedAt - 1) } : record;
  return readOperation(harness, { role: "other" }, dated, part, { session, signals, claims });
}
