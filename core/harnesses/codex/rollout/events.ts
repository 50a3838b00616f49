// The rows of a rollout that tell what Codex did. Newer versions write `item_completed` where older ones had an event each.

import type { Claim } from "../../../model/claims";
import { apiError, type Decision, decided, interruption } from "../../../model/decisions";
import type { Harness } from "../../../model/interfaces/harness";
import { contentText, imageBlock, imagesIn } from "../../../protocols/wire/anthropic-messages";
import { callClaim } from "../../../protocols/wire/claims";
import { errorText } from "../../../protocols/wire/events";
import { plural } from "../../../util/format";
import { type JsonObject, list, number, object, objects, parseJson, text } from "../../../util/json";
import { preview } from "../../../util/text";
import { commandText } from "../common/actions";
import { PATCH_TOOL, REVIEW, SHELL_TOOL } from "../common/names";
import { commandOutput, readResult, resultClaim } from "../common/results";
import { usageOf } from "../common/usage";

/** A count of tokens with no id, which may repeat the one before. Its `link` is the thread's running total. */
export const COUNT = "count";
export const RECORD = "record";

function promptClaims(content: string, addresses: unknown[]): Claim[] {
  const images = imagesIn(addresses.map(imageBlock));
  return [{ type: "prompt", prompt: { preview: preview(content), origin: "unknown" }, content, images }];
}

function ranClaims(
  harness: Harness,
  tool: string,
  input: unknown,
  item: JsonObject,
  result: (call: string) => Claim[],
): Claim[] {
  const call = text(item.call_id ?? item.id);
  if (!call || item.source === "user_shell" || item.source === "unified_exec_interaction") return [];
  const declined = item.status === "declined" || undefined;
  return [
    callClaim(harness, { call, tool, quality: 1 }, input),
    { type: "gate", call, signals: { declined } },
    ...result(call),
  ];
}

/** The patch behind a rollout's record of changed files. */
function patchOf(changes: JsonObject): string {
  const files = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff } = object(change);
    if (type === "delete") return `*** Delete File: ${path}`;
    if (type !== "add") return `*** Update File: ${path}\n${text(unified_diff)?.replace(/\n$/, "") ?? ""}`;
    return `*** Add File: ${path}\n+${(text(content) ?? "").replace(/\n$/, "").replaceAll("\n", "\n+")}`;
  });
  return ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
}

function toolClaims(harness: Harness, kind: unknown, item: JsonObject): Claim[] {
  if (kind === "CommandExecution" || kind === "exec_command_end") {
    const code = item.status === "declined" ? undefined : number(item.exit_code);
    const output = commandOutput(text(item.aggregated_output) ?? "", code);
    return ranClaims(harness, SHELL_TOOL, { cmd: commandText(item.command) }, item, (call) =>
      code === undefined ? [] : [resultClaim(call, output, false)],
    );
  }
  if (kind === "FileChange" || kind === "patch_apply_end") {
    const hasFailed = item.success === false || item.status === "failed" || item.status === "declined";
    return ranClaims(harness, PATCH_TOOL, patchOf(object(item.changes)), item, (call) =>
      readResult(call, text(item.stderr) ?? text(item.stdout) ?? "", hasFailed, false),
    );
  }
  if (kind === "mcp_tool_call_end") {
    const { Ok: result, Err: message } = object(item.result);
    const status = message === undefined ? "completed" : "failed";
    const completed = { ...object(item.invocation), id: item.call_id, result, error: { message }, status };
    return toolClaims(harness, "McpToolCall", completed);
  }
  if (kind !== "McpToolCall") return [];
  const { content, isError } = object(item.result);
  const said = text(object(item.error).message) ?? contentText(content);
  return ranClaims(harness, `mcp__${item.server}__${item.tool}`, item.arguments, item, (call) =>
    readResult(call, said, item.status === "failed" || isError === true, false),
  );
}

function activityClaims({ kind, id, event_id, agent_thread_id }: JsonObject): Claim[] {
  const signals = { agent: text(agent_thread_id) };
  return kind === "started" ? [{ type: "gate", call: text(id ?? event_id), signals }] : [];
}

function completedClaims(harness: Harness, item: JsonObject): Claim[] {
  if (item.type === "UserMessage")
    return promptClaims(
      objects(item.content)
        .flatMap((part) => text(part.text) ?? [])
        .join(""),
      objects(item.content).map((part) => part.image_url),
    );
  return item.type === "SubAgentActivity" ? activityClaims(item) : toolClaims(harness, item.type, item);
}

function endClaims(decision: Decision | undefined): Claim[] {
  return [{ type: "session", ended: true }, ...(decision ? [{ type: "end", decision } as const] : [])];
}

function failure(message: string): Decision {
  const detail = preview(errorText(object(parseJson(message))) ?? message);
  return apiError("reported", detail);
}

function whoAborted({ reason, error }: JsonObject): Decision | undefined {
  const message = text(object(error).message);
  if (reason === "budget_limited") return decided("rule", "max_budget", "reported", "The token budget was used up.");
  if (message) return failure(message);
  return reason === "interrupted" ? interruption("reported") : undefined;
}

export function eventClaims(harness: Harness, event: JsonObject): Claim[] {
  switch (event.type) {
    case "task_started":
      return [{ type: "session", signals: { turn: text(event.turn_id) } }];
    case "user_message":
      return promptClaims(text(event.message) ?? "", list(event.images));
    case "item_completed":
      return completedClaims(harness, object(event.item));
    case "collab_agent_spawn_end":
      return [{ type: "gate", call: text(event.call_id), signals: { agent: text(event.new_thread_id) } }];
    case "sub_agent_activity":
      return activityClaims(event);
    case "thread_rolled_back": {
      const turns = number(event.num_turns) ?? 0;
      const mark = { kind: "notice", text: `${plural(turns, "turn")} left the conversation by a rollback.` } as const;
      return [
        { type: "session", signals: { rolledBack: String(turns) } },
        { type: "mark", mark },
      ];
    }
    case "token_count": {
      const { total_token_usage, last_token_usage } = object(event.info);
      const [total, usage] = [usageOf(total_token_usage), usageOf(last_token_usage)];
      return usage ? [{ type: "request", facet: COUNT, ids: { link: JSON.stringify(total) }, usage }] : [];
    }
    case "raw_response_completed": {
      const [message, model] = [text(event.response_id), text(object(event.guardian).model)];
      const about = { kind: "auxiliary", purpose: REVIEW, model, usage: usageOf(event.token_usage) } as const;
      return event.guardian && message
        ? [{ type: "request", facet: REVIEW, ids: { message }, answered: true, ...about }]
        : [];
    }
    case "task_complete": {
      const error = text(object(event.error).message);
      return endClaims(error === undefined ? undefined : failure(error));
    }
    case "turn_aborted":
      return endClaims(whoAborted(event));
    case "thread_name_updated":
      return text(event.thread_name)
        ? [{ type: "session", title: { text: preview(String(event.thread_name)), rank: 1 } }]
        : [];
    default:
      return toolClaims(harness, event.type, event);
  }
}
