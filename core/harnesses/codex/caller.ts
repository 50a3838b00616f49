// Whose request this is, by its headers and metadata.

import { compactionStart } from "../../model/decisions";
import { type ExchangeMeta, header } from "../../model/evidence";
import type { Caller } from "../../model/interfaces/harness";
import { MAIN_THREAD } from "../../model/session";
import { newMessages, textsOf } from "../../protocols/wire/anthropic-messages";
import { openAiResponses } from "../../protocols/wire/openai-responses";
import { type JsonObject, object, objects, parseJson, text } from "../../util/json";
import { tagged } from "../../util/text";
import { isHeadless } from "./common/deciding";
import { aftermathOf } from "./common/sources";
import { threadClaims } from "./common/threads";

function projectOf(body: JsonObject): string | undefined {
  const texts = objects(body.messages).flatMap(({ role, content }) => (role === "user" ? textsOf(content) : []));
  return tagged(texts.find((text) => text.startsWith("<environment_context>")) ?? "", "cwd");
}

export function identifyCaller(
  { path, requestHeaders }: ExchangeMeta,
  body: JsonObject,
  sent: JsonObject,
): Caller | undefined {
  const given = (name: string): string | undefined => header(requestHeaders, name);
  const metadata = text(object(sent.client_metadata)["x-codex-turn-metadata"]);
  const about = object(parseJson(metadata));
  const session = text(about.session_id);
  const thread = text(about.thread_id) ?? given("thread-id") ?? session ?? text(sent.prompt_cache_key);
  const isCodex = metadata !== undefined || /^codex/i.test(given("originator") ?? "");
  // A refused WebSocket and a warm-up have no messages.
  if (!isCodex || !thread || !openAiResponses.isOwn(path) || objects(body.messages).length === 0) return undefined;

  const subagent = text(about.subagent_kind) ?? given("x-openai-subagent");
  const purpose = text(about.request_kind) ?? "turn";
  const isCompaction = purpose === "compaction" || subagent === "compact" || path.includes("/responses/compact");
  const kind = isCompaction ? "compaction" : purpose === "turn" ? "main" : "auxiliary";
  const start = compactionStart(object(about.compaction).trigger);
  const parent = about.parent_thread_id ?? given("x-codex-parent-thread-id");
  const fresh = kind === "main" ? newMessages(body).flatMap(({ content }) => textsOf(content)) : [];
  return {
    session: thread,
    thread: MAIN_THREAD,
    promptId: text(about.turn_id),
    kind,
    purpose: kind === "auxiliary" ? purpose.replaceAll("_", " ") : undefined,
    start,
    claims: [
      {
        type: "session",
        project: projectOf(body),
        version: given("user-agent")?.match(/^[^/]+\/(\S+)/)?.[1],
        signals: { isHeadless: isHeadless(given("originator")), sandbox: text(about.sandbox_mode) },
      },
      ...threadClaims({ thread, session, parent, kind: subagent, path: about.agent_name }),
      ...fresh.flatMap(aftermathOf),
    ],
  };
}
