// Cuts an instruction file into rules by its Markdown structure. It goes line by line, since a parser would take
// seconds over all the versions of a file.

import { extended } from "../util/collections";
import { blankComments, blankFrontMatter, fencesOf } from "../util/markdown-file";

/** An item, a table's row, a sentence or a heading, with the fence that it brings in. */
export interface Passage {
  kind: "item" | "sentence" | "heading" | "comment";
  line: number;
  endLine: number;
  /** On one line, without its bullet or its fence. */
  text: string;
  /** The lines of its fence, if that may hold commands. */
  fenced: string[];
  /** The paragraph or item of which it is a part. */
  block: string;
  /** The headings that it stands under, the outermost first. */
  headings: string[];
  /** Of an item or a row, the line that brings it in: one that ends in a colon, or the table's head. */
  lead: string;
  /** Every item and lead-in that it stands under, the outermost first. */
  parents: string[];
  /** Of an item, the first line of the paragraph before its list. */
  intro: string;
}

export interface Heading {
  title: string;
  line: number;
  depth: number;
}

/** Longer lines are data, and would make the patterns that read them slow. */
const MAX_CHARS = 4000;
const SHELL = /^(?:|bash|sh|shell|zsh|console|terminal|powershell|pwsh|ps1|cmd|bat)$/i;
const HEADING = /^(#{1,6})\s*(\S.*)/;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;
const LEADS = /[:：](?:\*\*)?$|^\*\*[^*]+\*\*$/;
/** A heading or a comment in a fence is a rule of its own only where it gives an order. */
const ORDERS = /\b(?:never|always|do not|don['’]t|must)\b|禁止|严禁|不要|必须/i;
const SENTENCE_END = /`[^`]*`|(?<!\b(?:e\.g|i\.e|etc|vs))[.!?][*_)"]{0,3} (?=[*_]{0,2}[\p{Lu}`])|[。！](?!\*|$)/gu;

interface Block extends Omit<Passage, "text" | "block" | "endLine"> {
  lines: string[];
  fenceEnd?: number;
}

function passagesOf({ lines, fenceEnd, ...block }: Block): Passage[] {
  const whole = lines.join(" ");
  const ends = block.kind === "sentence" ? [...whole.matchAll(SENTENCE_END)] : [];
  const starts = [0, ...ends.flatMap(({ 0: end, index }) => (end.startsWith("`") ? [] : index + end.length))];
  const lineAt = (offset: number): number => {
    let [index, end] = [0, lines[0]?.length ?? 0];
    while (end < offset && index < lines.length - 1) end += 1 + (lines[++index]?.length ?? 0);
    return block.line + index;
  };
  return starts.map((start, index) => {
    const end = starts[index + 1];
    return extended(block, {
      text: whole.slice(start, end).trim(),
      block: whole,
      fenced: end === undefined ? block.fenced : [],
      line: lineAt(start),
      endLine: (end === undefined ? fenceEnd : undefined) ?? lineAt((end ?? whole.length) - 1),
    });
  });
}

