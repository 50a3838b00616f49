// A query is plain text. Case, and how it is spaced or wrapped, do not count; no character is special.

import { escapeRegExp } from "../../util/text";

const MAX_QUERY_CHARS = 2000;
const EXCERPT_MARGIN = 90;

export interface Excerpt {
  excerpt: string;
  /** Where the match starts and ends in it. */
  match: [start: number, end: number];
}

/** The form in which texts are indexed. */
export function foldText(text: string): string {
  return text
    .toWellFormed()
    .normalize()
    .toLowerCase()
    .replace(/[\s\0]{2,}|[^\S ]|\0/g, " ");
}

export class Query {
  readonly text: string;
  private readonly pattern: RegExp;

  constructor(given: string) {
    this.text = given.trim();
    const literal = (form: string): string => escapeRegExp(this.text.normalize(form)).replace(/\s+/g, "\\s+");
    this.pattern = new RegExp([...new Set([literal("NFC"), literal("NFD")])].join("|"), "giu");
  }

  /** Each match as its start and end. */
  matches(source: string): [number, number][] {
    return [...source.matchAll(this.pattern)].map(({ index, 0: found }) => [index, index + found.length]);
  }

  isIn(source: string): boolean {
    return source.search(this.pattern) >= 0;
  }
}

export function parseQuery(given: string): Query | { problem: string } {
  if (given.trim() === "") return { problem: "Give some text to look for." };
  if (given.length > MAX_QUERY_CHARS)
    return { problem: `Look for at most ${MAX_QUERY_CHARS} characters. One sentence is enough.` };
  return new Query(given);
}

/** The match within its line. */
export function excerptOf(source: string, [start, end]: [number, number]): Excerpt {
  const oneLine = (text: string): string => text.replace(/\s+/g, " ").toWellFormed();
  const before =
    source
      .slice(Math.max(0, start - EXCERPT_MARGIN - 1), start)
      .split("\n")
      .at(-1) ?? "";
  const after = source
    .slice(end, end + EXCERPT_MARGIN + 1)
    .split("\n", 1)
    .join();
  const lead = oneLine(before.length > EXCERPT_MARGIN ? `…${before.slice(1)}` : before).trimStart();
  const found = oneLine(source.slice(start, end));
  const rest = oneLine(after.length > EXCERPT_MARGIN ? `${after.slice(0, -1)}…` : after).trimEnd();
  return { excerpt: lead + found + rest, match: [lead.length, lead.length + found.length] };
}
