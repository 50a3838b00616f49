// One row of `stream-json` output, or one message of the Agent SDK. Most are a transcript's rows under other names.
// Each row's first fact holds the hints that relate.ts needs.

import type { Claim, Signals } from "../../../model/claims";
import { type Decision, interruption } from "../../../model/decisions";
import { type Origin, type Reading, readings } from "../../../model/facts";
import type { HookOutcome } from "../../../model/hook-runs";
import type { Harness } from "../../../model/interfaces/harness";
import { MAIN_THREAD } from "../../../model/session";
import { readUsage } from "../../../protocols/wire/anthropic-messages";
import { digest } from "../../../util/digest";
import { flag, isObject, type JsonObject, number, object, objects, text, time } from "../../../util/json";
import { preview } from "../../../util/text";
import { effectsOf } from "../common/hook-offers";
import { BLOCKING_EXIT, CLAUDE_CODE } from "../common/names";
import { spentClaims, usageOfModel } from "../common/spent";
import { chainClaims } from "../transcript";
import { hookClaim } from "../transcript/hooks";
import { unknownInStream } from "../transcript/kinds";

export const STREAM_KEY = "stream:";

const ENDS = new Map<unknown, Pick<Decision, "by" | "mechanism">>([
  ["max_turns", { by: "rule", mechanism: "max_turns" }],
  ["error_max_turns", { by: "rule", mechanism: "max_turns" }],
  ["budget_exhausted", { by: "rule", mechanism: "max_budget" }],
  ["error_max_budget_usd", { by: "rule", mechanism: "max_budget" }],
  ["hook_stopped", { by: "rule", mechanism: "hook" }],
  ["stop_hook_prevented", { by: "rule", mechanism: "hook" }],
  ["api_error", { by: "api", mechanism: "api_error" }],
  ["model_error", { by: "api", mechanism: "api_error" }],
  ["prompt_too_long", { by: "api", mechanism: "api_error" }],
]);

function asTranscriptRow(row: JsonObject): JsonObject {
  const [meta] = objects(row.tool_result_meta);
  const decision = meta?.permission_decision;
  const { trigger, pre_tokens, post_tokens } = object(row.compact_metadata);
  return {
    ...row,
    requestId: row.request_id,
    isApiErrorMessage: flag(row.is_api_error_message) || (object(row.message).model === "<synthetic>" && !!row.error),
    apiErrorStatus: row.api_error_status,
    isMeta: flag(row.isSynthetic) || row.isMeta,
    isSidechain: text(row.parent_tool_use_id) !== undefined,
    turnOrigin: "sdk",
    toolUseResult: row.tool_use_result,
    toolDenialKind: meta?.non_execution_kind,
    permissionDecision: isObject(decision) ? { ...decision, reasonType: decision.reason_type } : undefined,
    compactMetadata: { trigger, preTokens: pre_tokens, postTokens: post_tokens },
    promptSubmitEnding: text(row.content)?.startsWith("UserPromptSubmit operation blocked"),
  };
}

/** A refusal comes without its code, and a hook's approval without its row, so neither is all that a transcript has. */
function asStreamed(claim: Claim): Claim[] {
  // A prompt hook's words are quoted as a command is, and only a transcript says which they were.
  if (claim.type === "aftermath" && claim.overruledBy?.source?.hook)
    return [{ ...claim, overruledBy: { ...claim.overruledBy, certainty: "inferred" } }];
  const isPartial = claim.type === "gate" && (claim.signals.decision === "reject" || claim.signals.source === "hook");
  if (!isPartial) return claim.type === "session" ? [] : [claim];
  return [{ ...claim, signals: { ...claim.signals, complete: undefined } }];
}

function hookClaims(row: JsonObject): Claim[] {
  const [stdout = "", stderr = "", exitCode] = [text(row.stdout), text(row.stderr), number(row.exit_code)];
  const blocks = exitCode === BLOCKING_EXIT || effectsOf(stdout).verdict === "deny";
  const hasFailed = row.outcome === "error" || (row.outcome === undefined && !!exitCode);
  const outcome: HookOutcome =
    row.outcome === "cancelled" ? "timed_out" : blocks ? "blocked" : hasFailed ? "failed" : "passed";
  const event = text(row.hook_name) ?? text(row.hook_event) ?? "hook";
  // No command is named, so a silent run tells nothing. A refusal is told by its call's result, with the command.
  const isTelling = outcome === "passed" ? stdout || stderr : !(blocks && event.startsWith("PreToolUse"));
  return isTelling ? hookClaim({ event, outcome, exitCode }, stdout, stderr) : [];
}

