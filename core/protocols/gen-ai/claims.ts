// What an operation says, as facts.

import type { Claim } from "../../model/claims";
import { apiError } from "../../model/decisions";
import type { TelemetryRecord } from "../../model/evidence";
import type { Harness } from "../../model/interfaces/harness";
import { digest } from "../../util/digest";
import { type JsonObject, objects, text } from "../../util/json";
import { newMessages, textsOf } from "../wire/anthropic-messages";
import { callClaim, readRequestBody, responseClaims } from "../wire/claims";
import { sidePurpose } from "../wire/side-requests";
import type { AgentRun, ModelCall, Operation, ToolRun } from "./operation";

/** The start of the id that a call gets where telemetry gives it none. */
export const UNNAMED_CALL = "unnamed-";

const LACKS = "Rebuilt from telemetry, which may leave out tool definitions, thinking and attachments.";

const STOP_REASONS: [RegExp, string][] = [
  [/^(stop|end_?turn|completed?)$/i, "end_turn"],
  [/^(tool|function)[-_]?(calls?|use)$/i, "tool_use"],
  [/^(length|max_?(output_)?tokens)$/i, "max_tokens"],
  [/^(content[-_]?filter(ed)?|refusal)$/i, "refusal"],
  [/^stop_?sequence$/i, "stop_sequence"],
];

function withIds(blocks: JsonObject[], type: string, field: string, name: string): JsonObject[] {
  return blocks.map((block, index) =>
    block.type === type && !text(block[field])
      ? { ...block, [field]: UNNAMED_CALL + digest(`${name}:${index}`) }
      : block,
  );
}

function modelClaims(call: ModelCall, record: TelemetryRecord, name: string, harness: Harness): Claim[] {
  const { model, response, usage, body, finish } = call;
  const error = record.error ?? text(record.attributes["error.type"]);
  const ids = { message: response, link: name };
  const output = call.output && withIds(call.output, "tool_use", "id", name);
  const stop = STOP_REASONS.find(([spelling]) => spelling.test(finish ?? ""))?.[1] ?? finish;
  const messages = objects(body?.messages).map(({ role, content }, index) => ({
    role,
    content: withIds(objects(content), "tool_result", "tool_use_id", `${name}:${index}`),
  }));
  const sent = body && readRequestBody({ ...body, messages }, harness);
  const purpose = body && sidePurpose(body);
  return [
    {
      type: "request",
      ids,
      facet: record.type,
      ...sent?.fields,
      ...(purpose && { kind: "auxiliary", purpose }),
      model,
      usage,
      startedAt: record.at,
      endedAt: record.endedAt,
      answered: error === undefined && record.endedAt !== undefined,
      stopReason: stop === "end_turn" && output?.some(({ type }) => type === "tool_use") ? "tool_use" : stop,
      error,
      end: error ? apiError("inferred", error) : undefined,
      ...(body && { body: "redacted", lacks: LACKS, content: { ...sent?.fields.content, body: JSON.stringify(body) } }),
    },
    ...responseClaims(output, { ids, quality: 2, whole: true }, harness),
    ...(purpose ? [] : (sent?.claims ?? [])),
  ];
}

function toolClaims(run: ToolRun, record: TelemetryRecord, name: string, harness: Harness): Claim[] {
  const { tool, input, call = UNNAMED_CALL + digest(name) } = run;
  const { at, endedAt, error = text(record.attributes["error.type"]) } = record;
  return [
    callClaim(harness, { call, tool, quality: input === undefined ? 0 : 1 }, input),
    { type: "gate", call, signals: { executed: true }, durationMs: endedAt && endedAt - at },
    { type: "result", call, isError: run.isError || error !== undefined, asSent: false, content: run.result ?? error },
  ];
}

function agentClaims({ input }: AgentRun, harness: Harness): Claim[] {
  const fresh = newMessages({ messages: input }).filter(({ role }) => role === "user");
  const prompt = harness.messages.findPrompt(fresh.flatMap(({ content }) => textsOf(content)));
  return [{ type: "prompt", prompt: { preview: prompt?.preview ?? "", origin: "unknown" }, content: prompt?.text }];
}

/** `name` tells the record from all others. */
export function operationClaims(
  operation: Operation,
  record: TelemetryRecord,
  name: string,
  harness: Harness,
): Claim[] {
  if (operation.role === "model") return modelClaims(operation, record, name, harness);
  if (operation.role === "tool") return toolClaims(operation, record, name, harness);
  return operation.role === "agent" ? agentClaims(operation, harness) : [];
}
