// Finds any number of known texts in one pass, however they are escaped.

import { type Edit, leadAt } from "./vocabulary";

/** Of a long secret that was cut short, this much is still masked. */
const MIN_PART = 16;
/** So much of any value counts as the value, which also keeps a search from reading the same text again and again. */
const SURE_PART = 48;
/** Before an ellipsis, this much does. */
const MIN_CUT = 3;
const ESCAPE_LEVELS = 3;

const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);
const asUnit = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
/** As JavaScript, Python, Go and PHP write JSON. */
const JSON_STYLES = [
  quoted,
  (text: string) => quoted(text).replace(/[^ -~]/g, asUnit),
  (text: string) => quoted(text).replace(/[<>&]/g, asUnit),
  (text: string) => quoted(text).replaceAll("/", "\\/"),
];

/** Each pair is a way to write the text, and its replacement written in the same way. */
export function spellings(text: string, replacement: string): Map<string, string> {
  const all = new Map([[text, replacement]]);
  if (/^[\w.-]*$/.test(text)) return all;
  for (const style of JSON_STYLES) {
    let [known, its] = [style(text), style(replacement)];
    for (let level = 0; level < ESCAPE_LEVELS; level++, known = quoted(known), its = quoted(its))
      if (!all.has(known)) all.set(known, its);
  }
  const inUrl = (part: string): string => encodeURIComponent(part.toWellFormed());
  return all.has(inUrl(text)) ? all : all.set(inUrl(text), inUrl(replacement));
}

/** Undoes the escapes of JSON in JSON, to any likely depth, so that what was on a line of its own is so again. */
export function unescaped(text: string): string {
  return text.replace(/\\{1,8}(?:([nrt])|(["/])|u([0-9a-fA-F]{4}))/g, (_escape, space, literal, unit) =>
    space ? "\n\r\t".charAt("nrt".indexOf(space)) : (literal ?? String.fromCharCode(Number.parseInt(unit, 16))),
  );
}

/** The texts in JSON, each set on lines of its own after what leads up to it, as it was before it became a string. */
export function* stringsIn(text: string): Generator<string> {
  for (const { 1: string = "", index } of text.matchAll(/": ?"([^"\\\n]*(?:\\.[^"\\\n]*)*)/g))
    if (/ |\\n/.test(string)) yield `${text.slice(Math.max(0, index - 40), index)}\0\n${string}`;
}

/** Adds what an address or a form within another one says, in which even `=` and `:` are encoded. */
export function withUrlsDecoded(text: string): string {
  if (!/%3[AD]/i.test(text)) return text;
  const encoded = text.split(/[\s"']/).filter((word) => /%3[AD]/i.test(word));
  return [
    text,
    ...encoded.map((word) =>
      word.replace(/%([2-7][\dA-F])/gi, (_escape, code) => String.fromCharCode(Number.parseInt(code, 16))),
    ),
  ].join("\n\0\n");
}

interface Needle {
  replacement: string;
  /** It is masked only after one of these. */
  leads?: Set<string>;
}

const isWordy = (character: string): boolean => /[A-Za-z\d]/.test(character);

export class Needles {
  /** A trie: from a state and a character to the next state. */
  private readonly steps = new Map<number, number>();
  /** By state: the needle that ends there, and one that passes through. */
  private readonly ending: (Needle | undefined)[] = [undefined];
  private readonly passing: (Needle | undefined)[] = [undefined];
  private openings?: Uint8Array;

  /** `leads` may grow afterwards. */
  add(text: string, replacement: string, { leads, isKey = false }: { leads?: Set<string>; isKey?: boolean }): void {
    this.openings ??= new Uint8Array(0x10000);
    for (const [spelling, its] of spellings(text, replacement)) {
      const needle = { replacement: its, leads };
      let state = 0;
      for (let at = 0; at < spelling.length; at++) {
        const key = state * 0x10000 + spelling.charCodeAt(at);
        state = this.steps.get(key) ?? this.ending.push(undefined) - 1;
        this.steps.set(key, state);
        if (!leads || !this.passing[state]) this.passing[state] = needle;
        const isEnough =
          at >= SURE_PART || (isKey && at >= MIN_PART - 1 && /^\w\w$/.test(spelling.slice(at - 1, at + 1)));
        if (isEnough) this.ending[state] ??= { replacement: its };
      }
      this.ending[state] = needle;
      this.openings[openingAt(spelling, 0)] = 1;
    }
  }

  /** The longest needle at each place, from the left. */
  editsIn(text: string): Edit[] {
    const edits: Edit[] = [];
    if (!this.openings) return edits;
    const hasColours = text.includes("\x1b[") || text.includes("\\u001b[");
    for (let start = 0; start < text.length - 2; start++) {
      if (!hasColours && !this.openings[openingAt(text, start)]) continue;
      let edit: Edit | undefined;
      for (let at = start, state: number | undefined = 0; at < text.length; at++) {
        if (at > start && hasColours) at = afterColours(text, at);
        state = this.steps.get(state * 0x10000 + text.charCodeAt(at));
        if (state === undefined) break;
        const isCut = text.charAt(at + 1) === "…" && at + 1 - start >= MIN_CUT;
        const needle = this.ending[state] ?? (isCut ? this.passing[state] : undefined);
        if (needle && (!needle.leads || (!isWordy(text.charAt(at + 1)) && needle.leads.has(leadAt(text, start)))))
          edit = { start, end: at + 1, text: needle.replacement };
      }
      if (!edit) continue;
      edits.push(edit);
      start = edit.end - 1;
    }
    return edits;
  }
}

/** `grep --color` paints the part of a key that it was asked for. */
const COLOURS = /(?:(?:\p{Cc}|\\{1,8}u001b)\[[\d;]{0,20}[mK]){0,8}/uy;

function afterColours(text: string, at: number): number {
  COLOURS.lastIndex = at;
  return at + (COLOURS.exec(text)?.[0].length ?? 0);
}

function openingAt(text: string, at: number): number {
  return (text.charCodeAt(at) * 1681 + text.charCodeAt(at + 1) * 41 + text.charCodeAt(at + 2)) & 0xffff;
}