function refusal(call: unknown): Claim {
  return { type: "gate", call: text(call), signals: { decision: "reject" } };
}

function endOf({ terminal_reason: reason, subtype, errors, result }: JsonObject): Decision | undefined {
  if (text(reason)?.startsWith("aborted"))
    return { ...interruption("inferred"), by: "host", detail: "It was aborted." };
  const end = ENDS.get(reason) ?? ENDS.get(subtype);
  const detail = text(preview(Array.isArray(errors) ? errors.join(" ") : (text(result) ?? "")));
  // A prompt hook's stop is given as any other hook's.
  return end && { ...end, certainty: end.mechanism === "hook" ? "inferred" : "reported", detail };
}

/** `loop` is what the main thread used, and each `total` what one model used, in any thread or side request. */
function resultClaims(row: JsonObject): Claim[] {
  const decision = endOf(row);
  const totals = Object.entries(object(row.model_usage_since_last_result)).map(([model, counts]): Claim => {
    const { canonicalModel } = object(counts);
    const usage = usageOfModel(object(counts));
    return { type: "request", ids: {}, facet: "total", model: text(canonicalModel) ?? model, usage };
  });
  return [
    { type: "request", ids: {}, facet: "loop", usage: readUsage(row.usage).usage },
    ...totals,
    ...spentClaims(row, { isFuller: true }),
    ...objects(row.permission_denials).map((denial) => refusal(denial.tool_use_id)),
    ...(decision
      ? ([
          { type: "end", decision },
          { type: "session", ended: true },
        ] as const)
      : []),
  ];
}

function claimsOf(harness: Harness, row: JsonObject, kind: string | undefined, id: string): Claim[] {
  switch (kind) {
    case "user":
    case "assistant":
    case "compact_boundary":
    case "informational":
      return chainClaims(harness, asTranscriptRow(row)).flatMap(asStreamed);
    case "init":
      return [
        {
          type: "session",
          project: text(row.cwd),
          version: text(row.claude_code_version),
          signals: { headless: true },
        },
        { type: "prompt", prompt: { preview: "", origin: "host" }, signals: { mode: text(row.permissionMode) } },
      ];
    case "hook_response":
      return hookClaims(row);
    case "permission_denied":
      return [refusal(row.tool_use_id)];
    case "api_retry": {
      const [status, error] = [number(row.error_status), text(row.error) ?? "The request failed"];
      return [{ type: "request", ids: { link: `retry:${id}` }, facet: "retry", status, error, retried: true }];
    }
    case "stream_event": {
      const { type, delta, usage } = object(row.event);
      const ending = { stopReason: text(object(delta).stop_reason), ...readUsage(usage) };
      const ids = { message: text(row.api_message_id) };
      return type === "message_delta" ? [{ type: "request", ids, facet: "closing", ...ending }] : [];
    }
    case "result":
      return resultClaims(row);
    default:
      return unknownInStream(row, kind);
  }
}

export function readStreamRow(harness: Harness, row: JsonObject, path: string, line: number): Reading[] | undefined {
  const session = text(row.session_id);
  if (!session || !text(row.type) || "sessionId" in row) return undefined;
  const kind = text(row.type === "system" ? row.subtype : row.type);
  const id = text(row.uuid) ?? digest(`${line}:${JSON.stringify(row)}`);
  const claims = claimsOf(harness, row, kind, id);
  if (claims.length === 0) return [];
  const parentCall = text(row.parent_tool_use_id);
  const thread = parentCall ? (text(row.agent_id) ?? `agent-of-${parentCall}`) : MAIN_THREAD;
  const file = digest(path);
  const entry = `${STREAM_KEY}${file}:${id}`;
  const at = time(row.timestamp);
  const origin: Origin = { harness: CLAUDE_CODE, session, channel: "transcript", at, thread, entry, part: line };
  const signals: Signals = { kind, file, id, isTask: object(row.origin).kind === "task-notification" };
  return readings(origin, entry, [
    { type: "session", signals },
    ...claims,
    ...(parentCall ? [{ type: "thread", parentCall, agent: text(row.subagent_type) } as const] : []),
  ]);
}
