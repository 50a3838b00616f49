// The events that hold the conversation. The log keeps it in no provider's shape, and it is rebuilt as Messages.

import type { Claim, ClaimOf } from "../../model/claims";
import type { Harness } from "../../model/interfaces/harness";
import type { Source } from "../../model/sources";
import type { EventReading } from "../../protocols/generic/logged-events";
import { injectionClaim, responseClaims } from "../../protocols/wire/claims";
import { requestSizes } from "../../protocols/wire/pieces";
import { digest } from "../../util/digest";
import { flag, isObject, type JsonObject, number, object, objects, text } from "../../util/json";
import { preview } from "../../util/text";
import { readResult } from "./tools";
import { usageOf } from "./usage";

const RESPONSE = { type: "request", facet: "response", ids: {}, answered: true } as const;
/** A response may be logged in several events, which only the replay can join. */
const PART = { ids: {}, quality: 2, whole: false } as const;

export function entryOf(harness: Harness, role: string, content: JsonObject[]): ClaimOf<"entry"> {
  return { type: "entry", role, sizes: requestSizes({ messages: [{ role, content }] }, harness), content };
}

/** A text whose source the event tells, as no marker in it does. */
function injected(whole: string | undefined, source: Source, label?: string): Claim[] {
  const said = whole?.trim();
  if (!said) return [];
  return [
    { type: "entry", role: "user", sizes: { [source.kind]: said.length }, content: [{ type: "text", text: said }] },
    injectionClaim(said, [{ length: said.length, source, label }]),
  ];
}

export function systemEvent(harness: Harness, { role, content }: JsonObject): EventReading {
  const said = text(content) ?? "";
  const hints = { systemPrompt: role === "developer" ? undefined : digest(said) };
  return { claims: [entryOf(harness, "system", [{ type: "text", text: said }])], hints };
}

export function skillEvent({ content, path, name }: JsonObject): EventReading {
  return { claims: injected(text(content), { kind: "skill", path: text(path) }, text(name)) };
}

export function userEvent(harness: Harness, data: JsonObject): EventReading {
  const [content = "", source = ""] = [text(data.content), text(data.source)];
  const sent = text(data.transformedContent) ?? content;
  if (source.startsWith("skill-"))
    return { claims: injected(sent, { kind: "skill" }, source.replace("skill-", "")), hints: { isSkill: true } };
  const origin = flag(data.isAutopilotContinuation) || source.startsWith("agent-") ? "task" : "unknown";
  return {
    claims: [
      entryOf(harness, "user", [{ type: "text", text: sent }]),
      { type: "prompt", prompt: { preview: preview(content), origin }, content },
    ],
    hints: { delivery: text(data.delivery) },
  };
}

export function answerEvent(harness: Harness, data: JsonObject): EventReading {
  const [thinking, said, output] = [text(data.reasoningText), text(data.content), number(data.outputTokens)];
  const calls = objects(data.toolRequests).map(({ toolCallId, name, arguments: input }) => ({
    type: "tool_use",
    id: toolCallId,
    name,
    input,
  }));
  const content = [
    ...(thinking ? [{ type: "thinking", thinking }] : []),
    ...(said ? [{ type: "text", text: said }] : []),
    ...calls,
  ];
  // Behind a provider that reports no usage, the client logs zeros.
  const usage = output ? usageOf({ outputTokens: output }) : undefined;
  const parentCall = text(data.parentToolCallId);
  return {
    claims: [
      { ...RESPONSE, model: text(data.model), usage, lacksInput: true, stopReason: calls[0] && "tool_use" },
      entryOf(harness, "assistant", content),
      ...responseClaims(content, PART, harness),
      ...(parentCall ? [{ type: "thread", parentCall } as const] : []),
    ],
    hints: { model: text(data.model), response: text(data.apiCallId), continues: Boolean(number(data.chunkIndex)) },
  };
}

export function resultEvent(harness: Harness, call: string, data: JsonObject): EventReading {
  const { message = data.error, code } = object(data.error);
  const [content, isError] = [text(object(data.result).content) ?? text(message) ?? "", data.success === false];
  return {
    claims: [
      entryOf(harness, "user", [{ type: "tool_result", tool_use_id: call, content, is_error: isError }]),
      ...readResult(call, content, isError),
      ...(text(code) ? [{ type: "gate", call, signals: { code: text(code) } } as const] : []),
    ],
    hints: { call, calledBy: text(data.model) },
  };
}

export function summaryEvent(harness: Harness, data: JsonObject): EventReading {
  const { summaryContent, compactionTokensUsed: used, preCompactionTokens, trigger } = data;
  const [summary, tokens] = [text(summaryContent), number(preCompactionTokens)];
  const usage = isObject(used) ? usageOf(used) : undefined;
  const said = `The conversation was summarised${tokens ? ` at ${tokens} tokens` : ""}.`;
  return {
    claims: [
      { ...RESPONSE, kind: "compaction", model: text(object(used).model), usage },
      ...injected(summary, { kind: "summary" }),
      ...responseClaims(summary ?? [], PART, harness),
      { type: "mark", mark: { kind: "compaction", text: said } },
    ],
    hints: { trigger: text(trigger) },
  };
}
