// Texts that the user has asked to hide. Each is found in any case of letters, also within a word.

import { spellings } from "../../util/secrets/needles";
import type { Edit } from "../../util/secrets/vocabulary";

const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** A short name such as Ada also occurs by chance in the hashes that join a session's records. */
const SHORT_HEX = /^[\da-f]{1,7}$/i;
const notInAHash = (text: string): string => String.raw`(?<![\da-f]{6})${text}(?![\da-f]{6})`;

export class Chosen {
  /** Those that were met in a text. */
  readonly found = new Set<string>();
  private readonly patterns: [text: string, pattern: RegExp][];

  constructor(texts: string[]) {
    this.patterns = [...new Set(texts)].map((text) => {
      const cases = [text, text.toLowerCase(), text.toUpperCase()];
      const all = new Set(cases.flatMap((one) => [...spellings(one, "").keys()]));
      const source = [...all].map(literal).join("|");
      return [text, new RegExp(SHORT_HEX.test(text) ? notInAHash(text) : source, "gi")];
    });
  }

  editsIn(text: string): Edit[] {
    return this.patterns.flatMap(([own, pattern], order) =>
      Array.from(text.matchAll(pattern), ({ 0: { length }, index }) => {
        this.found.add(own);
        return { start: index, end: index + length, text: `MASKED_TEXT_${order + 1}` };
      }),
    );
  }
}
