// The variables and hooks that point Claude Code at Reins.

import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import { HOOK_PATH } from "../../core/claude-code/names";
import type { JsonObject } from "../../core/json";
import { bypassVariables } from "../http/bypass";
import { ANTHROPIC_API, type Plan, RECORDED_SIGNALS } from "./plan";

export type Variables = Record<string, string>;

export interface Addresses {
  /** Left out where the proxy is not used. */
  proxy?: string;
  receiver: string;
  /** Where the client writes raw bodies when there is no proxy to see them. */
  bodyFolder: string;
  /** Whether the receiver passes exports on to the user's own endpoint. */
  relaysExports: boolean;
}

/**
 * Left out on purpose: PreCompact and PostCompact, whose command is shown to the model after /compact; the worktree
 * events, where a hook replaces the client's own behaviour; and MessageDisplay, which would slow the screen.
 */
const OBSERVED_EVENTS = [
  "SessionStart",
  "InstructionsLoaded",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PermissionDenied",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "StopFailure",
  "SessionEnd",
];

const CONTENT_SWITCHES = [
  "OTEL_LOG_USER_PROMPTS",
  "OTEL_LOG_ASSISTANT_RESPONSES",
  "OTEL_LOG_TOOL_DETAILS",
  "OTEL_LOG_TOOL_CONTENT",
];

function proxyVariables({ env, upstream }: Plan, proxy: string): Variables {
  const variables = {
    ANTHROPIC_BASE_URL: proxy,
    REINS_PROXY: proxy,
    REINS_UPSTREAM: upstream,
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: "1",
  };
  if (upstream.replace(/\/+$/, "") !== ANTHROPIC_API) return variables;
  // Behind any other address the client gives up some caching, and older versions also tool search.
  return {
    ...variables,
    _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: "1",
    ENABLE_TOOL_SEARCH: env.ENABLE_TOOL_SEARCH ?? "true",
  };
}

function telemetryVariables(
  { exports, env }: Plan,
  { proxy, receiver, bodyFolder, relaysExports }: Addresses,
): Variables {
  const variables: Variables = {};
  for (const signal of RECORDED_SIGNALS) {
    const name = signal.toUpperCase();
    const { to } = exports[signal];
    if (to === "other" || (to === "http" && !relaysExports)) continue;
    variables[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] = `${receiver}/v1/${signal}`;
    if (to === "http") continue;
    variables.REINS_RECEIVER = receiver;
    variables.CLAUDE_CODE_ENABLE_TELEMETRY = "1";
    variables[`OTEL_${name}_EXPORTER`] = "otlp";
    variables[`OTEL_EXPORTER_OTLP_${name}_PROTOCOL`] = "http/json";
    variables[`OTEL_${name}_EXPORT_INTERVAL`] = "1000";
    if (signal === "traces") variables.CLAUDE_CODE_ENHANCED_TELEMETRY_BETA = "1";
  }
  // Switching telemetry on must not wake an exporter that was set for some other program.
  if (exports.metrics.to === "none" && variables.CLAUDE_CODE_ENABLE_TELEMETRY) variables.OTEL_METRICS_EXPORTER = "none";
  // Content is asked for only where Reins is the sole reader, so that the user's backend gets no more than before.
  if (RECORDED_SIGNALS.some((signal) => exports[signal].to !== "none")) return variables;
  for (const name of CONTENT_SWITCHES) variables[name] = "1";
  if (!proxy && !env.OTEL_LOG_RAW_API_BODIES) variables.OTEL_LOG_RAW_API_BODIES = `file:${bodyFolder}`;
  return variables;
}

export function variablesFor(plan: Plan, addresses: Addresses): Variables {
  return {
    ...(addresses.proxy && proxyVariables(plan, addresses.proxy)),
    ...telemetryVariables(plan, addresses),
    ...bypassVariables(plan.env),
  };
}

/**
 * An HTTP hook costs almost nothing, but the client complains at every event if nobody listens. It is therefore used
 * only where the receiver lives as long as the client. The command hook is silent whatever happens.
 */
export function hooksFor(receiver: string, transport: "http" | "command"): Record<string, JsonObject[]> {
  const url = receiver + HOOK_PATH;
  const script = fileURLToPath(new URL("hook.js", import.meta.url));
  const command = { type: "command", command: `${quote([process.execPath, script])} ${url}`, async: true };
  // The client skips HTTP hooks at SessionStart.
  const hookAt = (event: string): JsonObject =>
    transport === "http" && event !== "SessionStart" ? { type: "http", url, timeout: 5 } : command;
  return Object.fromEntries(OBSERVED_EVENTS.map((event) => [event, [{ hooks: [hookAt(event)] }]]));
}
