// Reads the spans that a Reins exported. What it had concluded is taken as it is: the evidence stayed behind.

import type { Claim, OutputBlock } from "../../model/claims";
import { UNKNOWN_DECISION } from "../../model/decisions";
import type { TelemetryRecord } from "../../model/evidence";
import { type Fact, factsOf, type Reading, readings } from "../../model/facts";
import { MAIN_THREAD, TURN_ORIGINS } from "../../model/session";
import { SOURCE_KINDS } from "../../model/sources";
import { totalUsage } from "../../model/usage";
import { digest } from "../../util/digest";
import { flag, type JsonObject, number, objects, parseJson, text } from "../../util/json";
import { preview } from "../../util/text";
import {
  oneOf,
  readAlert,
  readDecision,
  readHook,
  readMark,
  readRetry,
  readUsage,
  texts,
  unlisted,
  within,
} from "./read-attributes";

const KEY = "export:";

export const isExported = ({ key }: Fact): boolean => key.startsWith(KEY);

const eventsOf = ({ events }: TelemetryRecord, name: string): JsonObject[] =>
  events.filter((event) => event.name === `reins.${name}`).map((event) => event.attributes);

function blocksIn(messages: unknown): OutputBlock[] {
  return unlisted(messages)
    .flatMap(({ parts }) => objects(parts))
    .filter(({ type }) => type === "text" || type === "reasoning")
    .map(({ type, content }) => ({ type: type === "text" ? "text" : "thinking", text: text(content) ?? "" }));
}

function turnClaims(record: TelemetryRecord): Claim[] {
  const { attributes } = record;
  const [session, turn] = [within(attributes, "reins.session"), within(attributes, "reins.turn")];
  const [id, title] = [text(turn.id), text(session.title)];
  const about: Claim = {
    type: "session",
    project: text(session.project),
    version: text(session.version),
    title: title ? { text: title, rank: 0 } : undefined,
  };
  if (!id) return [about];
  const content = blocksIn(attributes["gen_ai.input.messages"])[0]?.text;
  const origin = oneOf(turn.origin, TURN_ORIGINS) ?? "unknown";
  const told = {
    startedAt: number(turn.started_at) ?? record.at,
    start: readDecision(attributes, "reins.start") ?? UNKNOWN_DECISION,
    end: readDecision(turn, "end"),
    marks: eventsOf(record, "mark").map(readMark),
    rewound: oneOf(turn.rewound, [true] as const),
  };
  return [
    about,
    { type: "prompt", prompt: { preview: preview(content ?? ""), origin, from: text(turn.from) }, content },
    { type: "exported", id, ofTurn: told, hooks: eventsOf(record, "hook").map(readHook) },
  ];
}

function threadClaims({ attributes }: TelemetryRecord): Claim[] {
  const { id, agent, description, parent_call, role, phase } = within(attributes, "reins.thread");
  const thread = { start: readDecision(attributes, "reins.start") ?? UNKNOWN_DECISION };
  return [
    {
      type: "thread",
      agent: text(agent),
      description: text(description),
      parentCall: text(parent_call),
      role: oneOf(role, ["teammate", "fork", "workflow"] as const),
      phase: text(phase),
    },
    { type: "exported", id: text(id) ?? "", ofThread: thread },
  ];
}

