// The rows in which the client tells what it did itself: hooks, reminders, retries, compactions.

import stripAnsi from "strip-ansi";
import { GUARD_OPENING } from "../alerts/guard";
import { digest } from "../digest";
import type { Claim, ClaimOf } from "../facts";
import type { Harness } from "../harness";
import { flag, type JsonObject, list, number, object, objects, text, time } from "../json";
import { preview } from "../text";
import type { Certainty, HookOutcome } from "../vocabulary";
import { contentText } from "../wire/anthropic-messages";
import { effectClaims, effectsOf } from "./hook-effects";
import { offerOf } from "./hook-offers";
import { attachmentInjection, unrenderedTexts } from "./injections";
import { compactionMark } from "./marks";
import { hookTiming, isReinsHook } from "./names";
import { readPrompt } from "./prompts";
import { MINIMAL_PROMPT } from "./system-prompt";
import { notice, type RowReading, typedClaims } from "./transcript-messages";

const HOOK_OUTCOMES: Record<string, HookOutcome> = {
  hook_success: "passed",
  hook_additional_context: "passed",
  hook_system_message: "passed",
  hook_permission_decision: "passed",
  hook_blocking_error: "blocked",
  hook_stopped_continuation: "blocked",
  hook_non_blocking_error: "failed",
  hook_error_during_execution: "failed",
  hook_cancelled: "timed_out",
};

type HookFields = Pick<ClaimOf<"hook">, "event" | "outcome" | "command" | "call" | "exitCode" | "durationMs">;

export function hookClaim(fields: HookFields, stdout = "", stderr = ""): Claim[] {
  if (isReinsHook(fields.command)) return [];
  const offer = offerOf(fields, { stdout, stderr });
  const offered = "text" in offer ? digest(offer.text) : undefined;
  return [
    {
      type: "hook",
      ...fields,
      ...effectsOf(stdout),
      offered,
      silent: !stdout && !stderr,
      ...hookTiming(fields.event),
      content: { stdout, stderr },
    },
  ];
}

function endedByRule(mechanism: string, detail: string, certainty: Certainty = "reported"): Claim {
  return { type: "end", decision: { by: "rule", mechanism, certainty, detail } };
}

function hookAttachment(harness: Harness, attachment: JsonObject, type: string): Claim[] {
  const blocking = object(attachment.blockingError);
  const event = text(attachment.hookName) ?? text(attachment.hookEvent) ?? "hook";
  const fields: HookFields = {
    event,
    outcome: attachment.decision === "deny" ? "blocked" : (HOOK_OUTCOMES[type] ?? "unknown"),
    command: text(attachment.command) ?? text(blocking.command),
    call: text(attachment.toolUseID),
    exitCode: number(attachment.exitCode),
    durationMs: number(attachment.durationMs),
  };
  const said =
    text(attachment.content) ??
    text(list(attachment.content).join("\n")) ??
    text(attachment.message) ??
    text(attachment.decision);
  if (type === "hook_additional_context" && said?.startsWith(GUARD_OPENING))
    return [{ type: "mark", mark: { kind: "notice", text: said } }];
  const run = hookClaim(
    fields,
    text(attachment.stdout) ?? said,
    text(attachment.stderr) ?? text(blocking.blockingError),
  );
  if (type === "hook_permission_decision")
    return [...run, { type: "gate", call: fields.call, signals: { decidingEvent: event } }];
  if (type !== "hook_stopped_continuation")
    return [...run, ...effectClaims(harness, fields, text(attachment.stdout) ?? "")];
  const detail = `A ${event} hook stopped the turn: ${preview(said ?? "")}`;
  if (attachment.hookEvent !== "PreToolUse" || !fields.call) return [...run, endedByRule("hook", detail)];
  // A prompt hook's refusal is logged in the same way.
  return [
    ...run,
    endedByRule("hook", detail, "inferred"),
    { type: "gate", call: fields.call, signals: { halted: true } },
  ];
}

/** A hook that ran in the background is logged when its output is passed on, with the next request. */
function lateHookClaims(attachment: JsonObject): Claim[] {
  const [stdout, stderr, exitCode] = [text(attachment.stdout), text(attachment.stderr), number(attachment.exitCode)];
  const fields: HookFields = {
    event: text(attachment.hookName) ?? "hook",
    outcome: exitCode ? "failed" : "passed",
    exitCode,
  };
  return stdout || stderr ? hookClaim(fields, stdout, stderr).map((claim) => ({ ...claim, leads: true })) : [];
}

