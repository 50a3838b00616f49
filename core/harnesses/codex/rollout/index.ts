// One row of a rollout, the log that Codex keeps of each thread. rounds.ts makes rounds of them.

import type { Claim } from "../../../model/claims";
import { type Reading, readings } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import { remoteName } from "../../../model/projects";
import { textsOf } from "../../../protocols/wire/anthropic-messages";
import { injectionClaim, responseClaims, resultClaims } from "../../../protocols/wire/claims";
import { itemMessage } from "../../../protocols/wire/openai-items";
import { openAiResponses } from "../../../protocols/wire/openai-responses";
import { requestSizes } from "../../../protocols/wire/pieces";
import { requestOf } from "../../../protocols/wire/protocols";
import { tie } from "../../../protocols/wire/ties";
import { digest } from "../../../util/digest";
import { isObject, type JsonObject, list, number, object, objects, text, time } from "../../../util/json";
import { baseName, preview, tagged } from "../../../util/text";
import { isHeadless } from "../common/deciding";
import { CODEX } from "../common/names";
import { aftermathOf, BASE_LABEL, HOOK_LABEL } from "../common/sources";
import { threadClaims } from "../common/threads";
import { usageOf } from "../common/usage";
import { eventClaims, RECORD } from "./events";
import { unknownInRollout } from "./kinds";

function entryClaim(harness: Harness, items: unknown[], role: string, resets?: true): Claim {
  const protocol = openAiResponses.name;
  const sizes = requestSizes(requestOf(protocol, items).body, harness);
  return { type: "entry", role, resets, protocol, messages: items.length, sizes, content: items };
}

/** A person's `!` command, as the model is told of it. */
function shellClaims(said: string): Claim[] {
  const command = said.startsWith("<user_shell_command>") ? tagged(said, "command")?.trim() : undefined;
  if (!command) return [];
  const content = `! ${command}`;
  const output = said
    .slice(said.indexOf("</command>"))
    .match(/<result>(.*)<\/result>/s)?.[1]
    ?.trim();
  return [
    { type: "prompt", prompt: { preview: preview(content), origin: "command" }, content },
    ...(output ? [{ type: "mark", mark: { kind: "stdout", text: output } } as const] : []),
  ];
}

function itemClaims(harness: Harness, item: JsonObject): Claim[] {
  const { role, content } = itemMessage(item);
  const entry = entryClaim(harness, [item], role);
  // Which response it is a part of, only the rows around it tell.
  if (role === "assistant") return [entry, ...responseClaims(content, { ids: {}, quality: 2, whole: false }, harness)];
  // Another provider's requests have no labels, and a hook's context has no marker.
  const hooked = content.flatMap((block) => (block.label === HOOK_LABEL ? (text(block.text) ?? []) : []));
  return [
    entry,
    ...resultClaims(content, harness),
    ...textsOf(content).flatMap(aftermathOf),
    ...textsOf(content).flatMap(shellClaims),
    ...hooked.map((said) =>
      injectionClaim(said, [{ length: said.length, source: { kind: "hook" }, label: "hook context" }]),
    ),
  ];
}

/** The role of the entry that holds the base prompt of a rollout's heading. */
export const BASE_ROLE = "base";

function messageItem(role: string, said: string, label: string): JsonObject {
  const content = [{ type: "input_text", text: said }];
  return {
    type: "message",
    role,
    content,
    internal_chat_message_metadata_passthrough: { content_item_kinds: [label] },
  };
}