function roundClaims(record: TelemetryRecord, id: string): Claim[] {
  const { attributes, at } = record;
  const own = within(attributes, "reins.round");
  const ids = { request: id };
  const state = oneOf(own.state, ["failed", "waiting"]) ?? "answered";
  const retries = eventsOf(record, "retry").map(readRetry);
  const content = blocksIn(attributes["gen_ai.output.messages"]);
  const said = content.find((block) => block.type === "text" && block.text.trim())?.text ?? "";
  const sizes = SOURCE_KINDS.map((kind) => [kind, number(attributes[`reins.window.${kind}`])]);
  return [
    {
      type: "request",
      ids,
      facet: "export",
      kind: oneOf(own.kind, ["main", "subagent", "compaction", "auxiliary"]),
      purpose: text(own.purpose),
      model: text(attributes["gen_ai.request.model"]),
      startedAt: at,
      endedAt: own.duration_ms === undefined ? undefined : record.endedAt,
      usage: readUsage(attributes, totalUsage(retries.map(({ usage }) => usage))),
      answered: state === "answered",
      stopReason: texts(attributes["gen_ai.response.finish_reasons"])[0],
      status: number(own.status),
      error: state === "failed" ? (text(own.error) ?? "The request failed.") : undefined,
      start: readDecision(attributes, "reins.start"),
    },
    {
      type: "exported",
      id,
      ofRound: {
        turn: text(attributes["reins.turn.id"]),
        cost: number(own.cost_usd) ?? null,
        estimated: flag(own.cost_estimated) || undefined,
        undercounted: flag(own.undercounted) || undefined,
        end: readDecision(attributes, "reins.end"),
        window: Object.fromEntries(sizes.filter(([, size]) => size !== undefined)),
        marks: eventsOf(record, "mark").map(readMark),
        retries,
      },
      position: number(own.position),
      hooks: eventsOf(record, "hook").map(readHook),
      alerts: eventsOf(record, "alert").map((fields) => readAlert(fields, id, at)),
    },
    ...(content.length > 0 ? [{ type: "output", ids, preview: preview(said), whole: true, content } as const] : []),
  ];
}

function callClaims({ attributes }: TelemetryRecord, round: string): Claim[] {
  const [own, tool] = [within(attributes, "reins.call"), within(attributes, "gen_ai.tool")];
  const call = text(tool["call.id"]) ?? "";
  const [input, result] = [parseJson(text(tool["call.arguments"])), text(tool["call.result"])];
  const outcome = oneOf(own.outcome, ["ran", "denied", "invalid", "never_ran"]) ?? "pending";
  const isError = flag(own.failed) || outcome !== "ran";
  return [
    {
      type: "call",
      call,
      tool: text(tool.name) ?? "tool",
      target: text(own.target) ?? "",
      ids: { request: round },
      position: number(own.position),
      parent: text(own.parent),
      quality: input === undefined ? 0 : 1,
      content: input,
    },
    {
      type: "exported",
      id: `${round}:${call}`,
      ofCall: {
        outcome,
        failed: flag(own.failed),
        check: oneOf(own.check, ["passed", "failed"]),
        decision: readDecision(attributes, "reins.decision") ?? UNKNOWN_DECISION,
        durationMs: number(own.duration_ms),
        waitedMs: number(own.waited_ms),
        heldMs: number(own.held_ms),
      },
    },
    ...(result ? [{ type: "result", call, isError, asSent: true, content: result } as const] : []),
  ];
}

const READERS = { turn: turnClaims, thread: threadClaims, round: roundClaims, call: callClaims };

/** The stores that an exported span has passed through. */
export const storesOf = ({ attributes }: TelemetryRecord): string[] => texts(attributes["reins.stores"]);

/** The same of a whole session. */
export function storesBehind(facts: readonly Fact[]): string[] {
  return [...new Set(factsOf(facts, "exported").flatMap(({ stores }) => stores ?? []))];
}

/** Undefined where the record is not from a Reins. */
export function readExported(record: TelemetryRecord, part: number): Reading[] | undefined {
  const { attributes } = record;
  const kind = oneOf(attributes["reins.span"], ["turn", "thread", "round", "call"]);
  const session = text(attributes["gen_ai.conversation.id"]);
  if (!kind || !session) return undefined;
  const origin = {
    harness: text(attributes["reins.harness"]) ?? "unknown",
    session,
    channel: "otel",
    at: record.at,
    thread: text(attributes["reins.thread.id"]) ?? MAIN_THREAD,
    promptId: text(attributes["reins.turn.id"]),
    part,
  } as const;
  const claims = READERS[kind](record, text(attributes["reins.round.id"]) ?? "");
  // A later export may have content that an earlier one lacked, or tell of a step that has since ended.
  const version = digest(JSON.stringify([attributes, record.events]));
  return readings(origin, `${KEY}${record.spanId}:${version}`, claims).map((reading) => {
    if (reading.type === "result") return { ...reading, at: record.endedAt };
    return reading.type === "exported" ? { ...reading, stores: storesOf(record) } : reading;
  });
}
