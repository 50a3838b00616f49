// The client sends each instruction file whole, in a tag that does not name it, so the file is found by its lines.

import type { Piece } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import type { Provenance } from "../../model/interfaces/harness";
import type { Source } from "../../model/sources";
import { locateLines } from "../../protocols/wire/file-lines";
import { bodyStart } from "../../util/markdown-file";
import { fitsMasked } from "../../util/masked-text";
import { isExcluded, scopeOf } from "./instructions";

const EXCLUDED = "The `excludeAgent` in its front matter keeps this file from the CLI.";

const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

const startsWith = (sent: string[], own: string[], from = 0): boolean =>
  own.length > 0 && own.every((line, at) => fitsMasked(line, sent[from + at] ?? ""));

/** The files among the sent lines. Rules may share a tag, with their front matter or without it. */
function filesIn(sent: string[], files: HarnessFile[]): { file: HarnessFile; from: number; to: number }[] {
  const forms = files.flatMap((file) => {
    const texts = { instructions: [file.text], rule: [file.text, file.text.slice(bodyStart(file.text))] };
    return (file.role === "instructions" || file.role === "rule" ? texts[file.role] : []).map((text) => ({
      file,
      own: linesOf(text),
    }));
  });
  const fitting = forms
    .filter(({ file, own }) => file.role === "rule" || own.length === sent.length)
    .sort((a, b) => b.own.length - a.own.length);
  const found: ReturnType<typeof filesIn> = [];
  for (let from = 0; from < sent.length; ) {
    const form = fitting.find(({ own }) => startsWith(sent, own, from));
    if (form) found.push({ file: form.file, from, to: from + form.own.length });
    from += form?.own.length ?? 1;
  }
  return found;
}

function traced(piece: Piece, files: HarnessFile[]): Piece[] {
  const { text } = piece;
  const [start, end] = [text.indexOf(">") + 1, text.lastIndexOf("</")];
  const inner = text.slice(start, end);
  const sent = linesOf(inner);
  const found = filesIn(sent, files);
  if (found.length === 0) return [piece];
  const starts = [...inner.matchAll(/\S[^\n]*/g)].map(({ index }) => index);
  const part = (from: number, to: number): string =>
    from === to ? "" : inner.slice(from === 0 ? 0 : starts[from], starts[to]);
  const tag = (own: string): Piece => ({ ...piece, text: own, source: { kind: "harness" } });
  const bodies = found.flatMap(({ file, from, to }, index): Piece[] => {
    const source: Source = { kind: "instructions", path: file.path };
    const body: Piece = { ...piece, text: part(from, to), certainty: "inferred", source };
    const before = { ...piece, text: part(found[index - 1]?.to ?? 0, from) };
    return [before, ...locateLines(body, [0, body.text.length], [file])];
  });
  const rest = { ...piece, text: part(found.at(-1)?.to ?? 0, sent.length) };
  return [tag(text.slice(0, start)), ...bodies, rest, tag(text.slice(end))].filter((own) => own.text !== "");
}

export const provenance: Provenance = {
  trace: (pieces, { files }) =>
    pieces.flatMap((piece) => (piece.source.kind === "instructions" ? traced(piece, files) : piece)),
  scopeOf,
  explainUnsent: (file) => (isExcluded(file) ? { reason: EXCLUDED, isOfFile: true } : undefined),
  withoutHeading: (text) => text,
  locateHook: () => undefined,
  advice: {},
};
