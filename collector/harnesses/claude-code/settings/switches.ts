// The variables and hooks that point Claude Code at Reins.

import { quote } from "shell-quote";
import { HOOK_PATH } from "../../../../core/harnesses/claude-code/common/names";
import type { JsonObject } from "../../../../core/util/json";
import { bypassVariables, hasNetworkProxy, hostToExempt } from "../../../clients/network-proxy";
import { isOwnReceiver, OWN_BODY_FOLDER, RECORDED_SIGNALS } from "../../../clients/telemetry";
import { builtFile } from "../../../system/built-file";
import type { Plan } from "./plan";

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";

export type Variables = Record<string, string>;

export interface Addresses {
  receiver: string;
  /** Where the client is to write raw bodies. Left out where the proxy sees them. */
  bodyFolder?: string;
  /** Whether the receiver passes exports on to the user's own endpoint. */
  relaysExports: boolean;
  /** What is to be added to NO_PROXY, where that does not follow from the client's variables. */
  exempt?: string;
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

/** Goes with an `ANTHROPIC_BASE_URL` that leads to the proxy. It has the client say what each request is for. */
export const REQUEST_HINTS: Variables = { CLAUDE_CODE_GATEWAY_HINT_HEADERS: "1" };

/**
 * No switch for content is set. A settings file that Reins does not know could send the exports elsewhere, and the
 * switch would still hold. Raw bodies are files, and an export has only their names.
 */
function telemetryVariables({ exports, env }: Plan, { receiver, bodyFolder, relaysExports }: Addresses): Variables {
  const variables: Variables = {};
  // A name for one signal would beat a general one in the settings.
  const isGeneral =
    Object.entries(env).every(
      ([name, value]) =>
        !/^OTEL_EXPORTER_OTLP_(\w+_)?ENDPOINT$/.test(name) || (name === ENDPOINT && isOwnReceiver(env, value)),
    ) && Object.values(exports).every(({ to }) => to === "none");
  for (const signal of RECORDED_SIGNALS) {
    const name = signal.toUpperCase();
    const { to } = exports[signal];
    if (to === "other" || (to === "http" && !relaysExports)) continue;
    if (isGeneral) variables[ENDPOINT] = receiver;
    else variables[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] = `${receiver}/v1/${signal}`;
    if (to === "http") continue;
    variables.REINS_RECEIVER = receiver;
    variables.CLAUDE_CODE_ENABLE_TELEMETRY = "1";
    variables[`OTEL_${name}_EXPORTER`] = "otlp";
    variables[`OTEL_EXPORTER_OTLP_${isGeneral ? "" : `${name}_`}PROTOCOL`] = "http/json";
    variables[`OTEL_${name}_EXPORT_INTERVAL`] = "1000";
    if (signal === "traces") variables.CLAUDE_CODE_ENHANCED_TELEMETRY_BETA = "1";
  }
  // Switching telemetry on must not wake an exporter that was set for some other program.
  if (exports.metrics.to === "none" && variables.CLAUDE_CODE_ENABLE_TELEMETRY) variables.OTEL_METRICS_EXPORTER = "none";
  const isSoleReader = RECORDED_SIGNALS.every((signal) => exports[signal].to === "none");
  const bodies = env.OTEL_LOG_RAW_API_BODIES;
  if (isSoleReader && (bodies ? OWN_BODY_FOLDER.test(bodies) : bodyFolder))
    variables.OTEL_LOG_RAW_API_BODIES = bodyFolder ? `file:${bodyFolder}` : "0";
  return variables;
}

export function variablesFor(plan: Plan, addresses: Addresses): Variables {
  const exempt = addresses.exempt ?? hostToExempt(plan.clientEnv, addresses.receiver);
  return {
    ...telemetryVariables(plan, addresses),
    ...(hasNetworkProxy(plan.clientEnv) && bypassVariables(plan.env, exempt)),
  };
}

/**
 * An HTTP hook costs almost nothing, but the client complains at every event if nobody listens. It is therefore used
 * only where the receiver lives as long as the client. The command hook is silent whatever happens.
 */
export function hooksFor(
  receiver: string,
  transport: "http" | "command",
  platform = process.platform,
): Record<string, JsonObject[]> {
  const url = receiver + HOOK_PATH;
  const script = builtFile("hook.js");
  // On Windows the client's shell may be PowerShell, and with `args` it uses none. Older clients do not know that field.
  const launch =
    platform === "win32"
      ? { command: process.execPath, args: [script, url] }
      : { command: `${quote([process.execPath, script])} ${url}` };
  const command = { type: "command", ...launch, async: true };
  // The client skips HTTP hooks at SessionStart.
  const hookAt = (event: string): JsonObject =>
    transport === "http" && event !== "SessionStart" ? { type: "http", url, timeout: 5 } : command;
  return Object.fromEntries(OBSERVED_EVENTS.map((event) => [event, [{ hooks: [hookAt(event)] }]]));
}
