// Many harnesses wrap what they add to a user's message in a tag.

import type { TextPiece } from "../../model/interfaces/harness";

const [OPEN, CLOSE] = ["<system-reminder>", "</system-reminder>"];

/** A user may quote a reminder, but a real one stands on lines of its own, before or after all that was typed. */
export function splitReminders(text: string): TextPiece[] {
  const reminder = (part: string): TextPiece => ({ text: part, source: { kind: "harness" }, label: "reminder" });
  const isAtStart = text.trimStart().startsWith(OPEN) && text.includes(CLOSE);
  const start = isAtStart ? 0 : text.trimEnd().endsWith(CLOSE) ? text.indexOf(`\n${OPEN}`) : -1;
  if (start < 0) return [{ text, source: { kind: "user" } }];
  const end = text.lastIndexOf(CLOSE) + CLOSE.length;
  const typed = (part: string): TextPiece[] => (part === "" ? [] : [{ text: part, source: { kind: "user" } }]);
  return text.slice(end).trim() === ""
    ? [...typed(text.slice(0, start)), reminder(text.slice(start))]
    : [reminder(text.slice(0, end)), ...typed(text.slice(end))];
}
