// Text as it reads, whatever its styling: the form in which it is indexed and compared.
//
// Part of a text folds to part of the text's fold, so no rule here looks further than a character's neighbours.

export type Span = [start: number, end: number];

const [SPACE, UNDERSCORE, BACKSLASH] = [0x20, 0x5f, 0x5c];
/** Above a character's folded code: it is left out, it takes the spaces beside it, or it may join the one before. */
const [DROPPED, TIGHT, JOINING, KNOWN] = [1 << 16, 1 << 17, 1 << 18, 1 << 19];

const MARK = /[*`~"'‘’‚“”„«»「」『』\p{Cf}\p{Variation_Selector}]/u;
/** Scripts without spaces are wrapped anywhere, and their punctuation has its space built in. */
const NEEDS_NO_SPACE = /[,;:!?()、。《》【】\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\ud840-\ud87f]/u;
const COMBINING = /[\p{M}\u1160-\u11ff]/u;
const PLAIN: Record<string, string> = {
  "。": ".",
  "、": ",",
  "–": "-",
  "‐": "-",
  "−": "-",
  "—": " ",
  "\0": " ",
  ς: "σ",
};

const table = new Int32Array(1 << 16);
/** Allocating an array for a short text takes longer than folding it. */
const scratch = new Uint16Array(1 << 16);
const decoder = new TextDecoder("utf-16le");

function learn(code: number): number {
  const own = String.fromCharCode(code);
  const usual = own.normalize("NFKC");
  const lower = (usual.length === 1 ? usual : own).toLowerCase().charAt(0);
  const plain = PLAIN[lower] ?? lower.replace(/\s/, " ");
  const kind = MARK.test(lower) ? DROPPED : NEEDS_NO_SPACE.test(lower) ? TIGHT : 0;
  table[code] = plain.charCodeAt(0) | kind | (COMBINING.test(own) ? JOINING : 0) | KNOWN;
  return table[code];
}

function isAlphanumeric(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
}

/** Returns the length of the fold. `starts` and `ends` are filled with the place in the source of each of its characters. */
export function foldInPlace(units: Uint16Array, starts?: Int32Array, ends?: Int32Array): number {
  let length = 0;
  let [isSpaced, isAfterTight] = [false, true];
  for (let at = 0; at < units.length; at++) {
    const code = units[at] ?? 0;
    const entry = table[code] || learn(code);
    let unit = entry & 0xffff;
    if (entry & DROPPED) continue;
    if (unit === SPACE) {
      isSpaced = true;
      continue;
    }
    // An underscore within a name and a backslash within a path are no marks.
    if (unit === UNDERSCORE || unit === BACKSLASH) {
      const isInName = unit === BACKSLASH || (!isSpaced && isAlphanumeric(units[length - 1] ?? 0));
      if (!isInName || !isAlphanumeric(units[at + 1] ?? 0)) continue;
    }
    const joined = entry & JOINING && length > 0 && String.fromCharCode(units[length - 1] ?? 0, unit).normalize();
    if (joined && joined.length === 1 && !isSpaced) {
      unit = joined.charCodeAt(0);
      length--;
    } else {
      if (isSpaced && !isAfterTight && !(entry & TIGHT)) units[length++] = SPACE;
      if (starts) starts[length] = at;
    }
    if (ends) ends[length] = at + 1;
    units[length++] = unit;
    isSpaced = false;
    // The second half of a character is of the kind of the first.
    if ((unit & 0xfc00) !== 0xdc00) isAfterTight = (entry & TIGHT) !== 0;
  }
  return length;
}

function fold(source: string, starts?: Int32Array, ends?: Int32Array): string {
  const units = source.length > scratch.length ? new Uint16Array(source.length) : scratch.subarray(0, source.length);
  for (let at = 0; at < units.length; at++) units[at] = source.charCodeAt(at);
  return decoder.decode(units.subarray(0, foldInPlace(units, starts, ends)));
}

/** Without case, Markdown's marks, quotes, wrapping, or the width of punctuation. */
export function foldText(source: string): string {
  return fold(source);
}

export interface Folded {
  text: string;
  /** Where a part of the fold, which neither starts nor ends with a space, stands in the source. */
  spanOf(start: number, length: number): Span;
}

export function foldWithPlaces(source: string): Folded {
  const [starts, ends] = [new Int32Array(source.length), new Int32Array(source.length)];
  return {
    text: fold(source, starts, ends),
    spanOf: (start, length) => [starts[start] ?? 0, ends[start + length - 1] ?? 0],
  };
}

// These patterns look behind only after their first character, which halves their time.

/** A line's number, quote marks, bullet, heading or comment sign; a table's bars; a line break in a string; a typed dash or an ellipsis. */
const BETWEEN_WORDS =
  /^(?: {0,6}\d{1,6}[\t→])?[ \t>]{0,80}(?:(?:[-+•]|#{1,6}|\/\/|\d{1,3}[.)])(?: \[[ xX]\])?(?=\s))?|\|(?<!\S\|)(?!\S)|\\n|<br ?\/?>|-(?:(?<= -)-{0,2}(?=\s)|(?<=\w-)-{1,2}(?=\w))|–(?<= –)(?=\s)|\.{3}|…/gm;
const LINK = /!?\[([^\][]{1,300})\](?:\([^()\n]{0,500}\)|\[[^\][\n]{0,50}\])/g;
/** Inline HTML, an escaped ampersand, a terminal's colours, and a wrap after a hyphen. */
const WITHIN_WORDS =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with an escape
  /<\/?(?:b|i|u|em|strong|code|kbd)>|amp;(?<=&amp;)|\x1b\[[\d;]{0,20}m|(?:\r(?<=\w-\r)\n|\n(?<=\w-\n))[ \t]*/g;

/** The text as it is shown, without its layout and its links' targets. All that is left keeps its place. */
export function withoutLayout(source: string): string {
  return source
    .replace(BETWEEN_WORDS, (found) => " ".repeat(found.length))
    .replace(LINK, (found, words: string) => `${found.startsWith("!") ? "**" : "*"}${words}`.padEnd(found.length, "*"))
    .replace(WITHIN_WORDS, (found) => "*".repeat(found.length));
}

/** The text as it is written, and as it is shown where that differs. */
export function readingsOf(source: string): string[] {
  const shown = withoutLayout(source);
  return shown === source ? [source] : [source, shown];
}
