// What the events that reach Reins' own hook say.

import { inputText, valueText } from "../../../model/actions";
import type { Claim, Signals } from "../../../model/claims";
import { apiError } from "../../../model/decisions";
import { type Reading, readings } from "../../../model/facts";
import type { GuardPoint, Harness } from "../../../model/interfaces/harness";
import { MAIN_THREAD } from "../../../model/session";
import { contentText } from "../../../protocols/wire/anthropic-messages";
import { answerClaim, callClaim } from "../../../protocols/wire/claims";
import { digest } from "../../../util/digest";
import { relativeTo } from "../../../util/format";
import { isObject, type JsonObject, list, number, object, objects, text } from "../../../util/json";
import { LOAD_REASONS } from "../common/instruction-files";
import { markOfResult } from "../common/mods";
import { CLAUDE_CODE, isModsCall, runIn, threadClaim } from "../common/names";
import { readPrompt } from "../common/prompts";
import { readResult } from "../common/results";

function outputText(response: unknown): string {
  if (Array.isArray(response)) return contentText(response);
  if (!isObject(response)) return valueText(response);
  const printed = [response.stdout, response.stderr].filter((stream) => typeof stream === "string");
  if (printed.length > 0) return printed.filter(Boolean).join("\n");
  return text(object(response.file).content) ?? (text(contentText(response.content)) || valueText(response));
}

/** A request for permission does not name its call, but has the same input. */
function aliasOf({ agent_id, tool_name, tool_input }: JsonObject): string {
  return digest(JSON.stringify([agent_id, tool_name, inputText(tool_input)]));
}

function toolClaims(
  harness: Harness,
  payload: JsonObject,
  stage: "proposed" | "denied" | "started",
  signals: Signals,
): Claim[] {
  const call = text(payload.tool_use_id);
  if (!call) return [];
  const fields =
    stage === "proposed"
      ? ({ quality: 2 } as const)
      : ({ quality: 1, stage: stage === "started" ? stage : undefined } as const);
  return [
    callClaim(
      harness,
      { call, tool: text(payload.tool_name) ?? "tool", unasked: isModsCall(call) || undefined, ...fields },
      payload.tool_input,
    ),
    {
      type: "gate",
      call,
      alias: aliasOf(payload),
      signals: { ...signals, mode: text(payload.permission_mode) },
      durationMs: number(payload.duration_ms),
    },
  ];
}

function finishedClaims(harness: Harness, payload: JsonObject): Claim[] {
  const call = text(payload.tool_use_id);
  if (!call) return [];
  const error = text(payload.error);
  const response = object(payload.tool_response);
  const [agent, run, name] = [text(response.agentId), text(response.runId), text(response.name)];
  const isInPane = response.status === "teammate_spawned" && response.tmux_pane_id !== "in-process";
  return [
    // Another hook may have rewritten the input by now.
    ...toolClaims(harness, payload, "started", { started: true, agent, run, toolsResult: markOfResult(response) }),
    ...(name && isInPane ? [{ type: "spawned", call, name, team: text(response.team_name) } as const] : []),
    {
      type: "result",
      call,
      isError: error !== undefined,
      asSent: false,
      content: error ?? outputText(payload.tool_response),
    },
  ];
}

function batchClaims(harness: Harness, payload: JsonObject): Claim[] {
  const calls = objects(payload.tool_calls);
  const batch = text(calls[0]?.tool_use_id);
  return calls.flatMap((entry, position): Claim[] => {
    const call = text(entry.tool_use_id);
    if (!call) return [];
    // The batch does not say which results are errors, so each is read as one that could be a refusal.
    const results = readResult(call, outputText(entry.tool_response), true).map((claim) => ({
      ...claim,
      isError: undefined,
    }));
    return [
      callClaim(
        harness,
        { call, tool: text(entry.tool_name) ?? "tool", quality: 2, batch, position },
        entry.tool_input,
      ),
      { type: "gate", call, signals: { batched: true } },
      ...results,
    ];
  });
}

