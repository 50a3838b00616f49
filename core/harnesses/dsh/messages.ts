// The events that hold messages. The log keeps them in no provider's shape, and they are rebuilt as Chat Completions.

import type { Claim, ClaimOf } from "../../model/claims";
import type { Harness } from "../../model/interfaces/harness";
import { textsOf } from "../../protocols/wire/anthropic-messages";
import { injectionClaim, promptDigest, responseClaims } from "../../protocols/wire/claims";
import { chatMessage, openAiChat } from "../../protocols/wire/openai-chat";
import { requestSizes } from "../../protocols/wire/pieces";
import { flag, isObject, type JsonObject, number, object, objects, text } from "../../util/json";
import { preview } from "../../util/text";
import { loggedResult } from "./results";
import { isContext, piecesFrom, sourceName } from "./sources";

const STOP_REASONS = new Map<unknown, string>([
  ["stop", "end_turn"],
  ["tool-calls", "tool_use"],
  ["max-tokens", "max_tokens"],
]);

function flattened(content: unknown): string {
  return objects(content)
    .map((block) => (block.type === "text" ? text(block.text) : block.type === "image" ? "[image]" : ""))
    .join("");
}

function entryOf(harness: Harness, message: JsonObject): ClaimOf<"entry"> {
  const read = chatMessage(message);
  const sizes = requestSizes({ messages: [read] }, harness);
  return { type: "entry", role: text(read.role), protocol: openAiChat.name, messages: 1, sizes, content: [message] };
}

export function headerClaims(harness: Harness, { system, tools }: JsonObject): Claim[] {
  const definitions: Claim = {
    type: "entry",
    role: "system",
    protocol: openAiChat.name,
    messages: 0,
    sizes: requestSizes({ tools }, harness),
    content: objects(tools).map((tool) => ({ type: "function", function: tool })),
  };
  return text(system) ? [definitions, entryOf(harness, { role: "system", content: system })] : [definitions];
}

export function systemClaims(harness: Harness, { content }: JsonObject): Claim[] {
  return [entryOf(harness, { role: "system", content: flattened(content) })];
}

function nameOf({ source }: JsonObject): string {
  return sourceName(text(object(source).kind) ?? "user", text(object(source).plugin));
}

/** What the message would be if it started a turn. */
export function promptClaims(message: JsonObject): Claim[] {
  const name = nameOf(message);
  if (isContext(name)) return [];
  const content = flattened(message.content);
  const prompt = { preview: preview(content), origin: name === "user" ? "unknown" : "task" } as const;
  return [{ type: "prompt", prompt, signals: { opening: promptDigest(textsOf(message.content)[0] ?? "") }, content }];
}

export function userClaims(harness: Harness, message: JsonObject): Claim[] {
  const name = nameOf(message);
  const content = flattened(message.content);
  const { changes } = object(message.source);
  const listed = Array.isArray(changes) ? objects(changes).map(({ path }) => path) : undefined;
  // One protocol sends the blocks as one text, and the other one by one.
  const forms = name === "user" ? [] : [...new Set([content, ...textsOf(message.content)])];
  const injections = forms.map((form) =>
    injectionClaim(
      form.trim(),
      piecesFrom(name, form.trim(), listed).map(({ text: part, ...piece }) => ({ ...piece, length: part.length })),
    ),
  );
  const splitText = (whole: string) => piecesFrom(name, whole, listed);
  return [
    entryOf({ ...harness, messages: { ...harness.messages, splitText } }, { role: "user", content }),
    ...injections,
    ...promptClaims(message),
  ];
}

export function resultClaims(harness: Harness, { message, error }: JsonObject): Claim[] {
  const outer = object(message);
  // The first format wraps the result in a block.
  const { toolCallId, content, isError } = objects(outer.content).find(({ type }) => type === "tool-result") ?? outer;
  const call = text(toolCallId);
  if (!call) return [];
  const sent = flattened(content) || "(no output)";
  return [
    entryOf(harness, { role: "tool", tool_call_id: call, content: sent }),
    ...loggedResult(call, sent, flag(isError)),
    { type: "gate", call, signals: { code: text(object(error).code) } },
  ];
}

/** How a stream ended, from its chunks. */
export function finishOf(chunks: unknown[]): Pick<ClaimOf<"request">, "stopReason" | "error" | "status"> | undefined {
  const finish = chunks.map(object).findLast(({ type }) => type === "finish");
  if (!finish) return undefined;
  const { kind, failure } = object(finish.reason);
  const error = kind === "error" ? (text(object(failure).message) ?? "The request failed") : undefined;
  return { stopReason: STOP_REASONS.get(kind), error, status: number(object(failure).status) };
}

export function requestClaim(fields: Partial<ClaimOf<"request">>, counts?: unknown): Claim {
  const count = (name: string): number => Math.max(0, Math.round(number(object(counts)[`${name}Tokens`]) ?? 0));
  const usage = isObject(counts)
    ? { input: count("input"), output: count("output"), cacheRead: count("cacheRead"), cacheWrite: count("cacheWrite") }
    : undefined;
  return { type: "request", ids: {}, facet: "session log", kind: "main", usage, ...fields };
}

export function assistantClaims(harness: Harness, { message, usage, stream }: JsonObject): Claim[] {
  const { content, source } = object(message);
  const blocks = (kind: string): JsonObject[] => objects(content).filter(({ type }) => type === kind);
  const thoughts = blocks("reasoning").map((block) => text(block.text));
  const calls = blocks("tool-call").map(({ id, name, arguments: written }) => ({
    id,
    type: "function",
    function: { name, arguments: written },
  }));
  const sent = {
    role: "assistant",
    content: flattened(content),
    ...(thoughts.length > 0 && { reasoning_content: thoughts.join("") }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
  const finish = finishOf(objects(stream).map(({ chunk }) => chunk));
  return [
    requestClaim({ ...finish, model: text(object(source).model), answered: true }, usage),
    // A response that holds nothing is not sent back.
    { ...entryOf(harness, sent), ...(objects(content).length === 0 && { role: undefined, content: [] }) },
    ...responseClaims(chatMessage(sent).content, { ids: {}, quality: 2, whole: true }, harness),
  ];
}
