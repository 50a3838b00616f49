// What the events that a hook passes on to Reins say.

import { valueText } from "../../model/actions";
import type { Claim } from "../../model/claims";
import { compactionStart } from "../../model/decisions";
import { type Reading, readings } from "../../model/facts";
import type { Harness } from "../../model/interfaces/harness";
import { answerClaim, callClaim } from "../../protocols/wire/claims";
import { digest } from "../../util/digest";
import { type JsonObject, object, text } from "../../util/json";
import { preview } from "../../util/text";
import { CODEX, PATCH_TOOL, SHELL_TOOL } from "./common/names";
import { readResult } from "./common/results";
import { threadClaims } from "./common/threads";

/** Hooks get the shell under another name, and a patch as a command. */
function callOf({ tool_name, tool_input }: JsonObject): { tool: string; input: unknown } {
  const { command } = object(tool_input);
  if (tool_name === "Bash") return { tool: SHELL_TOOL, input: { cmd: command } };
  return { tool: text(tool_name) ?? "tool", input: tool_name === PATCH_TOOL ? command : tool_input };
}

function eventClaims(harness: Harness, event: string, payload: JsonObject): Claim[] {
  const call = text(payload.tool_use_id);
  const { tool, input } = callOf(payload);
  const alias = digest(JSON.stringify([tool, input]));
  switch (event) {
    case "UserPromptSubmit": {
      const content = text(payload.prompt) ?? "";
      return [{ type: "prompt", prompt: { preview: preview(content), origin: "unknown" }, content }];
    }
    case "PreToolUse":
    case "PostToolUse":
      if (!call) return [];
      return [
        callClaim(harness, { call, tool, quality: 1 }, input),
        { type: "gate", call, alias, signals: {} },
        ...(event === "PostToolUse" ? readResult(call, valueText(payload.tool_response), false, false) : []),
      ];
    case "PermissionRequest":
      return [{ type: "gate", alias, signals: {}, waits: true }];
    case "PostCompact":
      return [
        { type: "mark", mark: { kind: "compaction", text: "Compacted", start: compactionStart(payload.trigger) } },
      ];
    case "Stop":
    case "SubagentStop":
      return [answerClaim(text(payload.last_assistant_message))];
    default:
      return [];
  }
}

export function readHook(harness: Harness, payload: JsonObject, at: number): Reading[] {
  const session = text(payload.session_id);
  const event = text(payload.hook_event_name);
  if (!session || !event) return [];
  const thread = text(payload.agent_id) ?? session;
  const origin = { harness: CODEX, session: thread, channel: "hooks", at, promptId: text(payload.turn_id) } as const;
  // A resumed session ends again in the same words, and a long turn is compacted again.
  const occasion = event === "SessionEnd" || event === "PostCompact" ? at : "";
  return readings(origin, `${event}:${digest(JSON.stringify(payload))}${occasion}`, [
    { type: "session", project: text(payload.cwd), ended: event === "SessionEnd" || undefined },
    ...threadClaims({ thread, session, role: payload.agent_type }),
    ...eventClaims(harness, event, payload),
  ]);
}
