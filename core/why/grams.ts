// The terms of the search index. A text that holds a query has all of the query's terms.
//
// Each character of a word gives a term of three. Those alone are in most long texts, so each space gives
// another, from the characters on both sides of it. All are spelt outside ASCII, which SQLite takes for parts of words.

import { foldText } from "./query";

const SPACE = 0x20;
const [LEAD, TRAIL] = [3, 4];
const JOINT_MARK = 0x2000;
const SLOTS = 1 << 16;

/** A term is written once for each text, as far as this table remembers. */
const written = { terms: new Float64Array(SLOTS), texts: new Uint32Array(SLOTS), text: 0 };

function spelt(code: number): number {
  return code < 0x100 ? code + 0x100 : code >= 0xd800 ? code - 0x8000 : code;
}

/** Calls `found` with the three code units of each term. A word's last terms are padded with spaces. */
function eachTerm(folded: string, found: (first: number, second: number, third: number) => void): void {
  for (let at = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    if (code !== SPACE) {
      const second = folded.charCodeAt(at + 1) || SPACE;
      const third = second === SPACE ? SPACE : folded.charCodeAt(at + 2) || SPACE;
      found(spelt(code), spelt(second), spelt(third));
      continue;
    }
    if (at < LEAD || at + TRAIL > folded.length) continue;
    let hash = 0;
    for (let index = at - LEAD; index < at + TRAIL; index++)
      hash = Math.imul(hash ^ folded.charCodeAt(index), 0x9e3779b1);
    found(JOINT_MARK, 0x100 + (hash >>> 25), 0x100 + ((hash >>> 18) & 0x7f));
  }
}

/** With a space after each. */
export function termsOfText(text: string): string {
  const folded = foldText(text);
  const units = new Uint16Array(folded.length * 4);
  const { terms, texts } = written;
  const current = ++written.text;
  let length = 0;
  eachTerm(folded, (first, second, third) => {
    const term = (first * 0x10000 + second) * 0x10000 + third;
    const slot = Math.imul(Math.imul((first << 16) | second, 0x85ebca6b) ^ third, 0x9e3779b1) >>> 16;
    if (texts[slot] === current && terms[slot] === term) return;
    texts[slot] = current;
    terms[slot] = term;
    units[length++] = first;
    units[length++] = second;
    units[length++] = third;
    units[length++] = SPACE;
  });
  return Buffer.from(units.buffer, 0, length * 2).toString("utf16le");
}

/** The most telling first. A query of words too short for a whole term gives the starts of terms. */
export function termsOfQuery(query: string): { terms: string[]; areStarts: boolean } {
  const [joints, whole, starts] = [new Set<string>(), new Set<string>(), new Set<string>()];
  eachTerm(foldText(query), (...units) => {
    const known = units.filter((unit) => unit !== spelt(SPACE));
    if (units[0] === JOINT_MARK) joints.add(String.fromCharCode(...units));
    else (known.length === units.length ? whole : starts).add(String.fromCharCode(...known));
  });
  const terms = [...joints, ...whole];
  if (terms.length > 0) return { terms, areStarts: false };
  const pairs = [...starts].filter(({ length }) => length > 1);
  return { terms: pairs.length > 0 ? pairs : [...starts], areStarts: true };
}
