// A session that is shared as a file also loses what tells who recorded it, and what cannot be searched. Its secrets
// are numbered, so that a reader can tell them apart.

import { digest } from "../../util/digest";
import { type FieldReader, Masker } from "../../util/secrets/masker";
import { spellings, unescaped } from "../../util/secrets/needles";
import { unsearchableIn } from "../../util/secrets/unsearchable";
import { type Edit, type Find, inOrder, leadAt, MASKED_KINDS, type MaskedKind } from "../../util/secrets/vocabulary";
import type { ExportReport } from "../files/vocabulary";
import { Homes } from "./homes";

// What names a person, an account or a machine. It is masked in a session that is shared as a file.

const ID =
  /((account|(^|[^a-z])org|organi[sz]ation|device|installation|machine|user|tenant|anonymous|subscription|workspace)[_.-]?(uu)?id|safety_identifier|openai-(organization|project))$/i;
/** Fields of telemetry that name a person or a machine, in however plain a word. */
const IDENTITY = /^(host\.(name|id)|user\.(name|full_name|id|account_id)|process\.owner)$/;
const NAMED =
  /(?<![\w.-])([\w.-]{2,70})(?<=id|identifier|organization|project|name|owner)(?:["'\]]{0,2} {0,9}(?:=>|[:=]) {0,9}|>|(?<=--[\w-]+) )["']?([\w-]{3,200})/gi;

const SHAPES: [clue: string, pattern: RegExp][] = [
  ["user id", /\buser_([0-9a-f]{64})/g],
  ["account id", /_account_([0-9a-f-]{36})/g],
  ["AWS account", /\barn:aws[\w-]{0,10}:[\w-]{1,40}:[\w-]{0,30}:(\d{12})\b/g],
];

const EMAIL =
  /(?<![\p{sc=Latin}\d_.+-])[\p{sc=Latin}\d_][\p{sc=Latin}\d_.+-]{0,63}(?:@|%40)(?:[\p{sc=Latin}\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])/gu;
/** Those of machines, and file names such as `logo@2x.png`. */
const NOBODY = /^(git|no-?reply)@|\.(png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|tgz|service|timer|socket)$/i;

/** It gives the reader of a field's values, if its name is that of an id. */
function identityReader(field: string): ((value: string) => Find | undefined) | undefined {
  const isPlain = IDENTITY.test(field);
  if (!isPlain && !ID.test(field)) return undefined;
  return (value) =>
    (isPlain ? value.length >= 3 : /^(?=.*\d)[\w-]{8,}$/.test(value) && !value.includes("_session_"))
      ? { kind: "id", value, clue: field }
      : undefined;
}

function* identitiesIn(text: string): Generator<Find> {
  for (const [clue, pattern] of SHAPES)
    for (const { 1: value = "" } of text.matchAll(pattern)) yield { kind: "id", clue, value };
  for (const { 0: whole, 1: name = "", 2: value = "", index } of text.matchAll(NAMED)) {
    const found = identityReader(name)?.(value);
    if (found) yield { ...found, lead: leadAt(text, index + whole.length - value.length) };
  }
  if (!text.includes("@") && !text.includes("%40")) return;
  for (const { 0: found, index } of text.matchAll(EMAIL)) {
    const value = found.replace("%40", "@");
    const isInUrl = /:\/\/[^\s/?"']*$/.test(text.slice(Math.max(0, index - 300), index));
    if (!isInUrl && !NOBODY.test(value)) yield { kind: "email", value, clue: value.replace(/(?<=^.).*(?=@)/, "…") };
  }
}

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
