// Recorded text goes into Markdown only as code, in which no markup, link or mention is live.

import { plural } from "../../util/format";
import { harmless, preview } from "../../util/text";

export type Paragraph = string | false | undefined | null;

export const joined = (parts: Paragraph[], separator = " · "): string => parts.filter(Boolean).join(separator);

const [HEAD_LINES, TAIL_LINES, MAX_LINE] = [30, 15, 2000];

function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

/** On one line. It must not start a line, where three backticks would open a block. */
export function inline(recorded: string, limit = 300): string {
  const text = harmless(preview(recorded, limit)) || " ";
  const [ticks, space] = [ticksAround(text, 1), /^`|`$/.test(text) ? " " : ""];
  return ticks + space + text + space + ticks;
}

/** The start and the end of a long text. It must stand by itself, in no list or quotation. */
export function block(recorded: string, language: "text" | "diff" | "sh" = "text"): string {
  const lines = harmless(recorded).trimEnd().split("\n");
  const hidden = lines.length - HEAD_LINES - TAIL_LINES;
  if (hidden > 1) lines.splice(HEAD_LINES, hidden, `… ${plural(hidden, "line")} left out …`);
  const text = lines
    .map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE).toWellFormed()}…` : line))
    .join("\n");
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
