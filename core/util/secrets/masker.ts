// Masking takes two passes. The first looks through every text for values to hide. The second replaces each of them
// wherever it stands, also where nothing gives it away, so that all channels still say the same and can be joined.

import stripAnsi from "strip-ansi";
import { MASK } from "../masked-text";
import { remembered } from "../memo";
import { commandSecretsIn } from "./commands";
import { editJson } from "./json";
import { randomRunsIn } from "./named/random";
import { fieldReader, namedValuesIn } from "./named-values";
import { Needles, stringsIn, unescaped, withUrlsDecoded } from "./needles";
import { secretlintFinds } from "./secretlint";
import { shapesIn } from "./shapes";
import { unnamedSecretsIn } from "./unnamed";
import { isOpaqueField, unsearchableIn } from "./unsearchable";
import { type Edit, type Editor, edited, type Find, inOrder } from "./vocabulary";

export type FieldReader = (text: string) => Find | undefined;

/** It is no word or number that a session might use for something else. */
function isDistinctive(value: string): boolean {
  if (/^[\p{L}\s_.-]+$/u.test(value))
    return value.length >= 12 && !/^([a-z]{1,11}[\s_.-]){1,2}[a-z]{1,11}$/i.test(value);
  return value.length >= (/^[\d.-]+$/.test(value) ? 12 : 6);
}

/** Those who are told of a file must be able to open it. */
const PATH_FIELD = /^(?:path|project|files|cwd|file_path)$/;
const isPath = (text: string, field: string): boolean => PATH_FIELD.test(field) && !/[=?:]./.test(text.slice(2));

/** Masks secrets, and leaves every line where it is. */
export class Masker {
  /** What it has found, each once. Another masker can `learn` them. */
  readonly finds: Find[] = [];
  /** Whole texts, such as hashes of what has changed, and what they are to be instead. */
  readonly renamed = new Map<string, string>();
  protected readonly placeholders = new Map<string, string>();
  private readonly leads = new Map<string, Set<string> | undefined>();
  private readonly needles = new Needles();
  private readonly surveyed = new Set<string>();
  private readonly edits = new Map<string, Edit[]>();
  private readonly opaqueEdits = new Map<string, Edit[]>();
  private readonly readers = new Map<string, FieldReader | undefined>();

  /** `kept` are the names of the session, its rounds and its calls, by which its records are joined. */
  constructor(private readonly kept = new Set<string>()) {}

  /** For the first pass. */
  readonly survey: Editor = (text, field) => {
    const named = this.fieldFind(text, field);
    if (named) this.learn(named);
    if (text.length < 6 || this.surveyed.has(text)) return [];
    this.surveyed.add(text);
    for (const find of this.findsIn(edited(text, inOrder(unsearchableIn(text, field))))) this.learn(find);
    return [];
  };

  /** For the second pass. */
  readonly mask: Editor = (text, field) => {
    const value = this.fieldFind(text, field)?.value;
    const whole = value === undefined ? this.renamed.get(text) : this.placeholders.get(value);
    if (whole) return [{ start: text.length - (value ?? text).length, end: text.length, text: whole }];
    if (text.length < 3 || this.isLeftAlone(text, field)) return [];
    return remembered(isOpaqueField(field) ? this.opaqueEdits : this.edits, text, () => this.editsIn(text, field));
  };

  learn(find: Find): void {
    const { kind, value, lead, isDoubtful } = find;
    if (this.kept.has(value) || /^MASKED_/.test(value) || value.includes(MASK)) return;
    const placeholder = this.placeholderFor(find);
    const isNew = !this.leads.has(value);
    const known = this.leads.get(value);
    const leads = isDistinctive(value) && !isDoubtful ? undefined : (known ?? new Set<string>());
    if (!isNew && (!known || (leads && (lead === undefined || leads.has(lead))))) return;
    if (lead !== undefined) leads?.add(lead);
    this.leads.set(value, leads);
    const isKey = kind === "secret" && !isDoubtful && /^[\w+/=.-]{24,}$/.test(value);
    if (isNew || !leads) this.needles.add(value, placeholder, { leads, isKey });
    this.finds.push(find);
    this.edits.clear();
    this.opaqueEdits.clear();
  }

  /** Both passes, for a text. */
  maskText(text: string): string {
    this.survey(text, "");
    return edited(text, this.mask(text, ""));
  }

  /** Both passes, for every text in what Reins has derived. Its own names for fields, such as `key`, tell of no secret. */
  maskData<Data extends object>(data: Data): Data {
    editJson(data, (text, field) => this.survey(text, isOpaqueField(field) ? field : ""));
    return Object.assign(Array.isArray(data) ? [] : {}, data, editJson(data, this.mask));
  }

  protected *findsIn(text: string): Generator<Find> {
    const plain = withUrlsDecoded(stripAnsi(unescaped(text)));
    yield* shapesIn(plain);
    yield* commandSecretsIn(plain);
    yield* namedValuesIn(plain);
    for (const string of stringsIn(text)) yield* namedValuesIn(stripAnsi(unescaped(string)));
    yield* unnamedSecretsIn(plain);
    if (plain.length >= 20) yield* secretlintFinds(plain);
  }

  protected readerOf(field: string): FieldReader | undefined {
    return fieldReader(field);
  }

  protected placeholderFor({ value }: Find): string {
    this.placeholders.set(value, MASK);
    return MASK;
  }

  protected isLeftAlone(text: string, field: string): boolean {
    return this.kept.has(text) || isPath(text, field);
  }

  /** `first` are edits that others have made. */
  protected editsIn(text: string, _field: string, first: Edit[] = []): Edit[] {
    const known = inOrder([...first, ...this.needles.editsIn(text)]);
    return inOrder([...known, ...this.randomIn(text, known)]);
  }

  /** These need no first pass, as they look the same everywhere. Only what lies between the known values is searched. */
  private *randomIn(text: string, known: Edit[]): Generator<Edit> {
    for (let order = 0; order <= known.length; order++) {
      const from = known[order - 1]?.end ?? 0;
      for (const { start, value } of randomRunsIn(text.slice(from, known[order]?.start))) {
        if (this.kept.has(value)) continue;
        const placeholder = this.placeholderFor({ kind: "secret", value, clue: "random text" });
        yield { start: from + start, end: from + start + value.length, text: placeholder };
      }
    }
  }

  private fieldFind(text: string, field: string): Find | undefined {
    if (!this.readers.has(field)) this.readers.set(field, this.readerOf(field));
    const read = this.readers.get(field);
    return read && text.length < 4000 && !text.includes("\n") && !isOpaqueField(field) ? read(text) : undefined;
  }
}

/** For a text that belongs to no session. */
export const maskText = (text: string): string => new Masker().maskText(text);

/** They are not masked, as they lead to a report's evidence. */
export function idsInReport(report: object): Set<string> {
  const ids = new Set<string>();
  editJson(report, (text, field) => {
    if (/^(?:id|session|round)$/.test(field)) ids.add(text);
    return [];
  });
  return ids;
}

/** For a report that Reins has made. */
export function maskReport<Report extends object>(report: Report): Report {
  return new Masker(idsInReport(report)).maskData(report);
}
