// A file or a list is cut into several pieces so that each has its line. A reader wants it whole.

import type { Piece } from "../../model/vocabulary";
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
      passages.push({ ...piece, pieces: [piece] });
      continue;
    }
    current.pieces.push(piece);
    current.text += piece.text;
    if (current.source.line === undefined && current.source.path === piece.source.path) current.source = piece.source;
  }
  return passages;
}

/** A list of skills, agents or the like, whose entries come from different files. */
export function isList({ label }: Pick<Piece, "label">): boolean {
  return label?.endsWith(" list") ?? false;
}

/** The passage without the client's heading and tags. */
export function substanceOf(passage: Passage): string {
  const own = passage.pieces.filter(({ source }) => source.line !== undefined);
  const text = own.length > 0 && !isList(passage) ? own.map((piece) => piece.text).join("") : passage.text;
  return text.replace(/^<\/?[\w-]+>$/gm, "").trim();
}

export function gistOf(passage: Passage): string {
  return preview(substanceOf(passage));
}

/** Equal for the same text from the same place. Blank lines round it depend on its neighbours. */
export function pieceKey({ source, call, text }: Piece): string {
  return `${source.kind}\0${source.path}\0${source.kind === "model" || source.kind === "tool_result" ? call : ""}\0${text.trim()}`;
}
