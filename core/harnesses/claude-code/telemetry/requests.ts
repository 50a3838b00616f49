// The telemetry about requests to the model.

import type { Claim, ClaimOf } from "../../../model/claims";
import { apiError } from "../../../model/decisions";
import type { TelemetryRecord } from "../../../model/evidence";
import type { Harness } from "../../../model/interfaces/harness";
import type { Usage } from "../../../model/usage";
import { readRequestBody, responseClaims, responseFields } from "../../../protocols/wire/claims";
import { flag, isObject, type JsonObject, number, parseJson, text } from "../../../util/json";
import { kindOfQuery, threadClaim } from "../common/names";
import { systemPromptClaims } from "../common/system-prompt";
import { aftermathOfBody, goalOfBody, projectInBody, subagentClaims, teammateClaims } from "../wire/caller";
import { typedInBody } from "../wire/typed";

const CUT = "Telemetry cut this request short. Raise CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH, or log bodies to files.";

type Request = ClaimOf<"request">;

function usageOf(fields: JsonObject): Usage | undefined {
  if (fields.input_tokens === undefined) return undefined;
  return {
    input: number(fields.input_tokens) ?? 0,
    output: number(fields.output_tokens) ?? 0,
    cacheRead: number(fields.cache_read_tokens) ?? 0,
    cacheWrite: number(fields.cache_creation_tokens) ?? 0,
  };
}

/**
 * The client gives a model that it does not know the price of its default, which is no report. Newer versions show
 * that by leaving out the size of its window.
 */
function costOf({ cost_usd, model, canonical_model, context_window_size }: JsonObject): number | undefined {
  const cost = number(cost_usd) ?? 0;
  const isKnown = canonical_model === undefined || context_window_size !== undefined;
  return cost > 0 && isKnown && text(canonical_model ?? model)?.includes("claude-") ? cost : undefined;
}

function outcomeOf(fields: JsonObject): Partial<Request> {
  const error = text(fields.error);
  if (error === undefined) {
    const longCacheWrite = number(fields.cache_creation_1h_tokens) || undefined;
    const billing: Partial<Request> = {
      cost: costOf(fields),
      extras: fields.speed === "fast" ? { fast: true } : undefined,
    };
    return { answered: true, usage: usageOf(fields), longCacheWrite, ...billing, stopReason: text(fields.stop_reason) };
  }
  return { error, status: number(fields.status_code) };
}

function requestBodyClaims(harness: Harness, request: Request, source: string | undefined): Claim[] {
  if (source === undefined) return [request];
  const body = parseJson(source);
  if (!isObject(body)) return [{ ...request, body: "cut", lacks: CUT, content: { body: source } }];
  const { fields, claims } = readRequestBody(body, harness);
  const described: Request = { ...request, ...fields, body: "redacted", content: { ...fields.content, body: source } };
  if (request.kind === "main")
    return [
      described,
      ...claims,
      ...aftermathOfBody(body),
      ...typedInBody(body),
      ...teammateClaims(body),
      { type: "session", project: projectInBody(body) },
      ...systemPromptClaims(body.system),
    ];
  if (request.kind === "subagent") return [described, ...claims, ...aftermathOfBody(body), ...subagentClaims(body)];
  return [{ ...described, goal: goalOfBody(body) }];
}

function responseBodyClaims(harness: Harness, request: Request, source: string | undefined): Claim[] {
  const message = parseJson(source);
  if (!isObject(message)) return [{ ...request, answered: true }];
  return [
    { ...request, ...responseFields(message), answered: true },
    ...responseClaims(message.content, { ids: request.ids, quality: 2, whole: true }, harness),
  ];
}

/** `file` is the text of the body that the record points to. */
export function requestEventClaims(harness: Harness, name: string, record: TelemetryRecord, file?: string): Claim[] {
  const fields = record.attributes;
  const ids = {
    request: text(fields.request_id),
    message: text(fields["message.id"]),
    link: text(fields.request_body_id),
  };
  if (!ids.request && !ids.link) ids.link = `otel:${name}:${record.at}`;
  const query = kindOfQuery(text(fields.query_source) ?? text(fields.query_source_safe));
  // A span gives a mod's own request this source too.
  if (fields.query_source_safe === "hook_prompt" && !fields.query_source) query.purpose = undefined;
  const request: Request = { type: "request", ids, facet: name, model: text(fields.model), ...query };
  const timed = { ...request, startedAt: record.at - (number(fields.duration_ms) ?? 0), endedAt: record.at };
  const body = file ?? text(fields.body);
  switch (name) {
    case "api_request":
      return [{ ...timed, ...outcomeOf(fields) }];
    case "api_error": {
      const end = apiError("reported", text(fields.error));
      return [{ ...timed, ...outcomeOf(fields), end }];
    }
    case "llm_request": {
      // The span of a request that was broken off says nothing of use.
      if (!ids.request && !flag(fields.success)) return [];
      const times = { startedAt: record.at, endedAt: record.endedAt };
      const [agent, run] = [text(fields.agent_id), text(fields["workflow.run_id"])];
      const thread = agent ? [{ ...threadClaim(undefined, agent), run }] : [];
      return [{ ...request, ...times, ...outcomeOf(fields), span: record.spanId }, ...thread];
    }
    case "api_request_body":
      return requestBodyClaims(harness, { ...request, startedAt: record.at }, body);
    case "api_response_body":
      return responseBodyClaims(harness, { ...request, endedAt: record.at }, body);
    case "assistant_response":
      return fields.response === "<REDACTED>" || !ids.request
        ? []
        : responseClaims(fields.response, { ids, quality: 0, whole: false }, harness);
    default:
      return [];
  }
}
