// The lines of an instruction file that the model reads as instructions. A Markdown parser would take seconds on a
// large harness, and all that is wanted here is to leave out front matter, comments and fenced code.

import { LRUCache } from "lru-cache";
import { blankComments, blankFrontMatter, type Fence, fencesOf } from "../../../../util/markdown-file";
import { remembered } from "../../../../util/memo";

export interface ProseLine {
  line: number;
  text: string;
  /** The headings that it stands under, the outermost first. */
  headings: string[];
  /** Of a list item or a table row, the line that brings it in: one that ends in a colon, or the table's head. */
  lead: string;
  /** The words of the tags that it stands in, such as `<example>`. */
  tag?: string;
  /** The language of the fence that follows it. */
  brings?: string;
}

interface Prose {
  lines: ProseLine[];
  /** The lines of each shell fence. Their `lead` is the line before the fence, with the comment above them. */
  commands: ProseLine[][];
}

/** Longer lines are data, and would make the patterns that read them slow. */
const MAX_LINE_CHARS = 4000;
const MAX_TAGS = 8;
const SHELL = /^(?:|bash|sh|shell|zsh|console)$/i;
const TAG = /^<(\/?)([a-z][\w-]*)(?: [^<>]*)?>$/i;
const HEADING = /^(#{1,6})\s*(\S.*)/;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;

export function withoutBullet(text: string): string {
  return text.replace(BULLET, "").trim();
}

function commandsIn(block: string[], firstLine: number, before: ProseLine | undefined): ProseLine[] {
  let comment = "";
  return block.flatMap((text, index) => {
    const isComment = text.trimStart().startsWith("#");
    if (isComment) comment = text;
    if (isComment || text.trim() === "" || text.length > MAX_LINE_CHARS) return [];
    const lead = `${before?.text ?? ""} ${comment}`.replace(/`[^`]*`/g, "");
    return { line: firstLine + index, text, headings: before?.headings ?? [], lead };
  });
}

function read(source: string): Prose {
  const body = blankFrontMatter(source.replace(/^\ufeff/, ""));
  const lines = (body.includes("<!--") ? blankComments(body).replaceAll("\0", "") : body).split(/\r?\n/);
  const found: ProseLine[] = [];
  const [fences, commands]: [Map<number, Fence>, ProseLine[][]] = [fencesOf(lines), []];
  let [fenceEnd, headings]: [number, string[]] = [-1, []];
  const closedTags = new Set(body.match(/(?<=<\/)[\w-]+(?=>)/g));
  let tags: string[] = [];
  let leads: { text: string; indent: number }[] = [];
  for (const [index, text] of lines.entries()) {
    const fence = fences.get(index);
    if (fence) {
      const before = found.at(-1);
      if (before) before.brings ??= fence.info;
      if (SHELL.test(fence.info)) commands.push(commandsIn(lines.slice(index + 1, fence.end), index + 2, before));
      fenceEnd = fence.end;
    }
    if (index <= fenceEnd || text.length > MAX_LINE_CHARS) continue;
    const trimmed = text.trim();
    if (trimmed === "") continue;
    const [, closes, name] = trimmed.match(TAG) ?? [];
    if (name && closes) tags = tags.includes(name) ? tags.slice(0, tags.lastIndexOf(name)) : tags;
    else if (name && closedTags.has(name)) tags = [...tags.slice(-MAX_TAGS), name];
    const [, hashes, title = ""] = text.match(HEADING) ?? [];
    if (hashes) headings = [...Array.from(hashes.slice(1), (_, depth) => headings[depth] ?? ""), title];
    const isRow = trimmed.startsWith("|");
    const margin = text.length - text.trimStart().length;
    const indent = isRow || BULLET.test(text) ? margin : margin - 1;
    leads = leads.filter((lead) => lead.indent < indent);
    found.push({
      line: index + 1,
      text,
      headings,
      lead: leads.at(-1)?.text ?? "",
      tag: tags.join(" ").replace(/[_-]/g, " "),
    });
    if (isRow && /^[\s|:-]+$/.test(lines[index + 1] || "x")) leads.push({ text: trimmed, indent: indent - 1 });
    else if (!hashes && /[:：]$|^\*\*[^*]+\*\*$|[:：]\*\*$/.test(trimmed)) leads.push({ text: trimmed, indent });
  }
  return { lines: found, commands };
}

const readBefore = new LRUCache<string, Prose>({
  maxSize: 4_000_000,
  sizeCalculation: (_, source) => source.length + 1,
});

export function proseOf(source: string): Prose {
  return remembered(readBefore, source, () => read(source));
}
