// What was said, as the GenAI conventions' messages. It is sent only when asked for.

import type { Piece } from "../../model/context";
import type { Round } from "../../model/rounds";
import { type Attributes, sourceAttributes, under } from "../../protocols/reins-spans/attributes";
import type { RoundDetail } from "../../session/details";
import { groupBy } from "../../util/collections";
import type { JsonObject } from "../../util/json";
import { startOf } from "../../util/text";

/** In characters. They keep the largest span within what backends take in one request. */
const MAX_TEXT = 32_000;
const MAX_ATTRIBUTE = 200_000;

const FINISH_REASONS = new Map([
  ["end_turn", "stop"],
  ["stop_sequence", "stop"],
  ["tool_use", "tool_call"],
  ["max_tokens", "length"],
  ["refusal", "content_filter"],
]);

export function cut(text: string, limit = MAX_TEXT): string {
  if (text.length <= limit) return text;
  return `${startOf(text, limit)}… [${text.length - limit} more characters]`;
}

/** Valid JSON of a bounded size: its texts are cut, and shorter each time, until it fits. Undefined if it never does. */
export function boundedJson(value: unknown, limit = MAX_TEXT): string | undefined {
  const json = JSON.stringify(value, (_name, inner) => (typeof inner === "string" ? cut(inner, limit) : inner));
  if (json.length <= MAX_ATTRIBUTE) return json;
  return limit > 200 ? boundedJson(value, Math.floor(limit / 2)) : undefined;
}

export function textMessage(role: "user" | "assistant", content: string): string | undefined {
  const finish = role === "assistant" ? "stop" : undefined;
  return content ? boundedJson([{ role, parts: [{ type: "text", content }], finish_reason: finish }]) : undefined;
}

function partOf({ text, source, call }: Piece): JsonObject {
  const part =
    source.kind === "tool_result"
      ? { type: "tool_call_response", id: call, response: text }
      : { type: "text", content: text };
  return {
    ...part,
    ...under(
      "reins.source",
      sourceAttributes(source, (text) => text),
    ),
  };
}

/** Each request repeats the conversation, so only what follows the model's last message is sent. */
export function inputAttributes(news: Piece[], system: Piece[]): Attributes {
  const said = news.filter(({ part }) => part === "messages");
  const messages = groupBy(said, ({ message, source, call }) => `${message}:${source.kind === "tool_result" && call}`);
  const input = [...messages.values()].map((own) => ({
    role: own[0]?.source.kind === "tool_result" ? "tool" : "user",
    parts: own.map(partOf),
  }));
  return {
    "gen_ai.input.messages": input.length > 0 ? boundedJson(input) : undefined,
    "gen_ai.system_instructions": system.length > 0 ? boundedJson(system.map(partOf)) : undefined,
  };
}

export function outputMessages({ toolCalls, stopReason = "", state }: Round, detail: RoundDetail): string | undefined {
  const parts = [
    ...detail.output.map(({ type, text }) => ({ type: type === "thinking" ? "reasoning" : "text", content: text })),
    ...toolCalls.map(({ id, tool }, index) => ({
      type: "tool_call",
      id,
      name: tool,
      arguments: detail.calls[index]?.input,
    })),
  ];
  const finish = state === "failed" ? "error" : (FINISH_REASONS.get(stopReason) ?? stopReason);
  return parts.length > 0 ? boundedJson([{ role: "assistant", parts, finish_reason: finish }]) : undefined;
}
