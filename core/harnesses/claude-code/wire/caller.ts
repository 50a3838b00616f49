// Which session a request on the wire belongs to, and what it is for.

import type { Claim } from "../../../model/claims";
import { compactionStart } from "../../../model/decisions";
import { type ExchangeMeta, header } from "../../../model/evidence";
import type { Caller } from "../../../model/interfaces/harness";
import type { RoundKind } from "../../../model/rounds";
import { MAIN_THREAD, type Thread } from "../../../model/session";
import { isMessagesPath, newMessages, textsOf } from "../../../protocols/wire/anthropic-messages";
import { promptDigest } from "../../../protocols/wire/claims";
import { firstOf } from "../../../util/collections";
import { type JsonObject, list, object, objects, parseJson, text } from "../../../util/json";
import { goalAsked } from "../agents/goals";
import { threadClaim } from "../common/names";
import { aftermathIn, findPrompt, warmUpPurpose } from "../common/prompts";
import { forkOpening, messageMarks, roleIn } from "../common/relayed";
import { systemPromptClaims } from "../common/system-prompt";
import { typedInBody } from "./typed";

const KINDS: readonly RoundKind[] = ["main", "subagent", "compaction", "auxiliary"];

const SYSTEM_MARKERS: [RegExp, string][] = [
  [/^You are evaluating a .*hook/, "prompt hook"],
  [/^You are a security monitor/, "permission classifier"],
];
const MESSAGE_MARKERS: [RegExp, string][] = [
  [/^\[SUGGESTION MODE:/, "prompt suggestion"],
  [/^(<system-reminder>\s*)?This is a side question/, "side question"],
];
const COMPACTION_MARKER = /^(CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary)/;

/** `metadata.user_id` is JSON in current versions, and `…_session_<id>` in older ones. */
function sessionInBody(body: JsonObject): string | undefined {
  const user = text(object(body.metadata).user_id);
  return text(object(parseJson(user)).session_id) ?? user?.match(/_session_([\w-]+)$/)?.[1];
}

function marked(markers: [RegExp, string][], texts: string[]): string | undefined {
  return markers.find(([marker]) => texts.some((text) => marker.test(text)))?.[1];
}

/** For a client that sends no hint headers, and for the purposes that they leave out. */
function guessKind(path: string, body: JsonObject, isSubagent: boolean): { kind: RoundKind; purpose?: string } {
  if (!isMessagesPath(path)) return { kind: "auxiliary", purpose: "token count" };
  const fresh = freshTexts(body);
  if (fresh.some((text) => COMPACTION_MARKER.test(text))) return { kind: "compaction" };
  const purpose =
    marked(SYSTEM_MARKERS, textsOf(body.system)) ??
    marked(MESSAGE_MARKERS, fresh) ??
    warmUpPurpose(textsOf(objects(body.messages)[0]?.content).at(-1));
  if (purpose) return { kind: "auxiliary", purpose };
  const bare = list(body.tools).length === 0 && list(body.messages).length === 1;
  // The agent loop marks its conversation for caching, even when it has no tools.
  const cached = objects(objects(body.messages)[0]?.content).some((block) => block.cache_control);
  if (bare && !cached) return { kind: "auxiliary" };
  return { kind: isSubagent ? "subagent" : "main" };
}

/** The folder that the environment reminder names. */
export function projectInBody(body: JsonObject): string | undefined {
  const messages = objects(body.messages);
  const opening = messages.findIndex(({ role }) => role === "assistant");
  const own = messages.filter(({ role }, index) => role === "system" || opening < 0 || index < opening);
  const harnessTexts = [body.system, ...own.map((message) => message.content)];
  return harnessTexts
    .flatMap(textsOf)
    .join("\n")
    .match(/^(?: - Primary w|W)orking directory: (.+)$/m)?.[1];
}

const freshTexts = (body: JsonObject): string[] => newMessages(body).flatMap((message) => textsOf(message.content));

/** Says which prompt an agent was started with, by which its parent call can be found. */
function openingOf(body: JsonObject): { role: Thread["role"]; promptDigest?: string; description?: string } {
  const texts = textsOf(objects(body.messages)[0]?.content);
  const prompt = findPrompt(texts);
  const role = firstOf(texts, roleIn);
  return { role, promptDigest: prompt && promptDigest(prompt.text), description: role && prompt?.preview };
}

/** What a subagent's request says of it, and the messages that it has just got. */
export function subagentClaims(body: JsonObject): Claim[] {
  const fresh = freshTexts(body);
  const fork = forkOpening(fresh);
  const isFirst = !objects(body.messages).some(({ role }) => role === "assistant");
  return [
    ...fork,
    ...(fork.length > 0 ? [] : [{ type: "thread", ...openingOf(body) } as const]),
    ...(isFirst ? [] : messageMarks(fresh)),
  ];
}

/** A session that opens with another agent's message is that agent's teammate. */
export function teammateClaims(body: JsonObject): Claim[] {
  const { role, promptDigest: brief } = openingOf(body);
  return role === "teammate" ? [{ type: "session", teammate: { brief } }] : [];
}

export const goalOfBody = (body: JsonObject): string | undefined => goalAsked(freshTexts(body));

export function aftermathOfBody(body: JsonObject): Claim[] {
  return aftermathIn(freshTexts(body));
}

export function identifyCaller(exchange: ExchangeMeta, body: JsonObject): Caller | undefined {
  const sent = (name: string): string | undefined => text(header(exchange.requestHeaders, name));
  const session = sent("x-claude-code-session-id") ?? sessionInBody(body);
  if (!session || !/\/messages(\/count_tokens)?(\?|$)/.test(exchange.path)) return undefined;

  const agent = sent("x-claude-code-agent-id");
  const guess = guessKind(exchange.path, body, agent !== undefined);
  const type = sent("x-claude-code-agent-type");
  const given = KINDS.find((name) => name === sent("x-claude-code-request-class")) ?? guess.kind;
  // A teammate in a pane is the main thread of its own session.
  const kind = given === "subagent" && type === "teammate" && !agent ? "main" : given;
  const [, version, entrypoint] = sent("user-agent")?.match(/^claude-cli\/(\S+) \(\w+, ([\w-]+)/) ?? [];
  const project = kind === "main" ? projectInBody(body) : undefined;
  const claims: Claim[] = [{ type: "session", project, version, signals: { entrypoint } }];
  if (kind === "main" || kind === "subagent") claims.push(...aftermathOfBody(body));
  if (kind === "main") claims.push(...systemPromptClaims(body.system), ...typedInBody(body), ...teammateClaims(body));
  if (kind === "subagent") claims.push(threadClaim(type, agent), ...subagentClaims(body));
  return {
    session,
    promptId: sent("x-claude-code-prompt-id"),
    thread: agent ?? MAIN_THREAD,
    kind,
    purpose: kind === "auxiliary" ? guess.purpose : undefined,
    goal: kind === "auxiliary" ? goalOfBody(body) : undefined,
    start: compactionStart(sent("x-claude-code-compaction")),
    claims,
  };
}
