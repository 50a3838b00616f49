// What one event of a session's log says by itself. replay.ts supplies what depends on the events before it.

import type { Claim } from "../../model/claims";
import { apiError, type Decision, decided, interruption, UNKNOWN_DECISION } from "../../model/decisions";
import type { HookOutcome } from "../../model/hook-runs";
import type { Harness } from "../../model/interfaces/harness";
import type { EventReading } from "../../protocols/generic/logged-events";
import { contentText } from "../../protocols/wire/anthropic-messages";
import { callClaim, responseClaims } from "../../protocols/wire/claims";
import { flag, type JsonObject, number, object, objects, parseJson, text } from "../../util/json";
import { preview } from "../../util/text";
import {
  assistantClaims,
  finishOf,
  headerClaims,
  promptClaims,
  requestClaim,
  resultClaims,
  systemClaims,
  userClaims,
} from "./messages";
import { loggedResult } from "./results";

const TITLE_RANKS = new Map<unknown, number>([
  ["fallback", 0],
  ["user", 2],
]);

function endOf({ kind, reason, error }: JsonObject): Decision | undefined {
  const reported = (by: Decision["by"], mechanism: string, detail: string | undefined): Decision =>
    decided(by, mechanism, "reported", detail);
  const cause = kind === "aborted" ? object(reason) : {};
  if (kind === "completed") return undefined;
  if (kind === "error") return apiError("reported", text(object(error).message));
  if (kind === "max-tokens") return reported("api", "max_tokens", "The response reached its limit of tokens.");
  if (kind === "blocked") return reported("rule", "plugin", "A plugin or hook refused the next step.");
  if (cause.kind === "user") return interruption("reported");
  if (cause.kind === "hook") return reported("rule", "hook", text(cause.reason));
  if (cause.kind === "parent") return reported("model", "parent_agent", "The agent that started it stopped it.");
  return { ...UNKNOWN_DECISION, detail: `The client gives the turn as ${text(kind) ?? "ended"}, and no cause.` };
}

function hookClaim({ point, decision, exitCode, durationMs, stderrSummary }: JsonObject): Claim {
  const code = number(exitCode);
  const blocks = decision === "block" || decision === "deny";
  const outcome: HookOutcome = blocks ? "blocked" : code === 0 ? "passed" : "failed";
  const stderr = text(stderrSummary) ?? "";
  return {
    type: "hook",
    event: text(point) ?? "hook",
    outcome,
    exitCode: code,
    durationMs: number(durationMs),
    verdict: decision === "ask" || decision === "allow" || decision === "deny" ? decision : undefined,
    silent: stderr === "",
    followsCall: point === "PostToolUse" || undefined,
    leads: point === "UserPromptSubmit" || point === "SessionStart",
    content: { stdout: "", stderr },
  };
}

function userEvent(harness: Harness, data: JsonObject): EventReading {
  const root = object(parseJson(text(object(data.source).baselineIdentity))).projectRoot;
  return { claims: userClaims(harness, data), hints: { root: text(root) } };
}

function summaryClaims(
  harness: Harness,
  { model, usage, rawOutput, summary, shadowedTokenCount }: JsonObject,
): Claim[] {
  const tokens = number(shadowedTokenCount);
  const replaced = tokens === undefined ? "" : `, in place of about ${tokens} tokens`;
  return [
    requestClaim({ kind: "compaction", model: text(model), answered: true }, usage),
    ...responseClaims(contentText(summary ?? rawOutput), { ids: {}, quality: 2, whole: true }, harness),
    { type: "mark", mark: { kind: "compaction", text: `The conversation was summarised${replaced}.` } },
  ];
}

/** Undefined for an event that adds nothing to a replay, such as the chunks of a message that is also logged whole. */
export function readEvent(harness: Harness, type: string, data: JsonObject): EventReading | undefined {
  const call = text(data.callId) ?? text(data.subCallId);
  switch (type) {
    case "turn/start":
    case "step/start":
    case "llm/retry-started":
      return {};
    case "session/end-seed":
      return { hints: { isInherited: flag(data.inherited) } };
    case "turn/end": {
      const decision = endOf(object(data.reason));
      return { claims: decision ? [{ type: "end", decision }] : [] };
    }
    case "agent/inbox/spliced":
      return data.target === "next-turn" ? { claims: objects(data.inserted).flatMap(promptClaims) } : undefined;
    case "request/header":
      return {
        claims: headerClaims(harness, object(data.header)),
        hints: { model: text(object(object(data.header).config).model) },
      };
    case "system/message":
      return { claims: systemClaims(harness, object(data.message)) };
    case "user/message":
      return userEvent(harness, data);
    case "assistant/message":
      return { claims: assistantClaims(harness, data) };
    case "assistant/chunk":
    case "assistant/attempt": {
      const finish = finishOf([data.chunk, ...objects(data.stream).map(({ chunk }) => chunk)]);
      return finish && (finish.error ? { claims: [requestClaim(finish)] } : { hints: { stop: finish.stopReason } });
    }
    case "tool/call":
      return { hints: { call } };
    case "tool/result":
      return { claims: resultClaims(harness, data) };
    case "tool/code-dispatch-start":
    case "tool/ptc-dispatch-start": {
      const nested = { tool: text(data.name) ?? "tool", parent: text(data.rootCallId), quality: 2 } as const;
      return call ? { claims: [callClaim(harness, { ...nested, call }, data.arguments)], hints: { call } } : undefined;
    }
    case "tool/code-dispatch":
    case "tool/ptc-dispatch":
      return call ? { claims: loggedResult(call, contentText(data.content), flag(data.isError)) } : undefined;
    case "approval/asked": {
      const signals = { asked: text(data.reason) ?? "Approval was asked for." };
      return { claims: [{ type: "gate", call, alias: text(data.id), signals, waits: true }] };
    }
    case "approval/decided":
      return { claims: [{ type: "gate", alias: text(data.id), signals: { approval: text(data.outcome) } }] };
    case "approval/policy":
      return { hints: { policy: text(data.policy) } };
    case "sandbox/mode":
      return { hints: { mode: text(data.mode) } };
    case "hook/result":
      return { claims: [hookClaim(data)], hints: { said: text(preview(text(data.stderrSummary) ?? "")) } };
    case "compaction/start":
      return { hints: { isManual: data.sourceCommandId !== undefined || data.turn === null } };
    case "compaction/summary":
      return { claims: summaryClaims(harness, data) };
    case "subagent/descriptor":
      return { claims: [{ type: "thread", description: text(data.label) }] };
    case "session/title": {
      const title = { text: preview(text(data.title) ?? ""), rank: TITLE_RANKS.get(object(data.source).kind) ?? 1 };
      return title.text && title.rank > 0 ? { claims: [{ type: "session", title }] } : undefined;
    }
    default:
      return undefined;
  }
}
