// Strands adds a block of text to the last message, for one request only.

import type { Claim } from "../../model/facts";
import type { TextPiece } from "../../model/interfaces/harness";
import { splitReminders } from "../../protocols/generic/reminders";
import { textsOf } from "../../protocols/wire/anthropic-messages";
import { type JsonObject, objects } from "../../util/json";
import { tagged } from "../../util/text";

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

export function splitText(text: string, role: string): TextPiece[] {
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
export function reminderClaims(body: JsonObject): Claim[] | undefined {
  const reminder = textsOf(objects(body.messages).at(-1)?.content)
    .flatMap(splitReminders)
    .find(({ source, text }) => source.kind === "harness" && (text.includes(OPEN) || tagged(text, "environment")));
  return reminder && [{ type: "session", project: projectIn(reminder.text) }];
}
