// The telemetry about tool calls.

import type { Claim } from "../../../model/claims";
import type { TelemetryRecord } from "../../../model/evidence";
import type { Harness } from "../../../model/interfaces/harness";
import { callClaim } from "../../../protocols/wire/claims";
import { flag, type JsonObject, number, object, parseJson, text } from "../../../util/json";

function callOf(harness: Harness, call: string, fields: JsonObject): Claim {
  const parameters = object(parseJson(text(fields.tool_parameters)));
  const [server, name] = [text(parameters.mcp_server_name), text(parameters.mcp_tool_name)];
  const tool = server && name ? `mcp__${server}__${name}` : (text(fields.tool_name) ?? "tool");
  const request = text(fields.request_id);
  const input = parseJson(text(fields.tool_input));
  const command = text(parameters.full_command) ?? text(fields.full_command);
  const path = text(fields.file_path);
  const sketch = { ...(command && { command }), ...(path && { file_path: path }) };
  const known = { call, tool, ids: request ? { request } : undefined };
  if (input !== undefined) return callClaim(harness, { ...known, quality: 1 }, input);
  return callClaim(harness, { ...known, quality: 0 }, command || path ? sketch : undefined);
}

export function toolEventClaims(
  harness: Harness,
  name: string,
  { attributes: fields, events, spanId, parentSpanId }: TelemetryRecord,
): Claim[] {
  const call = text(fields.tool_use_id);
  if (name === "tool.blocked_on_user" && parentSpanId)
    return [{ type: "gate", alias: parentSpanId, signals: {}, waitedMs: number(fields.duration_ms) }];
  if (!call) return [];
  switch (name) {
    case "tool_decision": {
      const signals = {
        decision: text(fields.decision),
        source: text(fields.source),
        mode: text(fields.permission_mode),
        verdict: text(fields.classifier_verdict),
      };
      return [callOf(harness, call, fields), { type: "gate", call, signals }];
    }
    case "tool_result":
      return [
        callOf(harness, call, fields),
        { type: "gate", call, signals: { started: true }, durationMs: number(fields.duration_ms) },
        { type: "result", call, isError: !flag(fields.success), asSent: false, content: text(fields.error) },
      ];
    case "tool": {
      const output = object(events.find((event) => event.name === "tool.output")?.attributes);
      const content = text(output.output) ?? text(output.content) ?? text(output.diff);
      const result: Claim[] = content === undefined ? [] : [{ type: "result", call, asSent: false, content }];
      return [callOf(harness, call, fields), { type: "gate", call, alias: spanId, signals: {} }, ...result];
    }
    default:
      return [];
  }
}