function loadReason(payload: JsonObject): string | undefined {
  const file = (field: unknown): string => relativeTo(text(payload.cwd) ?? null, text(field) ?? "a file");
  const reasons: Record<string, string> = {
    session_start: LOAD_REASONS.start,
    include: LOAD_REASONS.imported(file(payload.parent_file_path)),
    nested_traversal: LOAD_REASONS.nested(file(payload.trigger_file_path)),
    path_glob_match: LOAD_REASONS.glob(list(payload.globs).join(", "), file(payload.trigger_file_path)),
  };
  return reasons[String(payload.load_reason)];
}

function eventClaims(harness: Harness, event: string, payload: JsonObject): Claim[] {
  switch (event) {
    case "SessionStart":
      return payload.source === "compact" ? [{ type: "mark", mark: { kind: "compaction", text: "Compacted" } }] : [];
    case "SessionEnd":
      return [{ type: "session", ended: true }];
    case "InstructionsLoaded":
      return [{ type: "session", loaded: text(payload.file_path), loadReason: loadReason(payload) }];
    case "UserPromptSubmit": {
      const prompt = readPrompt(text(payload.prompt) ?? "");
      return prompt
        ? [
            {
              type: "prompt",
              prompt: { preview: prompt.preview, origin: prompt.origin, from: prompt.from },
              content: prompt.text,
            },
          ]
        : [];
    }
    case "PreToolUse":
      return toolClaims(harness, payload, "proposed", { proposed: true, cwd: text(payload.cwd) });
    case "PermissionRequest":
      return [{ type: "gate", alias: aliasOf(payload), signals: { prompted: true }, waits: true }];
    case "PermissionDenied":
      return toolClaims(harness, payload, "denied", {});
    case "PostToolUse":
    case "PostToolUseFailure":
      return finishedClaims(harness, payload);
    case "PostToolBatch":
      return batchClaims(harness, payload);
    case "SubagentStart":
      return [threadClaim(text(payload.agent_type))];
    case "TeammateIdle": {
      const teammate = { name: text(payload.teammate_name), team: text(payload.team_name) };
      return [payload.agent_id ? { type: "thread", role: "teammate" } : { type: "session", teammate }];
    }
    case "Stop":
    case "SubagentStop": {
      const run = runIn(text(payload.agent_transcript_path));
      return [answerClaim(text(payload.last_assistant_message)), ...(run ? [{ type: "thread", run } as const] : [])];
    }
    case "StopFailure": {
      const detail = text(payload.last_assistant_message) ?? text(payload.error);
      return [{ type: "end", decision: apiError("reported", detail) }];
    }
    default:
      return [];
  }
}

export function readHook(harness: Harness, payload: JsonObject, at: number): Reading[] {
  const session = text(payload.session_id);
  const event = text(payload.hook_event_name);
  // Compactions and other side requests end like subagents with no type.
  if (!session || !event || payload.agent_type === "") return [];
  const thread = text(payload.agent_id) ?? MAIN_THREAD;
  const origin = {
    harness: CLAUDE_CODE,
    session,
    channel: "hooks",
    at,
    thread,
    promptId: text(payload.prompt_id),
  } as const;
  const signals = event === "PreToolUse" ? { hooksSeeCalls: true } : undefined;
  const claims: Claim[] = [
    { type: "session", project: text(payload.cwd), signals },
    ...eventClaims(harness, event, payload),
  ];
  // With no prompt id, only their time tells a prompt or an answer from an earlier one in the same words.
  const occasion = !origin.promptId && /^(UserPromptSubmit|Stop)$/.test(event) ? at : "";
  return readings(origin, `${event}:${digest(JSON.stringify(payload))}${occasion}`, claims);
}

const EVENT = "PostToolBatch";

export function guardPoint(payload: JsonObject): GuardPoint | undefined {
  const session = text(payload.session_id);
  if (!session || payload.hook_event_name !== EVENT) return undefined;
  return {
    session,
    calls: objects(payload.tool_calls).flatMap((call) => text(call.tool_use_id) ?? []),
    reply: (additionalContext) => ({ hookSpecificOutput: { hookEventName: EVENT, additionalContext } }),
  };
}
