// The terms of the search index. A text that holds a query has all of the query's terms.
//
// Each character of a word gives a term of three. Those alone are in most long texts, so each space gives
// another, from the characters on both sides of it. All are spelt outside ASCII, which SQLite takes for parts of words.

import { foldInPlace, readingsOf } from "../../util/fold";

const SPACE = 0x20;
const [LEAD, TRAIL] = [3, 4];
const JOINT_MARK = 0x2000;
const MIXER = 0x9e3779b1 | 0;
const SLOT_BITS = 16;
/** Three codes below this make one number. */
const SMALL = 0x400;

/** A term is written once for each text, as far as this table remembers. */
const written = new Int32Array(1 << SLOT_BITS);
const scratch = Buffer.allocUnsafeSlow(1 << 19);

const bytesOf = (text: string): Buffer => Buffer.from(text, "utf16le");
const codesIn = ({ buffer, byteOffset, length }: Buffer): Uint16Array =>
  new Uint16Array(buffer, byteOffset, length / 2);

function spelt(code: number): number {
  return code < 0x100 ? code + 0x100 : code >= 0xd800 ? code - 0x8000 : code;
}

/** Each term is three code units, and has a space after it. A word's last terms are padded with spaces. */
function termsOf(folded: Buffer[]): string {
  const codes = codesIn(Buffer.concat([...folded, bytesOf("  ")]));
  const end = codes.length - 2;
  const units = end * 8 > scratch.length ? Buffer.allocUnsafeSlow(end * 8) : scratch;
  const terms = new Uint16Array(units.buffer);
  const unusedBits = Math.max(32 - SLOT_BITS, Math.clz32(end) - 1);
  written.fill(0, 0, 2 ** (32 - unusedBits));
  let length = 0;
  for (let at = 0; at < end; at++) {
    let first = codes[at] ?? SPACE;
    let second = codes[at + 1] ?? SPACE;
    let third = second === SPACE ? SPACE : (codes[at + 2] ?? SPACE);
    let key = (first | second | third) < SMALL ? (first * SMALL + second) * SMALL + third : 0;
    if (first === SPACE) {
      if (at < LEAD || at + TRAIL > end) continue;
      let hash = 0;
      for (let index = at - LEAD; index < at + TRAIL; index++) hash = Math.imul(hash ^ (codes[index] ?? 0), MIXER);
      first = JOINT_MARK;
      second = hash >>> 25;
      third = (hash >>> 18) & 0x7f;
      key = ~(hash >>> 18);
    }
    const slot = Math.imul(key, MIXER) >>> unusedBits;
    if (key !== 0 && written[slot] === key) continue;
    written[slot] = key;
    terms[length++] = spelt(first);
    terms[length++] = spelt(second);
    terms[length++] = spelt(third);
    terms[length++] = SPACE;
  }
  return units.toString("utf16le", 0, length * 2);
}

export function termsOfText(text: string): string {
  const [first = bytesOf(""), shown] = readingsOf(text)
    .map(bytesOf)
    .map((bytes) => bytes.subarray(0, 2 * foldInPlace(codesIn(bytes))));
  return termsOf(shown && !shown.equals(first) ? [first, bytesOf(" "), shown] : [first]);
}

/** Of one of a query's forms, the most telling first. Words too short for a whole term give the starts of terms. */
export function termsOfQuery(form: string): { terms: string[]; areStarts: boolean } {
  const [joints, whole, starts] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const term of termsOf([bytesOf(form)])
    .split(" ")
    .slice(0, -1)) {
    const known = term.replaceAll(String.fromCharCode(spelt(SPACE)), "");
    if (term.charCodeAt(0) === JOINT_MARK) joints.add(term);
    else (known === term ? whole : starts).add(known);
  }
  const terms = [...joints, ...whole];
  if (terms.length > 0) return { terms, areStarts: false };
  const pairs = [...starts].filter(({ length }) => length > 1);
  return { terms: pairs.length > 0 ? pairs : [...starts], areStarts: true };
}
