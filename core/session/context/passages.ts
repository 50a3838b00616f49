// A file or a list is cut into several pieces so that each has its line. A reader wants it whole.

import type { Piece } from "../../model/context";
import type { Source } from "../../model/sources";
import { extended } from "../../util/collections";
import type { Span } from "../../util/fold";
import { lineAt } from "../../util/markdown-file";
import { preview } from "../../util/text";

/** The first of its pieces that names a line, or else the first, with the text of them all. */
export interface Passage extends Piece {
  pieces: Piece[];
}

export function passagesOf(pieces: Piece[]): Passage[] {
  const passages: Passage[] = [];
  for (const piece of pieces) {
    const current = passages.at(-1);
    if (current?.group !== piece.group || current.source.kind !== piece.source.kind) {
      passages.push(extended(piece, { pieces: [piece] }));
      continue;
    }
    current.pieces.push(piece);
    current.text += piece.text;
    if (current.source.line === undefined && current.source.path === piece.source.path) current.source = piece.source;
  }
  return passages;
}

/** The piece in which the first word of a span of the passage lies, and its source with the line of that very word. */
export function placeIn({ pieces, ...whole }: Passage, [start, end]: Span): { piece: Piece; source: Source } {
  let [within, index] = [start + Math.max(0, whole.text.slice(start, end).search(/[\p{L}\p{N}]/u)), 0];
  for (const { text } of pieces.slice(0, -1)) {
    if (within < text.length) break;
    within -= text.length;
    index++;
  }
  const piece = pieces[index] ?? whole;
  const { source, text } = piece;
  if (source.line !== undefined) return { piece, source: { ...source, line: source.line + lineAt(text, within) - 1 } };
  const isRead = source.kind === "tool_result" && source.path !== undefined;
  const number = isRead && text.slice(text.lastIndexOf("\n", within) + 1).match(/^ *(\d+)[\t→]/)?.[1];
  return { piece, source: number ? { ...source, line: Number(number) } : source };
}

/** A list of skills, agents or the like, whose entries come from different files. */
export function isList({ label }: Pick<Piece, "label">): boolean {
  return label?.endsWith(" list") ?? false;
}

/** The passage without the client's heading and tags. */
export function substanceOf(passage: Passage): string {
  const own = passage.pieces.filter(({ source }) => source.line !== undefined);
  const isFile = own.length > 0 && !isList(passage) && passage.source.kind !== "hook";
  const text = isFile ? own.map((piece) => piece.text).join("") : passage.text;
  return text.replace(/^<\/?[\w-]+>$/gm, "").trim();
}

export function gistOf(passage: Passage): string {
  return preview(substanceOf(passage));
}

/** Equal for the same text from the same place. Blank lines round it depend on its neighbours. */
export function pieceKey({ source, call, text }: Piece): string {
  return `${source.kind}\0${source.path}\0${source.kind === "model" || source.kind === "tool_result" ? call : ""}\0${text.trim()}`;
}
