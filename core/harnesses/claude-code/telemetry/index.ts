// Claude Code's OpenTelemetry events and spans.

import type { Claim } from "../../../model/claims";
import type { TelemetryRecord } from "../../../model/evidence";
import { type Reading, readings } from "../../../model/facts";
import type { HookOutcome } from "../../../model/hook-runs";
import type { Harness } from "../../../model/interfaces/harness";
import { MAIN_THREAD } from "../../../model/session";
import { digest } from "../../../util/digest";
import { flag, type JsonObject, number, text } from "../../../util/json";
import { compactionMark } from "../common/marks";
import { isBuiltIn } from "../common/mods";
import { CLAUDE_CODE, hookTiming, threadClaim } from "../common/names";
import { readPrompt } from "../common/prompts";
import { requestEventClaims } from "./requests";
import { toolEventClaims } from "./tools";

const PREFIX = "claude_code.";

/** Users may rename the service, and a collector between may drop it. */
export function isOurs({ service, name, attributes }: TelemetryRecord): boolean {
  if (text(attributes["session.id"]) === undefined) return false;
  return (
    service?.startsWith(CLAUDE_CODE) ||
    name.startsWith(PREFIX) ||
    ("event.sequence" in attributes && "user.id" in attributes)
  );
}

export function telemetryFile(record: TelemetryRecord): string | undefined {
  return isOurs(record) ? text(record.attributes.body_ref) : undefined;
}

/** The event counts the hooks that ran together, Reins' own among them, so only a batch that did something is kept. */
function hookClaims(fields: JsonObject): Claim[] {
  const some = (field: string): boolean => (number(fields[field]) ?? 0) > 0;
  const outcomes: [string, HookOutcome][] = [
    ["num_blocking", "blocked"],
    ["num_cancelled", "timed_out"],
    ["num_non_blocking_error", "failed"],
    ["stdout_chars", "passed"],
  ];
  const outcome = outcomes.find(([field]) => some(field))?.[1];
  const event = text(fields.hook_name) ?? text(fields.hook_event);
  if (!outcome || !event) return [];
  const durationMs = number(fields.total_duration_ms);
  return [
    {
      type: "hook",
      event,
      outcome,
      count: number(fields.num_hooks),
      durationMs,
      silent: false,
      listed: true,
      ...hookTiming(event),
    },
  ];
}

/** Any plugin with hooks may be a mod. Without OTEL_LOG_TOOL_DETAILS, the client gives most of them one name. */
function pluginClaims(fields: JsonObject): Claim[] {
  const name = text(fields["plugin.name"]);
  if (!name || isBuiltIn(name) || !flag(fields.has_hooks)) return [];
  return [{ type: "session", signals: { [name === "third-party" ? "hidesPlugins" : `plugin:${name}`]: true } }];
}

function sessionEventClaims(name: string, fields: JsonObject): Claim[] {
  switch (name) {
    case "user_prompt": {
      const given = text(fields.prompt);
      const prompt = given === "<REDACTED>" ? undefined : readPrompt(given ?? "");
      const origin = fields.command_name ? "command" : (prompt?.origin ?? "unknown");
      return [
        {
          type: "prompt",
          prompt: { preview: prompt?.preview ?? "", origin, from: prompt?.from },
          content: prompt?.text,
        },
      ];
    }
    case "hook_execution_complete":
      return hookClaims(fields);
    case "plugin_loaded":
      return pluginClaims(fields);
    case "compaction":
      return fields.success === "false"
        ? []
        : [{ type: "mark", mark: compactionMark(fields.trigger, fields.pre_tokens, fields.post_tokens) }];
    case "permission_mode_changed":
      return [{ type: "mark", mark: { kind: "mode", text: `Permission mode: ${text(fields.to_mode) ?? "changed"}` } }];
    case "subagent_completed":
      return [threadClaim(text(fields.agent_type))];
    default:
      return [];
  }
}

export function readTelemetry(harness: Harness, record: TelemetryRecord, part: number, file?: string): Reading[] {
  const fields = record.attributes;
  const session = text(fields["session.id"]);
  if (!session || !isOurs(record)) return [];
  const name = record.name.replace(PREFIX, "");
  const claims: Claim[] = [
    ...sessionEventClaims(name, fields),
    ...requestEventClaims(harness, name, record, file),
    ...toolEventClaims(harness, name, record),
  ];
  if (claims.length === 0) return [];
  const signals = { entrypoint: text(fields["app.entrypoint"]), headless: fields.query_source === "sdk" || undefined };
  claims.push({ type: "session", version: record.version, signals });
  const origin = {
    harness: CLAUDE_CODE,
    session,
    channel: "otel",
    at: record.at,
    part,
    thread: text(fields.agent_id) ?? MAIN_THREAD,
    promptId: text(fields["prompt.id"]),
    entry: name === "user_prompt" ? text(fields["message.uuid"]) : undefined,
  } as const;
  const identity = [
    record.at,
    record.spanId,
    fields["event.sequence"],
    fields.request_id,
    fields.tool_use_id,
    file !== undefined,
  ];
  return readings(origin, `${name}:${digest(JSON.stringify(identity))}`, claims);
}
