// Skills, commands and agents reach the model by their names, and several files may have one name.

import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import { cutAtPlaces, type Place } from "../../../protocols/wire/printed-lines";
import { foldText, foldWithPlaces } from "../../../util/fold";
import { text } from "../../../util/json";
import { bodyStart, lineAt } from "../../../util/markdown-file";
import { clientFrontMatter } from "../common/front-matter";
import { filesNamed } from "../common/instruction-files";

const TELLING_CHARS = 40;
/** A name that a plugin's file declares follows, in brackets, the one that its place gives it. */
const ENTRY = /^- ([\p{L}\d_:.-]+)(?: \([^()\n]+\))?: /u;
const NEXT_ENTRY = new RegExp(`(?=${ENTRY.source.replace("([", "(?:[")})`, "mu");
const LISTED = "its description is always listed";

/** A line break may be written as an escape. All else keeps its place. */
const withoutBreaks = (words: string): string => words.replaceAll("\\n", "  ");

/** The lines that a file's entry is made from, in the entry's order. With no description, that is the first of its body. */
function listedLines({ text: source }: HarnessFile): { line: number; words: string }[] {
  const lines = source.split("\n").map((words, index) => ({ line: index + 1, words }));
  const head = lines.slice(0, lineAt(source, bodyStart(source)) - 1);
  const linesOf = (key: string): typeof lines => {
    const first = head.find(({ words }) => words.startsWith(`${key}:`));
    const below = head.slice(first?.line);
    const end = below.findIndex(({ words }) => /^\S/.test(words));
    const words = first?.words.slice(key.length + 1).replace(/^\s*[>|][-+\d]{0,2}\s*$/, "") ?? "";
    return first ? [{ ...first, words }, ...below.slice(0, end < 0 ? undefined : end)] : [];
  };
  const description = linesOf("description");
  const opening = lines.slice(head.length).find(({ words }) => words.trim() !== "");
  const standIn = opening ? [{ ...opening, words: opening.words.replace(/^#+/, "") }] : [];
  return [...(description.length > 0 ? description : standIn), ...linesOf("when_to_use")];
}

function placesInEntry(entry: string, file: HarnessFile): Place[] {
  const name = entry.indexOf(": ") + 2;
  const { text: sent, spanOf } = foldWithPlaces(withoutBreaks(entry).slice(name));
  const places: Place[] = [];
  let position = 0;
  for (const { line, words } of listedLines(file)) {
    const own = foldText(withoutBreaks(words));
    const at = own === "" ? -1 : sent.indexOf(own.slice(0, TELLING_CHARS), position);
    if (at < 0) continue;
    // A long description is cut short.
    for (position = at; position - at < own.length && sent[position] === own[position - at]; ) position++;
    const [start, end] = spanOf(at, sent.slice(at, position).trimEnd().length);
    places.push({ start: name + start, end: name + end, file, line });
  }
  return places;
}

/** A list has an entry for each skill or agent, made from the description in its front matter. */
export function traceList(piece: Piece, files: HarnessFile[]): Piece[] {
  const roles: HarnessFile["role"][] = piece.source.kind === "skill" ? ["skill", "command"] : ["agent"];
  const startOf = (words: string): string => words.replace(/\s+/g, " ").trim().slice(0, TELLING_CHARS);
  return piece.text.split(NEXT_ENTRY).flatMap((entry) => {
    const describes = (file: HarnessFile): boolean => {
      const description = text(clientFrontMatter(file.text).fields.description);
      return !description || entry.replace(/\s+/g, " ").includes(startOf(description));
    };
    const file = filesNamed(files, roles, entry.match(ENTRY)?.[1]).find(describes);
    if (!file) return { ...piece, text: entry };
    const source = { ...piece.source, path: file.path };
    return cutAtPlaces({ ...piece, text: entry, source, reason: LISTED }, placesInEntry(entry, file));
  });
}

/** The command that a piece is the text of: it follows the command's name at once. */
export function commandBehind(piece: Piece, previous: Piece | undefined): string | undefined {
  const isText = piece.label === "expansion" || (piece.source.kind === "user" && piece.certainty === "inferred");
  const follows = isText && previous?.message === piece.message && !piece.text.startsWith("<command-");
  return follows
    ? previous?.text.match(/^(?:<command-message>.*<\/command-message>\s*)?<command-name>\/?(.+?)<\/command-name>/)?.[1]
    : undefined;
}
