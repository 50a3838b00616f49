// The Strands Agents SDK, and the harness that is built on it.

import type { Claim } from "../../model/claims";
import { type Decision, UNKNOWN_DECISION } from "../../model/decisions";
import type { TelemetryRecord } from "../../model/evidence";
import type { Fact, Reading } from "../../model/facts";
import type { CallRecord, Harness, TextPiece, Verdict } from "../../model/interfaces/harness";
import { operationOf, readOperation } from "../../protocols/gen-ai";
import { genericHarness, identifyAnyCaller, promptFinder } from "../../protocols/generic";
import { inConversations } from "../../protocols/generic/conversations";
import { splitReminders } from "../../protocols/generic/reminders";
import { textsOf } from "../../protocols/wire/anthropic-messages";
import { type JsonObject, objects } from "../../util/json";
import { preview, tagged } from "../../util/text";

const REASON = "added to one request only";
const [OPEN, CLOSE] = ["<AGENTS.md>\n", "</AGENTS.md>"];

function projectIn(text: string): string | undefined {
  return tagged(text, "environment")
    ?.match(/^\W*Working directory: *(.+)/im)?.[1]
    ?.trim();
}

function withAgentsFile(piece: TextPiece): TextPiece[] {
  const { text } = piece;
  const [start, end] = [text.indexOf(OPEN) + OPEN.length, text.lastIndexOf(CLOSE)];
  if (start < OPEN.length || end < start) return [piece];
  const project = projectIn(text)?.replace(/[\\/]$/, "");
  const path = project === undefined ? "AGENTS.md" : `${project}${project.includes("\\") ? "\\" : "/"}AGENTS.md`;
  const source = { kind: "instructions", path, line: 1, lineIn: "sent_text" } as const;
  return [
    { ...piece, text: text.slice(0, start) },
    { text: text.slice(start, end), source, reason: REASON },
    { ...piece, text: text.slice(end) },
  ];
}

function splitText(text: string, role: string): TextPiece[] {
  if (role === "system") return [{ text, source: { kind: "system_prompt" } }];
  const tag = text.match(/^(?:\n\n)?<([\w-]+)[^>]*>/)?.[1];
  const isAdded = text.startsWith("\n\n") || tag === "memory";
  if (tag && tag !== "system-reminder" && isAdded && text.trimEnd().endsWith(">"))
    return [{ text, source: { kind: tag === "memory" ? "memory" : "harness" }, label: tag, reason: REASON }];
  return splitReminders(text).flatMap((piece) =>
    piece.source.kind === "harness" ? withAgentsFile({ ...piece, reason: REASON }) : piece,
  );
}

/** Undefined where the request has no reminder in Strands' form, which is all that tells its requests from others. */
function reminderClaims(body: JsonObject): Claim[] | undefined {
  const reminder = textsOf(objects(body.messages).at(-1)?.content)
    .flatMap(splitReminders)
    .find(({ source, text }) => source.kind === "harness" && (text.includes(OPEN) || tagged(text, "environment")));
  return reminder && [{ type: "session", project: projectIn(reminder.text) }];
}

// An intervention leaves no span. All that shows it is the text that the model gets instead of a result.

/** How an error is marked in OpenAI's protocols, which have no field for it. */
const ERROR_MARK = "[ERROR] ";

const REFUSALS: [start: RegExp, decision: Omit<Decision, "certainty">][] = [
  [
    /^(DENIED|GUIDANCE): /,
    {
      by: "rule",
      mechanism: "intervention",
      doubt: "Strands does not say which handler it was, or if it asked a model.",
    },
  ],
  [
    /^CONFIRMATION_FAILED: /,
    { by: "human", mechanism: "permission_prompt", doubt: "The program may have answered for the user." },
  ],
  [/^Tool cancelled by hook$/, { by: "rule", mechanism: "hook" }],
];

function decideCall({ hasResult, errorHead, signals }: CallRecord): Verdict {
  const said = signals.executed ? "" : errorHead.replace(ERROR_MARK, "");
  const refusal = REFUSALS.find(([start]) => start.test(said))?.[1];
  if (refusal) return { outcome: "denied", decision: { ...refusal, certainty: "inferred", detail: preview(said) } };
  if (/^Tool '.*' not found in registry/.test(errorHead.replace(ERROR_MARK, "")))
    return { outcome: "invalid", decision: { by: "rule", mechanism: "input_validation", certainty: "inferred" } };
  if (said === "Tool execution cancelled") return { outcome: "never_ran", decision: UNKNOWN_DECISION };
  return { outcome: hasResult ? "ran" : undefined, decision: UNKNOWN_DECISION };
}

const PROVIDER = "strands-agents";

function readTelemetry(record: TelemetryRecord, part: number): Reading[] {
  const { "gen_ai.system": system, "gen_ai.provider.name": provider } = record.attributes;
  if (system !== PROVIDER && provider !== PROVIDER) return [];
  // Strands passes on the provider's own count.
  const operation = operationOf(record, { leavesOutCache: (model) => /claude|anthropic|amazon\.nova/i.test(model) });
  const body = operation?.role === "model" ? operation.body : undefined;
  return readOperation(strands, operation, record, part, { claims: () => (body && reminderClaims(body)) ?? [] });
}

function withMarkedError(fact: Fact): Fact {
  const isMarked = fact.type === "result" && fact.channel === "wire" && fact.errorHead?.startsWith(ERROR_MARK);
  return isMarked ? { ...fact, isError: true } : fact;
}

export const strands: Harness = {
  ...genericHarness,
  name: "strands",
  title: "Strands",
  wire: {
    identifyCaller(exchange, body) {
      const claims = reminderClaims(body);
      const caller = claims && identifyAnyCaller(exchange, body);
      return caller && { ...caller, claims };
    },
  },
  telemetry: { read: readTelemetry },
  messages: { splitText, findPrompt: promptFinder(splitText) },
  deciding: { decideCall },
  relate: (facts) => inConversations(facts.map(withMarkedError)),
};
