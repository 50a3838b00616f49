// A session that is shared as a file also loses what tells who recorded it, and what cannot be searched. Its secrets
// are numbered, so that a reader can tell them apart.

import { digest } from "../../util/digest";
import { type FieldReader, Masker } from "../../util/secrets/masker";
import { spellings, unescaped } from "../../util/secrets/needles";
import { unsearchableIn } from "../../util/secrets/unsearchable";
import { type Edit, type Find, inOrder, MASKED_KINDS, type MaskedKind } from "../../util/secrets/vocabulary";
import type { ExportReport } from "../files/vocabulary";
import { Homes } from "./homes";
import { identitiesIn, identityReader } from "./identities";

const MAX_CLUES = 12;

const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

/** A short name such as Ada also occurs by chance in the hashes that join a session's records. */
const SHORT_HEX = /^[\da-f]{1,7}$/i;
const notInAHash = (text: string): string => String.raw`(?<![\da-f]{6})${text}(?![\da-f]{6})`;

/** Texts that the user has asked to hide. Each is found in any case of letters, also within a word. */
class Chosen {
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

/** A number stays a number, or else the JSON that it stands in would break. */
function placeholderOf({ kind, value }: Find, number: number): string {
  return /^\d+$/.test(value)
    ? String((kind === "id" ? 88_880_000 : 99_990_000) + number)
    : `MASKED_${kind.toUpperCase()}_${number}`;
}

export class SharingMasker extends Masker {
  readonly homes = new Homes();
  private readonly chosen: Chosen;
  private readonly clues = new Map<MaskedKind, Map<string, string>>(MASKED_KINDS.map((kind) => [kind, new Map()]));

  constructor(kept: Set<string>, hidden: string[] = []) {
    super(kept);
    this.chosen = new Chosen(hidden);
  }

  leaveOut(kind: MaskedKind, content: string): void {
    this.clues.get(kind)?.set(digest(content), "");
  }

  /** After the second pass. */
  report(): NonNullable<ExportReport["masked"]> {
    return [...this.clues].flatMap(([kind, own]) => {
      const all = [...(kind === "home" ? this.homes.found : kind === "text" ? this.chosen.found : own.values())];
      return all.length > 0
        ? { kind, count: all.length, clues: [...new Set(all)].filter(Boolean).slice(0, MAX_CLUES) }
        : [];
    });
  }

  protected override *findsIn(text: string): Generator<Find> {
    this.homes.addThoseIn(text);
    yield* super.findsIn(text);
    yield* identitiesIn(unescaped(text));
  }

  protected override readerOf(field: string): FieldReader | undefined {
    return identityReader(field) ?? super.readerOf(field);
  }

  protected override placeholderFor(find: Find): string {
    const { kind, value, clue, partOf = value } = find;
    const own = this.clues.get(kind) ?? new Map();
    const placeholder =
      this.placeholders.get(value) ?? this.placeholders.get(partOf) ?? placeholderOf(find, own.size + 1);
    if (!own.has(placeholder) && !this.placeholders.has(value)) own.set(placeholder, clue);
    this.placeholders.set(value, placeholder).set(partOf, this.placeholders.get(partOf) ?? placeholder);
    return placeholder;
  }

  protected override isLeftAlone(): boolean {
    return false;
  }

  protected override editsIn(text: string, field: string): Edit[] {
    const unsearchable = unsearchableIn(text, field);
    for (const { kind, start, end } of unsearchable) this.leaveOut(kind, text.slice(start, end));
    return inOrder([
      ...super.editsIn(text, field, unsearchable),
      ...this.homes.editsIn(text),
      ...this.chosen.editsIn(text),
    ]);
  }
}
