// Masking takes two passes. The first looks through every text for values to hide. The second replaces each of them
// wherever it stands, also where nothing gives it away, so that all channels still say the same and can be joined.

import stripAnsi from "strip-ansi";
import { digest } from "../../digest";
import { type ExportReport, MASKED_KINDS, type MaskedKind, MIN_HIDDEN } from "../vocabulary";
import { Chosen } from "./chosen";
import { Homes } from "./homes";
import { isTellingName, namedValue, namedValuesIn } from "./named";
import { nearbyValuesIn } from "./nearby";
import { Needles, unescaped } from "./needles";
import { randomRunsIn } from "./random";
import { secretlintFinds } from "./secretlint";
import { shapesIn } from "./shapes";
import { isOpaqueField, unsearchableIn } from "./unsearchable";
import { type Edit, type Editor, edited, type Find } from "./vocabulary";

const MAX_CLUES = 12;

/** It is no word or number that a session might use for something else. */
function isDistinctive(value: string): boolean {
  if (/^[\p{L}\s_.-]+$/u.test(value))
    return value.length >= 12 && !/^([a-z]{1,11}[\s_.-]){1,2}[a-z]{1,11}$/i.test(value);
  return value.length >= (/^[\d.-]+$/.test(value) ? 12 : 6);
}

/** A number stays a number, or else the JSON that it stands in would break. */
function placeholderOf({ kind, value }: Find, number: number): string {
  return /^\d+$/.test(value)
    ? String((kind === "id" ? 88_880_000 : 99_990_000) + number)
    : `MASKED_${kind.toUpperCase()}_${number}`;
}

/** An edit that runs on from within another makes that one longer, so that nothing of either is left. */
function inOrder(edits: Edit[]): Edit[] {
  const merged: Edit[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && edit.start < last.end) last.end = Math.max(last.end, edit.end);
    else merged.push(edit);
  }
  return merged;
}

export class Masker {
  readonly homes = new Homes();
  /** Whole texts, such as hashes of what has changed, and what they are to be instead. */
  readonly renamed = new Map<string, string>();
  private readonly chosen: Chosen;
  private readonly needles = new Needles();
  private readonly finds: Find[] = [];
  private readonly placeholders = new Map<string, string>();
  private readonly clues = new Map<MaskedKind, Map<string, string>>(MASKED_KINDS.map((kind) => [kind, new Map()]));
  private readonly texts = new Map<string, Edit[] | undefined>();
  private readonly fields = new Map<string, boolean>();
  private readonly searched: string[] = [];

  /** `kept` are the names of the session, its rounds and its calls, by which its records are joined. */
  constructor(
    private readonly kept: Set<string>,
    hidden: string[] = [],
  ) {
    this.chosen = new Chosen(hidden);
  }

  /** For the first pass. */
  readonly survey: Editor = (text, field) => {
    const named = this.isTelling(field) && namedValue(field, text, true);
    if (named && text.length < 4000 && !text.includes("\n")) this.finds.push(named);
    if (text.length < 6 || (!isOpaqueField(field) && this.texts.has(text))) return [];
    this.texts.set(text, undefined);
    const readable = edited(text, inOrder(unsearchableIn(text, field)));
    const plain = stripAnsi(unescaped(readable));
    this.homes.addThoseIn(readable);
    for (const finds of [shapesIn(plain), namedValuesIn(plain), nearbyValuesIn(plain)])
      for (const find of finds) this.finds.push(find);
    if (plain.length >= 20) this.searched.push(plain);
    return [];
  };

  /** Between the passes. */
  async settle(): Promise<void> {
    const added = new Set<string>();
    for (const find of [...this.finds, ...(await secretlintFinds(this.searched.splice(0)))]) {
      const { kind, value, clue, lead, partOf = value } = find;
      if (this.kept.has(value) || /^(MASKED_|\[masked])/.test(value)) continue;
      const own = this.clues.get(kind) ?? new Map();
      const placeholder =
        this.placeholders.get(value) ?? this.placeholders.get(partOf) ?? placeholderOf(find, own.size + 1);
      if (!own.has(placeholder) && !this.placeholders.has(value)) own.set(placeholder, clue);
      this.placeholders.set(value, placeholder).set(partOf, this.placeholders.get(partOf) ?? placeholder);
      const before = isDistinctive(value) ? "" : lead;
      if (before === undefined || added.has(before + value)) continue;
      added.add(before + value);
      this.needles.add(before + value, before + placeholder, kind === "secret" && /^[\w+/=.-]{24,}$/.test(value));
    }
  }

  /** For the second pass. */
  readonly mask: Editor = (text, field) => {
    const value = this.isTelling(field) ? namedValue(field, text, true)?.value : undefined;
    const whole = value === undefined ? this.renamed.get(text) : this.placeholders.get(value);
    if (whole) return [{ start: text.length - (value ?? text).length, end: text.length, text: whole }];
    if (text.length < MIN_HIDDEN) return [];
    if (isOpaqueField(field)) return this.editsIn(text, field);
    const edits = this.texts.get(text) ?? this.editsIn(text, field);
    this.texts.set(text, edits);
    return edits;
  };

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

  private editsIn(text: string, field: string): Edit[] {
    const unsearchable = unsearchableIn(text, field);
    for (const { kind, start, end } of unsearchable) this.leaveOut(kind, text.slice(start, end));
    const known = inOrder([...unsearchable, ...this.needles.editsIn(text)]);
    return inOrder([
      ...known,
      ...this.randomIn(text, known),
      ...this.homes.editsIn(text),
      ...this.chosen.editsIn(text),
    ]);
  }

  /** These need no first pass, as they look the same everywhere. Only what lies between the known values is searched. */
  private *randomIn(text: string, known: Edit[]): Generator<Edit> {
    const own = this.clues.get("secret") ?? new Map();
    for (let order = 0; order <= known.length; order++) {
      const from = known[order - 1]?.end ?? 0;
      for (const { start, value } of randomRunsIn(text.slice(from, known[order]?.start))) {
        if (this.kept.has(value)) continue;
        const find: Find = { kind: "secret", value, clue: "random text" };
        const placeholder = this.placeholders.get(value) ?? placeholderOf(find, own.size + 1);
        if (!this.placeholders.has(value)) own.set(placeholder, find.clue);
        this.placeholders.set(value, placeholder);
        yield { start: from + start, end: from + start + value.length, text: placeholder };
      }
    }
  }

  private isTelling(field: string): boolean {
    const isTelling = this.fields.get(field) ?? isTellingName(field);
    this.fields.set(field, isTelling);
    return isTelling;
  }
}
