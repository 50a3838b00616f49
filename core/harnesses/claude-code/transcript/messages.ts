// The rows that hold what the user and the model said.

import type { Claim, ClaimOf, Signals } from "../../../model/claims";
import { apiError, decided, interruption } from "../../../model/decisions";
import type { Harness } from "../../../model/interfaces/harness";
import type { TurnOrigin } from "../../../model/session";
import { blocksOf, contentText, imagesIn, textsOf } from "../../../protocols/wire/anthropic-messages";
import { promptDigest, responseClaims, responseFields, resultClaims } from "../../../protocols/wire/claims";
import { extended, firstOf, sum } from "../../../util/collections";
import { flag, isObject, type JsonObject, number, object, objects, text, time } from "../../../util/json";
import { preview, tagged } from "../../../util/text";
import { shellMarks } from "../common/marks";
import {
  findPrompt,
  INTERRUPTED,
  isHosted,
  midTurnClaims,
  readPrompt,
  stopFeedback,
  warmUpPurpose,
} from "../common/prompts";
import { forkOpening, messageMarks, roleIn } from "../common/relayed";
import { userInjections } from "./injections";
import { modSignals } from "./mods";
import { patchClaims } from "./patches";

export interface RowReading {
  claims: Claim[];
  entry: Omit<ClaimOf<"entry">, "type">;
}

export function notice(message: string): Claim[] {
  const shown = preview(message);
  return shown ? [{ type: "mark", mark: { kind: "notice", text: shown } }] : [];
}

function gateSignals(row: JsonObject): Signals {
  const reported = object(row.permissionDecision);
  return {
    // Only the transcript gives the whole decision, so only here does a missing field mean something.
    complete: isObject(row.permissionDecision) || undefined,
    decision: text(reported.decision),
    source: text(reported.source),
    reasonType: text(reported.reasonType),
    ruleSource: text(reported.ruleSource),
    reasonCode: text(reported.reasonCode),
    denialKind: text(row.toolDenialKind),
    refusedEarly: flag(row.toolDenialBeforeRun) || undefined,
    sandboxed: flag(row.sandboxed) || undefined,
    sandboxBlocked: text(
      objects(row.sandboxViolations)
        .map(({ kind, host, path }) => `${kind} access to ${host ?? path ?? "something"}`)
        .join(", "),
    ),
    version: text(row.version),
    agent: text(object(row.toolUseResult).agentId),
    run: text(object(row.toolUseResult).runId),
  };
}

const isScheduled = (row: JsonObject): boolean => row.turnOrigin === "scheduled";

function originOf(row: JsonObject, byText: TurnOrigin): TurnOrigin {
  const { kind } = object(row.origin);
  if (isScheduled(row)) return "timer";
  if (kind === "plugin") return "plugin";
  // A person may paste another agent's message.
  if (kind === "human" && (byText === "agent" || byText === "plugin")) return "human";
  if (byText !== "unknown") return byText;
  if (row.turnOrigin === "task_notification") return "task";
  return row.turnOrigin === "sdk" || (!row.turnOrigin && isHosted(row.entrypoint)) ? "host" : "human";
}

/** What a text typed by the user, or shown as if it were, says. */
export function typedClaims(row: JsonObject, content: unknown): Claim[] {
  const texts = textsOf(content);
  if (texts.some((text) => text.startsWith(INTERRUPTED))) {
    const rest = texts.filter((text) => !text.startsWith(INTERRUPTED));
    return [
      { type: "end", decision: interruption("reported") },
      ...(rest.length > 0 ? typedClaims(row, rest.join("\n")) : []),
    ];
  }
  if (texts[0]?.startsWith("<bash-std")) return shellMarks(texts.join("\n"));
  const output = texts[0]?.match(/^<(local-command-std(?:out|err))>/)?.[1];
  if (output) return notice(tagged(texts.join("\n"), output) ?? "");
  if ((flag(row.isMeta) && !isScheduled(row)) || texts[0]?.startsWith("Stop hook feedback:"))
    return stopFeedback(texts[0] ?? "", "reported");
  if (flag(row.isCompactSummary)) return [];
  // Text on either side of a pasted image is one prompt.
  const typed = texts.filter((text) => readPrompt(text)?.origin === "unknown");
  const prompt = findPrompt(
    texts.length === 0 ? [contentText(content)] : typed.length > 1 ? [...texts, typed.join("\n")] : texts,
  );
  if (!prompt) return [];
  if (flag(row.isSidechain))
    return row.parentUuid
      ? messageMarks(texts)
      : [
          {
            type: "thread",
            role: firstOf(texts, roleIn),
            promptDigest: promptDigest(prompt.text),
            description: prompt.preview,
            purpose: warmUpPurpose(prompt.text),
          },
        ];
  const signals = {
    mode: text(row.permissionMode),
    originReported: row.turnOrigin !== undefined,
    isFirst: object(row.turnPosition).turnIndex === 1 || undefined,
  };
  const origin = originOf(row, prompt.origin);
  const from = origin === "human" ? undefined : (prompt.from ?? text(object(row.origin).name));
  const [name, team] = [text(row.agentName), text(row.teamName)];
  // A lead's rows may name its team too, but it does not begin with a message.
  const isBrief = name && team && origin === "agent" && !row.parentUuid;
  return [
    ...(isBrief ? [{ type: "session", teammate: { name, team, brief: promptDigest(prompt.text) } } as const] : []),
    {
      type: "prompt",
      prompt: { preview: prompt.preview, origin, from },
      signals,
      content: prompt.text,
      images: imagesIn(content),
    },
  ];
}

