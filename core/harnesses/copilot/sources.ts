// The client wraps what it adds in tags, which start a line.

import type { TextPiece } from "../../model/interfaces/harness";
import type { SourceKind } from "../../model/sources";

const IN_SYSTEM_PROMPT = /^<(custom_instruction|memories|available_skills)>/gm;
const IN_MESSAGE = /^<(current_datetime|system_reminder|reminder|system_notification)>/gm;
const KINDS = new Map<string, SourceKind>([
  ["custom_instruction", "instructions"],
  ["memories", "memory"],
  ["available_skills", "skill"],
]);

/** The marker after a command's output numbers its shell, so no two runs would otherwise have the same result. */
export function appendedAt(result: string): number | undefined {
  const start = result.lastIndexOf("<shellId: ");
  return start >= 0 && /^.*>\s*$/.test(result.slice(start)) ? start : undefined;
}

export function splitText(text: string, role: string): TextPiece[] {
  if (role === "system" && appendedAt(text) === 0) return [{ text, source: { kind: "tool_result" } }];
  const pieces: TextPiece[] = [];
  let position = 0;
  const take = (end: number, kind: SourceKind, label?: string): void => {
    const [part, last] = [text.slice(position, end), pieces.at(-1)];
    if (last && part.trim() === "") last.text += part;
    else if (part !== "") pieces.push({ text: part, source: { kind }, label });
    position = end;
  };
  const own = role === "system" ? "system_prompt" : "user";
  for (const { index, 1: tag = "" } of text.matchAll(role === "system" ? IN_SYSTEM_PROMPT : IN_MESSAGE)) {
    const closing = `</${tag}>`;
    const end = index < position ? -1 : text.indexOf(closing, index);
    if (end < 0) continue;
    take(index, own);
    take(end + closing.length, KINDS.get(tag) ?? "harness", tag.replaceAll("_", " "));
  }
  take(text.length, own);
  return pieces;
}
