// The parts of a Python regex that match one character.

/** Steps through a pattern. */
export class Scanner {
  private position = 0;

  constructor(private readonly source: string) {}

  get rest(): string {
    return this.source.slice(this.position);
  }

  /** Passes over what `expected`, which is anchored, matches here. */
  take(expected: RegExp): RegExpMatchArray | undefined {
    const found = this.rest.match(expected) ?? undefined;
    this.position += found?.[0].length ?? 0;
    return found;
  }

  character(): string {
    return this.take(/^./su)?.[0] ?? this.fail("it ends too early");
  }

  fail(cause: string): never {
    throw new Error(`${cause}, at character ${this.position}`);
  }
}

export interface CharacterMode {
  isAscii: boolean;
  /** Both cases must be spelled out, as JavaScript can ignore case only for a whole pattern. */
  spellsCases: boolean;
}

type Range = [first: number, last: number];

const CATEGORIES: Record<string, { ascii: string; unicode: string }> = {
  d: { ascii: "0-9", unicode: "\\p{Nd}" },
  w: { ascii: "\\w", unicode: "\\p{L}\\p{N}_" },
  s: { ascii: "\\t-\\r ", unicode: "\\t-\\r\\x1c-\\x20\\x85\\p{Z}" },
};
const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
/** No character after these has a case. */
const LAST_CASED = { ascii: 0x7f, unicode: 0x1e943 };

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function spelled(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

function otherCases([first, last]: Range, { isAscii }: CharacterMode): number[] {
  const codes: number[] = [];
  for (let code = first; code <= Math.min(last, LAST_CASED[isAscii ? "ascii" : "unicode"]); code++) {
    const character = String.fromCodePoint(code);
    const twins = [character.toLowerCase(), character.toUpperCase()].filter((twin) => twin.length === character.length);
    codes.push(...twins.map(codeOf).filter((twin) => twin < first || twin > last));
  }
  return codes;
}

function members(range: Range, mode: CharacterMode): string {
  const twins = mode.spellsCases ? otherCases(range, mode) : [];
  return [...new Set(range)].map(spelled).join("-") + twins.map(spelled).join("");
}

export function literal(code: number, mode: CharacterMode): string {
  return `[${members([code, code], mode)}]`;
}

/** `\d`, `\w`, `\s` or their capitals, by the letter. */
export function category(letter: string, { isAscii }: CharacterMode): string {
  const lower = letter.toLowerCase();
  return `[${lower === letter ? "" : "^"}${CATEGORIES[lower]?.[isAscii ? "ascii" : "unicode"]}]`;
}

function escapedCode(scanner: Scanner): number {
  const hex = scanner.take(/^(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/)?.[0].slice(1);
  const digits = hex ?? scanner.take(/^[0-7]{1,3}/)?.[0];
  if (digits !== undefined) {
    const code = Number.parseInt(digits, hex ? 16 : 8);
    return code <= (hex ? 0x10ffff : 0xff) ? code : scanner.fail("an escape is out of range");
  }
  const character = scanner.character();
  if (character === "N") scanner.fail("Reins does not know characters by name (\\N)");
  if (!/[a-zA-Z0-9]/.test(character)) return codeOf(character);
  return CONTROLS[character] ?? scanner.fail(`bad escape \\${character}`);
}

/** The code of one character, or the set that a category stands for. */
export function readCharacter(scanner: Scanner, mode: CharacterMode): number | string {
  const letter = scanner.take(/^\\([dws])/i)?.[1];
  if (letter) return category(letter, mode);
  return scanner.take(/^\\/) ? escapedCode(scanner) : codeOf(scanner.character());
}

/** From after its opening bracket. */
export function readSet(scanner: Scanner, mode: CharacterMode): string {
  const isNegated = scanner.take(/^\^/) !== undefined;
  let listed = "";
  const complements: string[] = [];
  do {
    if (scanner.rest === "") scanner.fail("a [ is never closed");
    const first = readCharacter(scanner, mode);
    if (scanner.take(/^-(?=[^\]])/)) {
      const last = readCharacter(scanner, mode);
      if (typeof first === "string" || typeof last === "string" || last < first) scanner.fail("bad character range");
      listed += members([first, last], mode);
    } else if (typeof first === "number") listed += members([first, first], mode);
    else if (first.startsWith("[^")) complements.push(first);
    else listed += first.slice(1, -1);
  } while (!scanner.take(/^\]/));
  if (complements.length === 0) return `[${isNegated ? "^" : ""}${listed}]`;
  // As a lookahead, sets that overlap leave nothing to backtrack into.
  return `(?:(?${isNegated ? "!" : "="}${[`[${listed}]`, ...complements].join("|")})[^])`;
}
