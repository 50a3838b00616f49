// Codex's OpenTelemetry logs. They have timings, usage and decisions, but no request and no answer.

import type { Claim } from "../../../model/claims";
import type { TelemetryRecord } from "../../../model/evidence";
import { type Reading, readings } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import { callClaim, promptDigest } from "../../../protocols/wire/claims";
import { joinKey, tie } from "../../../protocols/wire/ties";
import { digest } from "../../../util/digest";
import { flag, type JsonObject, number, parseJson, text } from "../../../util/json";
import { preview } from "../../../util/text";
import { isHeadless } from "../common/deciding";
import { CODEX, isInnerCall, REVIEW, SCRIPT_TOOL } from "../common/names";
import { readResult } from "../common/results";
import { threadClaims } from "../common/threads";
import { usageOf } from "../common/usage";

export const SENT = "sent";
export const COMPLETED = "completed";
/** A response with no time to its first token: a warm-up, or any response of an older version. */
const UNTIMED = "untimed";

function requestClaims(event: string, fields: JsonObject, at: number, link: string): Claim[] {
  const request = { type: "request", ids: { link }, model: text(fields.model), endedAt: at } as const;
  if (event === "sse_event") {
    if (fields["event.kind"] !== "response.completed" || fields.input_token_count === undefined) return [];
    const usage = usageOf({
      input_tokens: fields.input_token_count,
      output_tokens: fields.output_token_count,
      cached_input_tokens: fields.cached_token_count,
      cache_write_input_tokens: fields.cache_write_token_count,
    });
    return [{ ...request, facet: fields.ttft_ms === undefined ? UNTIMED : COMPLETED, usage, answered: true }];
  }
  if (!(text(fields.endpoint) ?? "/responses").includes("/responses")) return [];
  const [error, status] = [text(fields["error.message"]), number(fields["http.response.status_code"])];
  return [{ ...request, facet: SENT, startedAt: at - (number(fields.duration_ms) ?? 0), error, status }];
}

function resultClaims(harness: Harness, call: string, fields: JsonObject): Claim[] {
  const tool = text(fields.tool_name) ?? "tool";
  const written = text(fields.arguments) ?? "";
  const input = tool === SCRIPT_TOOL ? written : (parseJson(written) ?? written);
  const asSent = !isInnerCall(call) && !flag(fields.output_truncated);
  const proposal = { call, tool, quality: 1 } as const;
  return [
    callClaim(harness, proposal, input),
    ...(harness.tools.readCall?.(proposal, input) ?? []),
    ...readResult(call, text(fields.output) ?? "", !flag(fields.success), asSent),
    { type: "gate", call, signals: {}, durationMs: number(fields.duration_ms) },
  ];
}

function eventClaims(harness: Harness, event: string, record: TelemetryRecord, thread: string, name: string): Claim[] {
  const fields = record.attributes;
  const call = text(fields.call_id);
  const lower = (field: string): string | undefined => text(fields[field])?.toLowerCase();
  // Only its trace leads from a reviewer to the thread that it reviews.
  const trace = record.traceId && joinKey(CODEX, record.traceId);
  switch (event) {
    case "conversation_starts":
      return [{ type: "session", signals: { approval: lower("approval_policy"), sandbox: lower("sandbox_policy") } }];
    case "user_prompt": {
      const content = fields.prompt === "[REDACTED]" ? "" : (text(fields.prompt) ?? "");
      const prompt: Claim = { type: "prompt", prompt: { preview: preview(content), origin: "unknown" }, content };
      const isReview = content.startsWith("The following is the Codex agent history");
      const role: Claim[] = isReview ? [{ type: "thread", purpose: REVIEW, agent: "Reviewer" }] : [];
      return [prompt, ...role, ...(trace ? [tie(thread, trace, "shared")] : [])];
    }
    case "guardian_probe_comparison":
      return trace && fields.stage === "sync_guardian" ? [tie(trace, thread, "shared")] : [];
    case "agent_communication":
      if (fields.kind !== "spawn") return [];
      return [
        ...threadClaims({ thread, parent: fields.sender_thread_id }),
        { type: "thread", promptDigest: promptDigest(text(fields.content) ?? "") },
      ];
    case "api_request":
    case "websocket_request":
    case "sse_event":
      return requestClaims(event, fields, record.at, name);
    case "tool_decision":
      return call ? [{ type: "gate", call, signals: { decision: lower("decision"), source: lower("source") } }] : [];
    case "sandbox_outcome":
      return call ? [{ type: "gate", call, signals: { sandboxOutcome: lower("outcome") } }] : [];
    case "tool_result":
      return call ? resultClaims(harness, call, fields) : [];
    default:
      return [];
  }
}

export function readTelemetry(harness: Harness, record: TelemetryRecord, part: number): Reading[] {
  const { attributes: fields, at, version } = record;
  const event = record.type === "log" ? text(fields["event.name"])?.match(/^codex\.(.+)/)?.[1] : undefined;
  const thread = text(fields["conversation.id"] ?? fields.receiver_thread_id ?? fields.thread_id);
  if (!event || !thread) return [];
  const name = `${event}:${digest(JSON.stringify([thread, at, fields]))}`;
  const claims = eventClaims(harness, event, record, thread, name);
  if (claims.length === 0) return [];
  // A call is logged when it ends, and belongs to what was under way when it began.
  const began = at - (number(fields.duration_ms) ?? 0);
  return readings({ harness: CODEX, session: thread, channel: "otel", at, part }, name, [
    ...claims,
    { type: "session", version, signals: { isHeadless: isHeadless(fields.originator) } },
  ]).map((reading) => (reading.type === "call" ? { ...reading, at: began } : reading));
}