function attachmentClaims(harness: Harness, attachment: JsonObject): Claim[] {
  const type = text(attachment.type) ?? "";
  if (type === "hook_additional_context" && list(attachment.content).length > 1)
    return list(attachment.content).flatMap((output) =>
      hookAttachment(harness, { ...attachment, content: [output] }, type),
    );
  if (type.startsWith("hook_")) return hookAttachment(harness, attachment, type);
  switch (type) {
    case "async_hook_response":
      return lateHookClaims(attachment);
    case "queued_command": {
      const prompt = readPrompt(contentText(attachment.prompt));
      if (!prompt) return [];
      return [
        {
          type: "mark",
          mark:
            prompt.origin === "task"
              ? { kind: "notice", text: prompt.preview }
              : { kind: "steer", text: preview(prompt.text, 2000) },
        },
      ];
    }
    case "max_turns_reached":
      return [endedByRule("max_turns", `The limit of ${attachment.maxTurns} rounds was reached.`)];
    case "budget_usd":
      return [{ type: "budget", remaining: number(attachment.remaining) ?? Number.MAX_VALUE }];
    case "instructions":
      return objects(attachment.files).map((file) => ({ type: "session", loaded: text(file.path) }));
    case "prompt_snapshot":
      return Array.isArray(attachment.systemPrompt) && attachment.systemPrompt.join("") === "" ? [MINIMAL_PROMPT] : [];
    case "nested_memory":
      return [{ type: "session", loaded: text(attachment.path) }];
    default:
      return [];
  }
}

export function attachmentRow(harness: Harness, row: JsonObject): RowReading {
  const attachment = object(row.attachment);
  const rendered = objects(row.rendered).map((piece) => contentText(piece.content));
  const texts = rendered.length > 0 ? rendered : unrenderedTexts(attachment);
  const content = texts.map((text) => ({ type: "text", text }));
  const entry = texts.length > 0 ? { role: text(row.renderedRole) ?? "system", content } : {};
  return {
    claims: [...attachmentClaims(harness, attachment), ...texts.map((text) => attachmentInjection(attachment, text))],
    entry,
  };
}

/** Version 1 reported hooks in prose. */
function hookInProse(content: string, call: string | undefined): Claim[] | undefined {
  if (/^Running \w+(:\S+)?\.\.\.$/.test(content)) return [];
  const [, event, command, result, code, output] =
    content.match(
      /^(\w+(?::\S+)?) \[(.*?)\] (completed successfully|cancelled|failed with non-blocking status code (\d+))(?:: (.*))?$/s,
    ) ?? [];
  if (!event) return undefined;
  const outcome = code ? "failed" : result === "cancelled" ? "timed_out" : "passed";
  const fields = { event, command, call, outcome, exitCode: number(code) } as const;
  return code ? hookClaim(fields, "", output) : hookClaim(fields, output);
}

function retryClaims(row: JsonObject): Claim[] {
  const error = object(row.error);
  const ids = { request: text(error.requestId) ?? text(error.requestID), link: `retry:${row.uuid}` };
  const message = preview(text(error.formatted) ?? text(error.message) ?? "The request failed");
  return [
    {
      type: "request",
      ids,
      facet: "retry",
      endedAt: time(row.timestamp),
      status: number(error.status),
      error: message,
      retried: true,
    },
  ];
}

/** A Stop hook that failed, or blocked in JSON, has a row of its own as well. One that exited with 2 may not. */
function stopHookClaims(row: JsonObject): Claim[] {
  const errors = list(row.hookErrors).map(String);
  const complaints = errors.filter((_error, index) => !list(row.failedHookErrorIndexes).includes(index));
  return objects(row.hookInfos).flatMap((hook) => {
    const opening = `[${hook.command}]: `;
    const complaint = complaints.find((error) => error.startsWith(opening))?.slice(opening.length);
    const outcome = complaint !== undefined ? "blocked" : errors.length > 0 ? "unknown" : "passed";
    return hookClaim(
      { event: "Stop", command: text(hook.command), outcome, durationMs: number(hook.durationMs) },
      "",
      complaint,
    );
  });
}

function blockedPrompt(content: string): Claim[] {
  const [reason = "", original = ""] = content.split("\n\nOriginal prompt: ");
  const source = { kind: "hook", hook: reason.match(/^\[(.+?)\]: /m)?.[1] } as const;
  const end = { by: "rule", mechanism: "hook", certainty: "reported", detail: preview(reason), source } as const;
  return [{ type: "prompt", prompt: { preview: preview(original), origin: "unknown" }, end, content: original }];
}

export function systemRow(row: JsonObject): RowReading {
  const content = stripAnsi(text(row.content) ?? "");
  switch (row.subtype) {
    case "compact_boundary": {
      const { trigger, preTokens, postTokens } = object(row.compactMetadata);
      return {
        claims: [{ type: "mark", mark: compactionMark(trigger, preTokens, postTokens) }],
        entry: { resets: true },
      };
    }
    case "api_error":
      return { claims: retryClaims(row), entry: {} };
    case "stop_hook_summary":
      return { claims: stopHookClaims(row), entry: {} };
    case "local_command":
      return { claims: typedClaims(row, content), entry: {} };
    case "turn_duration":
    case "bridge_status":
    case "away_summary":
      return { claims: [], entry: {} };
    default:
      if (row.promptSubmitEnding) return { claims: blockedPrompt(content), entry: {} };
      return {
        claims: hookInProse(content, text(row.toolUseID)) ?? (flag(row.isMeta) ? [] : notice(content)),
        entry: {},
      };
  }
}
