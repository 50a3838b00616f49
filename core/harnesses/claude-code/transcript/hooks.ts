// The runs of hooks, in each of the forms in which a transcript tells of them.

import { valueText } from "../../../model/actions";
import { GUARD_OPENING } from "../../../model/alerts";
import type { Claim, ClaimOf } from "../../../model/claims";
import { decided } from "../../../model/decisions";
import type { HookOutcome } from "../../../model/hook-runs";
import type { Harness } from "../../../model/interfaces/harness";
import type { Certainty } from "../../../model/sources";
import { digest } from "../../../util/digest";
import { type JsonObject, list, number, object, objects, text } from "../../../util/json";
import { preview } from "../../../util/text";
import { effectClaims, effectsOf, offerOf } from "../common/hook-offers";
import { hookTiming, isReinsHook } from "../common/names";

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

type HookFields = Pick<
  ClaimOf<"hook">,
  "event" | "outcome" | "command" | "call" | "exitCode" | "durationMs" | "listed"
>;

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
      complaint: fields.outcome === "passed" ? undefined : text(preview((stderr || stdout).replace(/^\[.+?\]: /, ""))),
      ...hookTiming(fields.event),
      content: { stdout, stderr },
    },
  ];
}

function endedByHook(certainty: Certainty, detail: string): Claim {
  return { type: "end", decision: decided("rule", "hook", certainty, detail) };
}

export function hookAttachment(harness: Harness, attachment: JsonObject, type: string): Claim[] {
  const blocking = object(attachment.blockingError);
  const event = text(attachment.hookName) ?? text(attachment.hookEvent) ?? "hook";
  const fields: HookFields = {
    event,
    outcome: attachment.decision === "deny" ? "blocked" : (HOOK_OUTCOMES[type] ?? "unknown"),
    command: text(attachment.command) ?? text(blocking.command),
    // Some versions give the event's name where there is no call.
    call: attachment.toolUseID === attachment.hookEvent ? undefined : text(attachment.toolUseID),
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
  if (attachment.hookEvent !== "PreToolUse" || !fields.call) return [...run, endedByHook("reported", detail)];
  // A prompt hook's refusal is logged in the same way.
  return [...run, endedByHook("inferred", detail), { type: "gate", call: fields.call, signals: { halted: true } }];
}

/** A hook that ran in the background is logged when its output is passed on, with the next request. */
export function lateHookClaims(attachment: JsonObject): Claim[] {
  const [stdout, stderr, exitCode] = [text(attachment.stdout), text(attachment.stderr), number(attachment.exitCode)];
  const fields: HookFields = {
    event: text(attachment.hookName) ?? "hook",
    outcome: exitCode ? "failed" : "passed",
    exitCode,
  };
  return stdout || stderr ? hookClaim(fields, stdout, stderr).map((claim) => ({ ...claim, leads: true })) : [];
}

/** Version 1 reported hooks in prose. */
export function hookInProse(content: string, call: string | undefined): Claim[] | undefined {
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

/** An error names its hook only where that exited with 2. One that failed, or blocked in JSON, may have a row of its own. */
export function stopHookClaims(row: JsonObject): Claim[] {
  const hooks = objects(row.hookInfos)
    .filter(({ command }) => !isReinsHook(text(command)))
    .map((hook) => ({ command: text(hook.command), durationMs: number(hook.durationMs) }));
  const failures = Array.isArray(row.failedHookErrorIndexes) ? row.failedHookErrorIndexes : undefined;
  const errors = list(row.hookErrors).map((given, index) => {
    const error = valueText(given);
    const named = hooks.find(({ command }) => error.startsWith(`[${command}]: `));
    const hasFailed = failures ? failures.includes(index) : !named;
    const said = named ? error.slice(`[${named.command}]: `.length) : error;
    return { hook: named ?? (hooks.length === 1 ? hooks[0] : undefined), hasFailed, said };
  });
  const prompts = objects(row.hookInfos).flatMap(({ command, promptText }) => (promptText ? [command] : []));
  const judged = errors.flatMap(({ hook, hasFailed, said }): Claim[] => {
    if (hasFailed || !prompts.includes(hook?.command)) return [];
    const decision = decided("mixed", "prompt_hook", "reported", preview(said));
    return [{ type: "aftermath", overruledBy: { ...decision, source: { kind: "hook", hook: hook?.command } } }];
  });
  const run = { event: "Stop", listed: true } as const;
  const outcome = errors.every(({ hook }) => hook) ? "passed" : "unknown";
  return [
    ...hooks
      .filter((hook) => !errors.some((error) => error.hook === hook))
      .flatMap((hook) => hookClaim({ ...run, ...hook, outcome })),
    ...errors.flatMap(({ hook, hasFailed, said }) =>
      hookClaim({ ...run, ...hook, outcome: hasFailed ? "failed" : "blocked" }, "", said),
    ),
    ...judged,
  ];
}

export function blockedPrompt(content: string): Claim[] {
  const [reason = "", original = ""] = content.split(/\n\nOriginal prompt: (.*)/s);
  const source = { kind: "hook", hook: reason.match(/^\[(.+?)\]: /m)?.[1] } as const;
  const end = { by: "rule", mechanism: "hook", certainty: "reported", detail: preview(reason), source } as const;
  const [, event = "UserPromptSubmit", said = reason] =
    reason.match(/^(\w+) operation blocked by hook:\s*(?:\[.+?\]: )?(.*)/s) ?? [];
  return [
    { type: "prompt", prompt: { preview: preview(original), origin: "unknown" }, end, content: original },
    ...hookClaim({ event, command: source.hook, outcome: "blocked" }, "", said.trimEnd()),
  ];
}