export function cut(source: string): { passages: Passage[]; headings: Heading[] } {
  const body = blankFrontMatter(source.replace(/^\ufeff/, ""));
  const lines = (body.includes("<!--") ? blankComments(body).replaceAll("\0", "") : body).split(/\r?\n/);
  const [blocks, all]: [Block[], Heading[]] = [[], []];
  let headings: string[] = [];
  let paragraph = "";
  let leads: { text: string; indent: number; isMereItem?: boolean }[] = [];
  let [last, open]: (Block | undefined)[] = [];
  const fences = fencesOf(lines);
  let fence: { end: number; isShell: boolean; owner?: Block } | undefined;
  const add = (kind: Block["kind"], line: number, text: string, lead = ""): Block => {
    const [parents, intro] = [leads.map((own) => own.text), kind === "item" ? paragraph : ""];
    const block = { kind, line, lines: [text], fenced: [], headings, lead, parents, intro };
    blocks.push(block);
    return block;
  };
  for (const [index, raw] of lines.entries()) {
    const opened = fences.get(index);
    if (raw.length > MAX_CHARS && !opened && index !== fence?.end) continue;
    const text = fence ? raw : raw.replace(/^(?: {0,3}> ?)+/, "");
    const trimmed = text.trim();
    if (fence) {
      if (fence.owner) fence.owner.fenceEnd = index + 1;
      if (index === fence.end) fence = undefined;
      else if (fence.isShell && trimmed) {
        fence.owner?.fenced.push(trimmed);
        if (/^# /.test(trimmed) && ORDERS.test(trimmed)) add("comment", index + 1, trimmed.slice(2));
      }
      continue;
    }
    if (opened) {
      fence = { end: opened.end, isShell: SHELL.test(opened.info), owner: last };
      [last, open] = [undefined, undefined];
      continue;
    }
    if (!/[\p{L}\p{N}]/u.test(trimmed)) {
      open = undefined;
      continue;
    }
    const [, hashes, title = ""] = text.match(HEADING) ?? [];
    const [isRow, isItem] = [trimmed.startsWith("|"), BULLET.test(text)];
    const wraps = open && !hashes && !isRow && !isItem && open.lines.join().length < MAX_CHARS;
    // Lines that each start with a label or a sign are not one paragraph.
    if (open && wraps && !/^(?:\*\*|\p{So})/u.test(trimmed) && !LEADS.test(open.lines.at(-1) ?? "")) {
      open.lines.push(trimmed);
      if (LEADS.test(trimmed)) leads.push({ text: open.lines.join(" "), indent: open.kind === "item" ? 0 : -1 });
      continue;
    }
    const margin = text.length - text.trimStart().length;
    const indent = isRow || isItem ? margin : margin - 1;
    // A label brings in the sentence that follows it, as it would a list.
    const isLabelled =
      !hashes &&
      !isRow &&
      !isItem &&
      last?.kind === "sentence" &&
      LEADS.test(last.lines.at(-1) ?? "") &&
      !LEADS.test(trimmed);
    leads = leads.filter((lead) => lead.indent < indent + Number(isLabelled));
    if (isRow && /^[\s|:-]+$/.test(lines[index + 1] || "x")) {
      leads.push({ text: trimmed, indent: indent - 1 });
      continue;
    }
    const kind = hashes ? "heading" : isRow || isItem ? "item" : "sentence";
    if (hashes) {
      headings = Array.from(hashes.slice(1), (_, depth) => headings[depth] ?? "");
      all.push({ title, line: index + 1, depth: hashes.length });
    }
    const lead = leads.findLast(({ isMereItem }) => !isMereItem)?.text;
    last = add(kind, index + 1, hashes ? title : text.replace(BULLET, "").trim(), lead);
    if (kind !== "item" && margin === 0) paragraph = hashes ? "" : trimmed;
    open = hashes || isRow ? undefined : last;
    if (hashes) headings = [...headings, title];
    else if (LEADS.test(trimmed)) leads.push({ text: trimmed, indent });
    else if (isItem) leads.push({ text: trimmed, indent, isMereItem: true });
  }
  // What only brings in a list is no rule: its items are.
  const isRule = ({ kind, text, line, endLine }: Passage): boolean =>
    endLine > line || ORDERS.test(text) || text.includes("`") || (kind !== "heading" && !LEADS.test(text));
  return { passages: blocks.flatMap(passagesOf).filter(isRule), headings: all };
}

export function spansOf(text: string): string[] {
  return text.split("`").filter((_, index) => index % 2 === 1);
}

/** With the commands of its fence. */
export function wholeText({ text, fenced }: Passage): string {
  const commands = fenced.filter((line) => !line.startsWith("#")).map((line) => line.replace(/\s+#\s.*/, ""));
  return [text, ...commands.map((line) => `\`${line}\``)].join(" ");
}