/** A hook's feedback is logged bare, with the line that was sent before it in a field of its own. */
function asSent(row: JsonObject, content: JsonObject[]): JsonObject[] {
  const lead = text(row.hookTextLead);
  if (!lead) return content;
  return [{ type: "text", text: `<system-reminder>\n${lead}\n${contentText(content)}\n</system-reminder>` }];
}

const RETURNED: Claim = {
  type: "end",
  decision: decided("model", "end_turn", "reported", "It returned its result in a call."),
};

export function userRow(harness: Harness, row: JsonObject): RowReading {
  const content = blocksOf(object(row.message).content);
  const calls = content.flatMap((block) => (block.type === "tool_result" ? (text(block.tool_use_id) ?? []) : []));
  if (calls.length === 0) {
    const sent = asSent(row, content);
    return {
      claims: [...typedClaims(row, content), ...userInjections(row, textsOf(sent))],
      entry: { role: "user", content: sent },
    };
  }
  const result = object(row.toolUseResult);
  const durationMs = number(result.durationMs) ?? number(result.totalDurationMs);
  const gates = calls.map((call): Claim => {
    const mods = modSignals(row, content.find((block) => block.tool_use_id === call) ?? {});
    const signals = mods ? { ...gateSignals(row), ...mods } : gateSignals(row);
    return { type: "gate", call, signals, durationMs, rewritten: mods?.inputByMod === true || undefined };
  });
  const beside = flag(row.isMeta) ? [] : textsOf(content);
  return {
    claims: [
      ...resultClaims(content, harness),
      ...gates,
      ...patchClaims(result, calls, content),
      ...forkOpening(beside),
      ...messageMarks(beside),
      ...(flag(row.toolEndsTurn) && flag(row.isSidechain) ? [RETURNED] : []),
      ...midTurnClaims(beside, calls.length === 1 ? { call: calls[0] } : { midTurn: "sent" }),
      ...userInjections(row, beside),
    ],
    entry: { role: "user", calls, content },
  };
}

/** A row that the client wrote in the model's name: an API error, or a filler. */
function syntheticRow(row: JsonObject, message: JsonObject): RowReading {
  if (!flag(row.isApiErrorMessage))
    return { claims: [], entry: { role: "assistant", content: blocksOf(message.content) } };
  const error = preview(contentText(message.content));
  const end = apiError("reported", error);
  const request = text(row.requestId);
  if (!request) return { claims: [{ type: "end", decision: end }], entry: {} };
  const ids = { request, link: text(row.requestRef) };
  const status = number(row.apiErrorStatus);
  return {
    claims: [{ type: "request", ids, facet: "error", endedAt: time(row.timestamp), status, error, end }],
    entry: {},
  };
}

/** With `isWanted`, only those blocks are read, and the conversation is not. */
export function assistantRow(harness: Harness, row: JsonObject, isWanted?: (block: JsonObject) => boolean): RowReading {
  const message = object(row.message);
  if (message.model === "<synthetic>" || flag(row.isApiErrorMessage)) return syntheticRow(row, message);
  const id = text(message.id) ?? text(row.uuid);
  const ids = { request: text(row.requestId), message: id, link: text(row.requestRef) };
  const content = blocksOf(message.content);
  const maker = text(row.requestSessionId) ?? text(object(row.forkedFrom).sessionId);
  const calls = content.flatMap((block) => (block.type === "tool_use" ? (text(block.id) ?? []) : []));
  const characters = sum(content, ({ text: said, input }) => (text(said) ?? JSON.stringify(input) ?? "").length);
  const request: Claim = {
    type: "request",
    ids,
    facet: "response",
    ...responseFields(message),
    written: { characters, hasCall: calls.length > 0 },
    endedAt: time(row.timestamp),
    answered: true,
    copied: (maker !== undefined && maker !== row.sessionId) || undefined,
  };
  const entry = { role: "assistant", message: [id, ids.request, ids.link].join() };
  if (isWanted)
    return {
      claims: [request, ...responseClaims(content.filter(isWanted), { ids, quality: 2, whole: false }, harness)],
      entry,
    };
  return {
    claims: [
      request,
      ...responseClaims(content, { ids, quality: 2, whole: false }, harness),
      ...calls.map((call): Claim => ({ type: "gate", call, signals: { cwd: text(row.cwd) } })),
    ],
    entry: extended(entry, { calls: calls.length > 0 ? calls : undefined, content }),
  };
}
