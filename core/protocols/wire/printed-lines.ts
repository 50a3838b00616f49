// Finds the line from which each part of a hook's output came. A script is not run, so what is looked for is its
// literal texts. Output that stands nowhere, or on several lines, gets no line.

import { LRUCache } from "lru-cache";
import type { Piece } from "../../model/context";
import type { HarnessFile } from "../../model/evidence";
import { commandLine, type HookDefinition } from "../../model/hook-definitions";
import { isConfiguration, lineOrigin } from "../../model/snapshots";
import { groupBy, maxBy, sum } from "../../util/collections";
import { foldText, foldWithPlaces } from "../../util/fold";
import { remembered } from "../../util/memo";
import { baseName, estimateTokens, placesOf } from "../../util/text";

/** A span of a piece's text, with the line that it came from. */
export interface Place {
  start: number;
  end: number;
  file: HarnessFile;
  line: number;
}

interface Literal {
  /** Folded. */
  text: string;
  line: number;
  /** It is too short to tell its line by, unless it is all that a printed line says. */
  isShort: boolean;
  /** Values are filled in beside it. */
  isTemplate: boolean;
}

const MIN_TOKENS = 3;
/** Any two of a line's first bounds may enclose a literal. Past these, only neighbours are tried. */
const MAX_BOUNDS = 16;
const MAX_LINE_CHARS = 20_000;
const VALUE = /\$\{[^{}]*\}|\$\([^()]*\)|\$\w+|\{(?:\w[^{}"]{0,80})?\}|%[sd]|\[masked\]/;
const BOUND = new RegExp(
  `["'\`]|\\\\+n|${VALUE.source}|\\b(?:echo|printf)(?: -\\w+)? |\\s*(?:\\d?>&\\d|;|&&|\\|\\|)`,
  "g",
);
const COMMENT = /^\s*(?:#|\/\/)/;
const CONDITION = /\b(?:if|elif|case|while|grep)\b|[=!]=/;
const WORD = /[\p{L}\p{N}]/u;

function partsOfCode(code: string): string[] {
  const bounds = [...code.matchAll(BOUND)];
  const starts = [0, ...bounds.map(({ index, 0: bound }) => index + bound.length)];
  const ends = [...bounds.map(({ index }) => index), code.length];
  const reach = bounds.length > MAX_BOUNDS ? 3 : ends.length;
  return starts.flatMap((start, index) => ends.slice(index, index + reach).map((end) => code.slice(start, end)));
}

const literalsBefore = new LRUCache<string, Literal[]>({ maxSize: 2_000_000, sizeCalculation: (_, key) => key.length });

/** A comment is printed only where it is a line of a here document, and so only whole. */
function literalsOf(source: string, isCode: boolean): Literal[] {
  return remembered(literalsBefore, `${isCode}${source}`, () =>
    source.split("\n").flatMap((whole, index) => {
      if (whole.length > MAX_LINE_CHARS) return [];
      const parts = isCode && !COMMENT.test(whole) ? [whole, ...partsOfCode(whole)] : [whole];
      const isTemplate = isCode && VALUE.test(whole);
      return [...new Set(parts.map(foldText))].flatMap((text) => {
        const isShort = estimateTokens(text) < MIN_TOKENS;
        const isIdle = !WORD.test(text) || (isShort && isCode && CONDITION.test(whole));
        return isIdle ? [] : { text, line: index + 1, isShort, isTemplate };
      });
    }),
  );
}

type Written = Literal & { file: HarnessFile };

/** The longest literals first claim their part of the line. */
function placesInLine(printed: string, offset: number, literals: Written[][]): Place[] {
  const { text, spanOf } = foldWithPlaces(printed);
  const taken = new Uint8Array(text.length);
  const found: { place: Place; isTemplate: boolean; isSure: boolean }[] = [];
  for (const [literal, ...others] of literals) {
    if (!literal || literal.text.length > text.length) continue;
    for (const at of placesOf(literal.text, text)) {
      const after = at + literal.text.length;
      const cutsWord = [at, after].some((edge) => /^[a-z]{2}$/.test(text.slice(Math.max(0, edge - 1), edge + 1)));
      const isAlone = !WORD.test(text.slice(0, at) + text.slice(after));
      if (cutsWord || (literal.isShort && !isAlone) || taken.subarray(at, after).includes(1)) continue;
      taken.fill(1, at, after);
      const [start, end] = spanOf(at, literal.text.length);
      const place = { start: offset + start, end: offset + end, file: literal.file, line: literal.line };
      found.push({ place, isTemplate: literal.isTemplate, isSure: others.length === 0 });
    }
  }
  const [first] = found;
  const isFilledIn = found.every(
    ({ place, isSure, isTemplate }) =>
      isSure && isTemplate && place.line === first?.place.line && place.file === first.place.file,
  );
  if (first && isFilledIn) return [{ ...first.place, start: offset, end: offset + printed.trimEnd().length }];
  return found.flatMap(({ place, isSure }) => (isSure ? place : [])).sort((a, b) => a.start - b.start);
}

function placesIn(text: string, start: number, literals: Written[]): Place[] {
  const output = foldText(text.slice(start));
  const printed = literals.filter((literal) => output.includes(literal.text));
  const longestFirst = [...groupBy(printed, (literal) => literal.text)]
    .sort(([a], [b]) => b.length - a.length)
    .map(([, alike]) => alike);
  return [...text.slice(start).matchAll(/.+/g)].flatMap((line) =>
    placesInLine(line[0], start + line.index, longestFirst),
  );
}

/** Cuts a piece so that each part has one line of a file, or none. `places` are in order. */
export function cutAtPlaces(piece: Piece, places: Place[]): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  const take = (end: number, source = piece.source): void => {
    const [text, last] = [piece.text.slice(position, end), pieces.at(-1)];
    if (last && text.trim() === "") last.text += text;
    else if (text !== "") pieces.push({ ...piece, text, source });
    position = end;
  };
  for (const [index, { start, end, file, line }] of places.entries()) {
    const source = {
      ...piece.source,
      path: file.path,
      line,
      ...lineOrigin(file),
    };
    // Bullets and marks on the same line go with the words.
    const from = Math.max(position, piece.text.lastIndexOf("\n", start) + 1);
    take(WORD.test(piece.text.slice(from, start)) ? start : from);
    for (const { length } of piece.text
      .slice(position, end)
      .split(/(?<=\n)/)
      .slice(0, -1))
      take(position + length, source);
    const [rest = ""] = piece.text.slice(end, places[index + 1]?.start).match(/^[^\p{L}\p{N}\n]*/u) ?? [];
    take(end + rest.length, source);
  }
  take(piece.text.length);
  return pieces;
}

/** The recorded texts that a hook's command or scripts name, and so may print. */
export function textsNamedBy({ command, scripts, settings }: HookDefinition, files: HarnessFile[]): HarnessFile[] {
  const names = new Set(
    [command, ...scripts.map(({ text }) => text)].flatMap((code) => code.split(/[\s"'`/\\;|&<>(),=]+/)),
  );
  return files.filter(
    ({ role, path, plugin }) =>
      !isConfiguration(role) &&
      role !== "hook_script" &&
      (!plugin || plugin === settings.plugin) &&
      names.has(baseName(path)),
  );
}

/** `start` is where the hook's own words begin in the piece. */
export function locatePrinted(piece: Piece, start: number, hook: HookDefinition, files: HarnessFile[]): Piece[] {
  const own = (file: HarnessFile): Written[] =>
    literalsOf(file.text, file.role === "hook_script").map((literal) => ({ ...literal, file }));
  const covered = (literals: Written[]): number =>
    sum(placesIn(piece.text, start, literals), (place) => place.end - place.start);
  const versions = groupBy([...hook.scripts, ...textsNamedBy(hook, files)], ({ path }) => path);
  const literals = [
    ...[...versions.values()].flatMap((all) =>
      all.length > 1 ? (maxBy(all.map(own), covered) ?? []) : all.flatMap(own),
    ),
    ...literalsOf(hook.command, true).map((literal) => ({ ...literal, file: hook.settings, line: hook.line })),
  ];
  const source = {
    kind: "hook",
    hook: commandLine(hook),
    path: hook.scripts[0]?.path,
    plugin: hook.settings.plugin,
  } as const;
  return cutAtPlaces({ ...piece, source }, placesIn(piece.text, start, literals));
}

/** A text that one of these scripts put together. It keeps its source where none has its words, or several do. */
export function locateComputed(piece: Piece, scripts: HarnessFile[]): Piece[] {
  const found = scripts.map((file) =>
    placesIn(
      piece.text,
      0,
      literalsOf(file.text, true).map((literal) => ({ ...literal, file })),
    ),
  );
  const covered = (places: Place[]): number => sum(places, ({ start, end }) => end - start);
  const best = maxBy(found, covered) ?? [];
  const isShared = found.some((own) => own[0]?.file.path !== best[0]?.file.path && covered(own) === covered(best));
  return cutAtPlaces(piece, isShared ? [] : best);
}
