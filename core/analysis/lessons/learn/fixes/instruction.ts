// Adds one line to an instruction file, under a heading of its own, so that it does not seem to belong to the last topic.

import { appendLines } from "../../../../util/file-edits";
import { lineAt } from "../../../../util/markdown-file";
import { markdownLines } from "../../markdown-lines";
import { withoutMarker } from "../../triggers";
import { alreadyThere } from "../proposals";
import { withLines } from "./correction";

const HEADING = "Lessons from past sessions";

export function withInstruction(before: string, line: string): string {
  const words = withoutMarker(line).trim();
  if (words === "") throw new Error("The line is empty.");
  if (before.includes(words)) throw alreadyThere(lineAt(before, before.indexOf(words)));
  const lines = markdownLines(before);
  const start = lines.findIndex(({ kind, text }) => kind === "heading" && text === HEADING);
  const end = lines.findIndex(({ kind }, index) => index > start && kind !== "prose");
  const last = start < 0 ? undefined : lines.slice(start + 1, end < 0 ? undefined : end).at(-1);
  const heading = start < 0 && lines.some(({ kind }) => kind === "heading") ? `## ${HEADING}\n\n` : "";
  const followsList = !heading && /^[-*] /.test(lines.at(-1)?.text ?? "");
  const after = last
    ? withLines(before, new Map([[last.line, `${last.text}\n${line}`]]))
    : appendLines(before, heading + line.replace(/\r\n?/g, "\n"), followsList ? 1 : 2);
  const count = (own: typeof lines): number => own.filter(({ kind }) => kind === "prose").length;
  if (count(markdownLines(after)) === count(lines))
    throw new Error("A line at its end would not be read. Is a code fence or a comment left open?");
  return after;
}
