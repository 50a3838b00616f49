// The client sends each instruction file whole, in a tag that does not name it, so the file is found by its lines.

import type { HarnessFile } from "../../model/evidence";
import type { Provenance } from "../../model/interfaces/harness";
import type { Piece } from "../../model/vocabulary";
import { locateLines } from "../../protocols/wire/file-lines";
import { fitsMasked } from "../../util/masked-text";

const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

function traced(piece: Piece, files: HarnessFile[]): Piece[] {
  const { text } = piece;
  const [start, end] = [text.indexOf(">") + 1, text.lastIndexOf("</")];
  const sent = linesOf(text.slice(start, end));
  const file = files.find(({ role, text: source }) => {
    const own = role === "instructions" ? linesOf(source) : [];
    return own.length > 0 && own.length === sent.length && own.every((line, at) => fitsMasked(line, sent[at] ?? ""));
  });
  if (!file) return [piece];
  const tag = (part: string): Piece => ({ ...piece, text: part, source: { kind: "harness" } });
  const body: Piece = {
    ...piece,
    text: text.slice(start, end),
    certainty: "inferred",
    source: { kind: "instructions", path: file.path },
  };
  return [tag(text.slice(0, start)), ...locateLines(body, [0, body.text.length], [file]), tag(text.slice(end))];
}

export const provenance: Provenance = {
  trace: (pieces, { files }) =>
    pieces.flatMap((piece) => (piece.source.kind === "instructions" ? traced(piece, files) : piece)),
  explainUnsent: () => undefined,
  withoutHeading: (text) => text,
  locateHook: () => undefined,
  advice: {},
};
