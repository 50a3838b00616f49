// A request as lines, each with its source and its exact place, and the same request with some of them changed.

import type { Piece } from "../../model/context";
import { groupBy } from "../../util/collections";
import type { JsonObject } from "../../util/json";
import { type Slot, slotsOf } from "./slots";
import type { Line } from "./vocabulary";

export interface PlacedLine extends Line {
  /** Its text's place among the request's slots, and its own in that text. */
  slot: number;
  start: number;
  end: number;
  message?: number;
  /** Equal for the lines of one file, list or block. */
  group?: number;
}

/** Lines that go together. A replacement stands where the first of them did. */
export type Passage = PlacedLine[];

function linesOfPiece({ text, source, label, group }: Piece): Omit<PlacedLine, "slot" | "start" | "end">[] {
  // A hook's line is that of the script's statement, however many lines it printed.
  const { line } = source;
  const counts = line !== undefined && source.kind !== "hook";
  return text
    .split("\n")
    .map((own, index) => ({
      text: own.trim(),
      source: counts ? { ...source, line: line + index } : source,
      label,
      group,
    }))
    .filter((own) => own.text !== "");
}

/** Pieces hold the same texts in the same order, but with stand-ins for what is not text, which are passed over. */
function placeLines(slots: [number, Slot][], pieces: Piece[]): PlacedLine[] {
  const known = pieces.flatMap(linesOfPiece);
  const placed: PlacedLine[] = [];
  let next = 0;
  for (const [slot, { text, message, tool, part }] of slots) {
    const kind = part !== "tools" ? "unknown" : tool?.startsWith("mcp__") ? "mcp" : "tool_definition";
    const rest = /\S(?:[^\n]*\S)?/g;
    for (let found = rest.exec(text); found; found = rest.exec(text)) {
      let at = next;
      while (at < known.length && !found[0].startsWith(known[at]?.text ?? "")) at++;
      const line = known[at] ?? { text: found[0], source: { kind }, label: tool };
      if (at < known.length) next = at + 1;
      rest.lastIndex = found.index + line.text.length;
      placed.push({ ...line, slot, message, start: found.index, end: rest.lastIndex });
    }
  }
  return placed;
}

export function linesOf(body: JsonObject, pieces: Piece[]): PlacedLine[] {
  const placeOf = ({ part, message }: Slot | Piece): string => `${part}:${message}`;
  const isText = ({ part, source, label, action }: Piece): boolean =>
    part !== "tools" && !action && !(source.kind === "model" && label === "thinking");
  const piecesAt = groupBy(pieces.filter(isText), placeOf);
  return [...groupBy(slotsOf(body).entries(), ([, slot]) => placeOf(slot))].flatMap(([place, slots]) =>
    placeLines(slots, piecesAt.get(place) ?? []),
  );
}

/** A line that is left with nothing takes its indent and its line break with it. */
function changedText(text: string, changes: { line: PlacedLine; to: string }[]): string {
  let [result, position] = ["", 0];
  for (const { line, to } of changes.toSorted((a, b) => a.line.start - b.line.start)) {
    const from = Math.max(position, text.lastIndexOf("\n", line.start) + 1);
    const upTo = text.indexOf("\n", line.end) + 1 || text.length;
    const isWhole = to === "" && (text.slice(from, line.start) + text.slice(line.end, upTo)).trim() === "";
    const startsLine = from === 0 || text[from - 1] === "\n";
    result += text.slice(position, isWhole && startsLine ? from : line.start) + to;
    position = isWhole && startsLine ? upTo : line.end;
  }
  return result + text.slice(position);
}

/** A copy of the request, in which nothing else differs. */
export function withoutPassages(body: JsonObject, passages: Passage[], replacement = ""): JsonObject {
  const copy = structuredClone(body);
  const changes = new Map<PlacedLine, string>();
  for (const passage of passages)
    for (const [index, line] of passage.entries()) if (!changes.has(line)) changes.set(line, index ? "" : replacement);
  const bySlot = groupBy(
    [...changes].map(([line, to]) => ({ line, to })),
    ({ line }) => line.slot,
  );
  for (const [index, slot] of slotsOf(copy).entries()) {
    const own = bySlot.get(index);
    if (own) slot.write(changedText(slot.text, own));
  }
  return copy;
}

export function shownLine({ text, source, label }: Line): Line {
  return { text, source, label };
}
