import { type ExchangeMeta, header } from "../../model/evidence";
import type { Caller, Harness } from "../../model/interfaces/harness";
import { MAIN_THREAD } from "../../model/session";
import { contentText } from "../../protocols/wire/anthropic-messages";
import { type JsonObject, objects } from "../../util/json";
import { describeCall } from "./actions";
import { decideCall, decideStart } from "./deciding";
import { DSH, SERVICE } from "./names";
import { relate } from "./relate";
import { readResult } from "./results";
import { isLogRow, readRow, readTelemetry } from "./rows";
import { findPrompt, splitText } from "./sources";

function asksForTitle({ system, tools, messages }: JsonObject): boolean {
  const instructions = contentText(system ?? objects(messages).find(({ role }) => role === "system")?.content);
  return objects(tools).length === 0 && instructions.startsWith("Create a concise title");
}

/** A subagent has a session id of its own. Only its log says whose it is. */
function identifyCaller({ requestHeaders }: ExchangeMeta, body: JsonObject): Caller | undefined {
  const session = header(requestHeaders, "x-deepseek-harness-session-id");
  const version = header(requestHeaders, "user-agent")?.match(/^deepseek-harness\/(\S+)/)?.[1];
  if (!(session ?? version) || !Array.isArray(body.messages)) return undefined;
  const caller: Caller = { session, thread: MAIN_THREAD, kind: "main", claims: [{ type: "session", version }] };
  if (header(requestHeaders, "x-deepseek-harness-compact")) return { ...caller, kind: "compaction" };
  return asksForTitle(body) ? { ...caller, kind: "auxiliary", purpose: "title" } : caller;
}

export const dsh: Harness = {
  name: DSH,
  title: "DeepSeek Harness",
  wire: { identifyCaller },
  telemetry: { read: (record, part) => readTelemetry(dsh, record, part), owns: ({ service }) => service === SERVICE },
  logs: { recognises: isLogRow, readRow: (row, path, line) => readRow(dsh, row, path, line) },
  messages: { splitText, findPrompt },
  tools: { describeCall, readResult },
  deciding: { decideCall, decideStart },
  relate,
};