function headingClaims(harness: Harness, meta: JsonObject, thread: string): Claim[] {
  const subagent = object(meta.source).subagent;
  const spawn = object(object(subagent).thread_spawn);
  const base = text(object(meta.base_instructions).text);
  const git = object(meta.git);
  const checkedOut = {
    branch: text(git.branch),
    head: text(git.commit_hash),
    remote: remoteName(text(git.repository_url)),
  };
  const signals = {
    thread,
    isHeadless: isHeadless(meta.originator),
    isFork: text(meta.forked_from_id) !== undefined,
    continuesAnother: isObject(meta.history_base),
  };
  return [
    { type: "session", project: text(meta.cwd), version: text(meta.cli_version), signals, ...checkedOut },
    ...threadClaims({
      thread,
      session: meta.session_id,
      parent: meta.parent_thread_id ?? spawn.parent_thread_id,
      kind: text(subagent) ?? text(object(subagent).other),
      path: meta.agent_path,
      role: meta.agent_role ?? spawn.agent_role,
    }),
    ...(base ? [entryClaim(harness, [messageItem("developer", base, BASE_LABEL)], BASE_ROLE)] : []),
  ];
}

/** A permission profile, by the name of the policy that it has replaced. */
function sandboxOf({ type, file_system }: JsonObject): string | undefined {
  if (type === "disabled") return "danger-full-access";
  if (type === "external") return "external-sandbox";
  const { type: limit, entries } = object(file_system);
  if (limit !== "restricted") return text(limit);
  return objects(entries).some(({ access }) => access === "write") ? "workspace-write" : "read-only";
}

function rowClaims(harness: Harness, type: string, payload: JsonObject): Claim[] {
  switch (type) {
    case "response_item":
      // Older versions kept their snapshots for /undo among the items, and never sent them.
      return payload.type === "ghost_snapshot" ? [] : itemClaims(harness, payload);
    case "inter_agent_communication": {
      const { author, recipient, content, encrypted_content } = payload;
      return itemClaims(harness, { type: "agent_message", author, recipient, content, encrypted_content });
    }
    case "event_msg":
      return eventClaims(harness, payload);
    case "turn_context": {
      const signals = {
        turn: text(payload.turn_id),
        model: text(payload.model),
        approval: text(payload.approval_policy) ?? Object.keys(object(payload.approval_policy))[0],
        sandbox: text(object(payload.sandbox_policy).type) ?? sandboxOf(object(payload.permission_profile)),
      };
      return [{ type: "session", signals }];
    }
    case "token_usage_record": {
      const ids = { message: text(payload.response_id) };
      return [{ type: "request", facet: RECORD, ids, model: text(payload.model), usage: usageOf(payload.usage) }];
    }
    case "compacted": {
      const summary = text(payload.message);
      const kept = list(payload.replacement_history);
      const items = kept.length > 0 || !summary ? kept : [messageItem("user", summary, "compaction")];
      return [
        { type: "session", signals: { compactedBy: text(payload.compaction_response_id) ?? summary !== undefined } },
        entryClaim(harness, items, "user", true),
        { type: "mark", mark: { kind: "compaction", text: "Compacted" } },
      ];
    }
    default:
      return [];
  }
}

export function readTranscriptRow(
  harness: Harness,
  row: JsonObject,
  path: string,
  line: number,
): Reading[] | undefined {
  const { type, payload } = row;
  const at = time(row.timestamp);
  if (typeof type !== "string" || !isObject(payload) || at === undefined) return undefined;
  // Only the first row names the thread. A file that was renamed, or begun by a revert, is tied to it from there.
  const named = baseName(path).match(/^rollout-.*?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\./)?.[1];
  const session = named ?? `rollout-${digest(path)}`;
  const entry = `${line}:${digest(JSON.stringify(row))}`;
  const origin = { harness: CODEX, session, channel: "transcript", at, entry, part: line } as const;
  if (type !== "session_meta") {
    const began = number(payload.started_at_ms) ?? at;
    const found = readings(origin, entry, rowClaims(harness, type, payload).concat(unknownInRollout(type, payload)));
    return found.map((reading) => (reading.type === "call" ? { ...reading, at: began } : reading));
  }
  const thread = text(payload.id);
  // A fork has the heading of its parent after its own.
  if (!thread || (named && thread !== named && line > 1)) return [];
  const home = thread === session ? [] : [tie(session, thread, line === 1 ? "named" : "run")];
  return readings(origin, `${session}:${entry}`, [...home, ...headingClaims(harness, payload, thread)]);
}
