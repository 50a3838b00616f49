// Sent text leaves out a file's front matter and comments, so its lines are matched with the file's one by one. A piece
// is cut wherever lines were left out: the line of any text in a piece is then its first line plus those before it.

import { diffArrays } from "diff";
import type { Piece } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import { lineOrigin } from "../../model/snapshots";
import type { Source } from "../../model/sources";
import { maxBy } from "../../util/collections";
import { blankComments, bodyStart, lineAt } from "../../util/markdown-file";
import { fitsMasked } from "../../util/masked-text";
import { remembered } from "../../util/memo";

const MAX_EDIT_LENGTH = 2000;

interface Line {
  index: number;
  text: string;
  uncommented?: string;
}

interface Alignment {
  file: HarnessFile;
  /** The file's line for each sent line that has one. */
  lines: Map<number, number>;
  leftOver: number;
}

/** Every request of a session has the same files. */
const alignments = new WeakMap<HarnessFile, Map<string, Alignment>>();

/** A command's arguments are filled in, so such a line is known by what stands before and after them. */
function isFilledIn(sent: string, own: string, placeholder?: RegExp): boolean {
  const fixed = placeholder && /[$`]/.test(own) ? own.split(placeholder) : [];
  return (
    fixed.length > 1 &&
    fixed.join("").trim() !== "" &&
    sent.startsWith(fixed[0] ?? "") &&
    sent.endsWith(fixed.at(-1) ?? "")
  );
}

function align(sent: Line[], file: HarnessFile, placeholder?: RegExp): Alignment {
  const firstLine = lineAt(file.text, bodyStart(file.text));
  const blanked = blankComments(file.text).split("\n");
  const own = file.text
    .split("\n")
    .map(
      (text, index): Line => ({ index, text: text.trim(), uncommented: blanked[index]?.replaceAll("\0", "").trim() }),
    )
    .filter(({ index, text }) => text !== "" && index + 1 >= firstLine);
  const comparator = (a: Line, b: Line): boolean =>
    fitsMasked(b.text, a.text) || fitsMasked(b.uncommented ?? "", a.text) || isFilledIn(a.text, b.text, placeholder);
  const lines = new Map<number, number>();
  let [sentAt, ownAt, leftOver] = [0, 0, 0];
  for (const { added, removed, count } of diffArrays(sent, own, { comparator, maxEditLength: MAX_EDIT_LENGTH }) ?? []) {
    for (let step = 0; step < count; step++) {
      const [sentLine, ownLine] = [added ? undefined : sent[sentAt++], removed ? undefined : own[ownAt++]];
      if (sentLine && ownLine) lines.set(sentLine.index, ownLine.index + 1);
      else if (ownLine?.uncommented) leftOver++;
    }
  }
  return { file, lines, leftOver };
}

/** How the client changes a file's lines as it sends them: what it fills in, and what it puts before each. */
export interface Sending {
  placeholder?: RegExp;
  quote?: RegExp;
  /** Something is known to have changed it, so the file is the one however few of its lines are left. */
  isChanged?: boolean;
  /** What becomes of lines that are not in the file. */
  stray?(run: Piece, file: HarnessFile): Piece[];
}

type SentLine = { text: string; own: string };

function cutIntoRuns(piece: Piece, texts: SentLine[], lines: Map<number, number>, origin: Partial<Source>): Piece[] {
  const runs: { text: string; line?: number; start: number }[] = [];
  for (const [index, { text, own }] of texts.entries()) {
    const run = runs.at(-1);
    const line = lines.get(index);
    if (run && (own === "" || line === (run.line && run.line + index - run.start))) run.text += text;
    else runs.push({ text, line, start: index });
  }
  return runs.map(({ text, line }) => ({
    ...piece,
    text,
    source: { ...piece.source, line, lineIn: undefined, commit: undefined, ...(line !== undefined && origin) },
  }));
}

/** `span` is the part of the piece that is the file's text. `versions` are the copies on record, the earliest first. */
export function locateLines(
  piece: Piece,
  span: [start: number, end: number],
  versions: HarnessFile[],
  { placeholder, quote, isChanged, stray }: Sending = {},
): Piece[] {
  const [before, body, after] = [piece.text.slice(0, span[0]), piece.text.slice(...span), piece.text.slice(span[1])];
  const texts = body.split(/(?<=\n)/).map((text) => ({ text, own: (quote ? text.replace(quote, "") : text).trim() }));
  const sent = texts.map(({ own }, index) => ({ index, text: own })).filter(({ text }) => text !== "");
  const best = maxBy(
    versions.map((file) =>
      remembered(
        remembered(alignments, file, () => new Map()),
        `${placeholder} ${quote} ${body}`,
        () => align(sent, file, placeholder),
      ),
    ),
    ({ lines, leftOver }) => lines.size - leftOver / 2,
  );
  const isLater = best?.file.isLater ?? false;
  const least = isChanged ? 0 : isLater && piece.source.kind !== "skill" ? sent.length : sent.length / 2;
  const fits = best && best.lines.size >= least;
  // Files of other kinds open with front matter, so a count in the sent text would always be off.
  const canCount = !isChanged && (piece.source.kind === "instructions" || piece.source.kind === "memory");
  const counted = new Map(canCount ? sent.map(({ index }) => [index, index + 1]) : []);
  const runs = fits
    ? cutIntoRuns(piece, texts, best.lines, lineOrigin(best.file)).flatMap((run) =>
        stray && run.source.line === undefined && run.text.trim() !== "" ? stray(run, best.file) : run,
      )
    : cutIntoRuns(piece, texts, counted, { lineIn: "sent_text" });
  return [{ ...piece, text: before }, ...runs, { ...piece, text: after }].filter(({ text }) => text !== "");
}
