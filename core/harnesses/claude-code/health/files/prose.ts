// The lines of an instruction file that the model reads as instructions. A Markdown parser would take seconds on a
// large harness, and all that is wanted here is to leave out front matter, comments and fenced code.

import { LRUCache } from "lru-cache";
import { blankComments, blankFrontMatter } from "../../../../util/markdown-file";
import { remembered } from "../../../../util/memo";

export interface ProseLine {
  line: number;
  text: string;
  /** The headings that it stands under, the outermost first. */
  headings: string[];
  /** Of a list item or a table row, the line that brings it in: one that ends in a colon, or the table's head. */
  lead: string;
}

/** Longer lines are data, and would make the patterns that read them slow. */
const MAX_LINE_CHARS = 4000;
const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)/;
const HEADING = /^(#{1,6})\s*(\S.*)/;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

export function withoutBullet(text: string): string {
  return text.replace(BULLET, "").trim();
}

function read(source: string): ProseLine[] {
  const body = blankFrontMatter(source.replace(/^\ufeff/, ""));
  const lines = (body.includes("<!--") ? blankComments(body).replaceAll("\0", "") : body).split(/\r?\n/);
  const found: ProseLine[] = [];
  let [fence, headings]: [string, string[]] = ["", []];
  let leads: { text: string; indent: number }[] = [];
  for (const [index, text] of lines.entries()) {
    if (text.length > MAX_LINE_CHARS) continue;
    const [, marks = "", info = ""] = text.match(FENCE) ?? [];
    if (fence || marks) {
      fence = !fence ? marks : marks.startsWith(fence) && info.trim() === "" ? "" : fence;
      continue;
    }
    const trimmed = text.trim();
    if (trimmed === "") continue;
    const [, hashes, title = ""] = text.match(HEADING) ?? [];
    if (hashes) headings = [...Array.from(hashes.slice(1), (_, depth) => headings[depth] ?? ""), title];
    const isRow = trimmed.startsWith("|");
    const margin = text.length - text.trimStart().length;
    const indent = isRow || BULLET.test(text) ? margin : margin - 1;
    leads = leads.filter((lead) => lead.indent < indent);
    found.push({ line: index + 1, text, headings, lead: leads.at(-1)?.text ?? "" });
    if (isRow && /^[\s|:-]+$/.test(lines[index + 1] || "x")) leads.push({ text: trimmed, indent: indent - 1 });
    else if (!hashes && /[:：]$|^\*\*[^*]+\*\*$|[:：]\*\*$/.test(trimmed)) leads.push({ text: trimmed, indent });
  }
  return found;
}

const readBefore = new LRUCache<string, ProseLine[]>({
  maxSize: 4_000_000,
  sizeCalculation: (_, source) => source.length + 1,
});

export function proseLines(source: string): ProseLine[] {
  return remembered(readBefore, source, () => read(source));
}
