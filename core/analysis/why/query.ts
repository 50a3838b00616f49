// A query is plain text, found however it is styled or wrapped. No character is special.

import { LRUCache } from "lru-cache";
import { once } from "../../util/collections";
import { foldText, foldWithPlaces, readingsOf, type Span, withoutLayout } from "../../util/fold";
import { remembered } from "../../util/memo";
import { estimateTokens, placesOf } from "../../util/text";

const MAX_QUERY_CHARS = 2000;
const EXCERPT_MARGIN = 90;
const REMEMBERED_CHARS = 4_000_000;

export interface Excerpt {
  excerpt: string;
  /** Where the match starts and ends in it. */
  match: Span;
}

/** With fewer, what is left of a query without its bullet or its full stop would be found everywhere. */
const MIN_TRIMMED_TOKENS = 3;
const FULL_STOP = /(?<=[\p{L}\p{N}][*_`"”)]{0,3})[.!。！][*_`"”]{0,3}$/u;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const EMPHASIS = /(\*{1,3}|_{1,2}|~~)(?![\s/.*])(.{0,300}?[^\s/*])\1/gs;
const BULLET = /^\s*\* (?=\S)/gm;
const MARK = /[*_~`"'‘’“”「」]/;
const MAX_MARKS = 2;

export class Query {
  readonly text: string;
  /** The folded texts to look for, the closest first. None where the query has only marks, and is looked for as it is. */
  readonly forms: string[];
  /** Marks that are no emphasis are meant, as in `*.ts` and `_id`. */
  private readonly meant: string[];
  /** The marks with which it starts and ends. */
  private readonly edges: [string, string];
  /** The sessions of a project have the same files, and the requests of a session the same texts. */
  private readonly found = new LRUCache<string, Span[]>({
    maxSize: REMEMBERED_CHARS,
    sizeCalculation: (_spans, source) => source.length + 1,
  });

  constructor(given: string) {
    this.text = given.trim();
    const shown = withoutLayout(this.text);
    // A wide full stop has no space after it, though one that is typed in its place may have.
    const widened = WIDE.test(shown) ? [shown.replace(/\.\s+/g, "。")] : [];
    const trimmed = [this.text, shown, ...widened]
      .flatMap((form) => [form, form.replace(FULL_STOP, "")])
      .map(foldText)
      .filter((form) => estimateTokens(form) >= MIN_TRIMMED_TOKENS);
    const { text, spanOf } = foldWithPlaces(this.text);
    this.forms = text === "" ? [] : [...new Set([text, ...trimmed])];
    const [start, end] = spanOf(0, text.length);
    this.edges = [this.text.slice(0, start), this.text.slice(end)];
    const bare = this.text.replace(BULLET, "").replace(EMPHASIS, "$2").replace(EMPHASIS, "$2");
    this.meant = bare.match(/[*_~]/g) ?? [];
  }

  /** In order, and apart from one another. */
  matches(source: string): readonly Span[] {
    return remembered(this.found, source, () => {
      const found = [...this.spansIn(source)].sort((a, b) => a[0] - b[0] || b[1] - a[1]);
      const apart: Span[] = [];
      for (const span of found) if (span[0] >= (apart.at(-1)?.[1] ?? 0)) apart.push(span);
      return apart;
    });
  }

  isIn(source: string): boolean {
    return this.matches(source).length > 0;
  }

  private *spansIn(source: string): Generator<Span> {
    if (this.forms.length === 0) {
      for (const at of placesOf(this.text, source)) yield [at, at + this.text.length];
      return;
    }
    for (const reading of readingsOf(source)) {
      const text = foldText(reading);
      const placed = once(() => foldWithPlaces(reading));
      for (const form of this.forms)
        for (let at = text.indexOf(form); at >= 0; ) {
          const span = this.withMarks(source, placed().spanOf(at, form.length));
          if (span) yield span;
          at = text.indexOf(form, at + (span ? form.length : 1));
        }
    }
  }

  /** The span with the marks at its edges, where the query has such. Undefined where it lacks one that is meant. */
  private withMarks(source: string, [start, end]: Span): Span | undefined {
    const reach = (edge: string, beside: number, step: 1 | -1): number => {
      let length = 0;
      for (let taken = 0; edge !== "" && taken < edge.length + MAX_MARKS; taken++) {
        const character = source[beside + taken * step] ?? "a";
        if (MARK.test(character)) length = taken + 1;
        else if (taken >= edge.length || !edge.includes(character)) break;
      }
      return length;
    };
    const [from, to] = [start - reach(this.edges[0], start - 1, -1), end + reach(this.edges[1], end, 1)];
    const found = source.slice(from, to);
    let position = 0;
    for (const mark of this.meant) {
      position = found.indexOf(mark, position) + 1;
      if (position === 0) return undefined;
    }
    return [from, to];
  }
}

export function parseQuery(given: string): Query | { problem: string } {
  if (given.trim() === "") return { problem: "Give some text to look for." };
  if (given.length > MAX_QUERY_CHARS)
    return { problem: `Look for at most ${MAX_QUERY_CHARS} characters. One sentence is enough.` };
  return new Query(given);
}

/** The match within its line. */
export function excerptOf(source: string, [start, end]: Span, margin = EXCERPT_MARGIN): Excerpt {
  const oneLine = (text: string): string => text.replace(/\s+/g, " ").toWellFormed();
  const before =
    source
      .slice(Math.max(0, start - margin - 1), start)
      .split("\n")
      .at(-1) ?? "";
  const after = source
    .slice(end, end + EXCERPT_MARGIN + 1)
    .split("\n", 1)
    .join();
  const lead = oneLine(before.length > margin ? `…${before.slice(1)}` : before).trimStart();
  const found = oneLine(source.slice(start, end));
  const rest = oneLine(after.length > EXCERPT_MARGIN ? `${after.slice(0, -1)}…` : after).trimEnd();
  return { excerpt: lead + found + rest, match: [lead.length, lead.length + found.length] };
}
