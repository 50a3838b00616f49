// Reads `pitfalls.md`: a heading for each pitfall, and under it labelled lines or plain prose.

import type { Problem } from "../../util/json-file";
import { preview } from "../../util/text";
import { type MarkdownLine, markdownLines } from "./markdown-lines";
import { inTime, type Parsed } from "./patterns";
import { type Field, fieldNamed, labelOf, readTriggers, type Trigger, withoutMarker } from "./triggers";

export interface Pitfall {
  title: string;
  line: number;
  /** Of its heading. Left out where its title is a bold line. */
  depth?: number;
  /** Each field's text, and what stands before it on its first line. */
  fields: Partial<Record<Field, { lead: string; text: string }>>;
  /** Its lines of prose, without bullets and labels. */
  body: string[];
  /** The words in it that may be ids of lint rules. */
  mentions: string[];
  triggers: Trigger[];
}

interface Section {
  head: MarkdownLine;
  lines: MarkdownLine[];
}

const READING_MS = 5000;
const BOLD_LINE = /^(\*\*|__)(.+)\1[:：]?$/;

function fieldOf(line: MarkdownLine | undefined): Field | undefined {
  if (!line || line.kind === "code") return undefined;
  return line.kind === "heading" ? fieldNamed(line.text) : labelOf(line.text)?.field;
}

function sectionsOf(lines: MarkdownLine[]): Section[] {
  const sections: Section[] = [];
  for (const [index, line] of lines.entries()) {
    const current = sections.at(-1);
    const bold = line.kind === "prose" ? withoutMarker(line.text).trim().match(BOLD_LINE)?.[2] : undefined;
    // `## Problem 3` beside `## Problem 2` is a title, and `### Problem` below one is a label.
    const isLabel = fieldOf(line) && !/\d/.test(line.text) && (line.depth ?? 7) > (current?.head.depth ?? 0);
    if (line.kind === "heading" && !(isLabel && current)) sections.push({ head: line, lines: [] });
    else if (bold && !isLabel && fieldOf(lines[index + 1]) === "symptom" && (current?.head.depth ?? 0) < 3)
      sections.push({ head: { ...line, text: bold }, lines: [] });
    else current?.lines.push(line);
  }
  return sections;
}

function readEntry({ head, lines }: Section): { entry: Pitfall; problems: Problem[] } {
  const title = preview(head.text.replace(BOLD_LINE, "$2"));
  const entry: Pitfall = {
    title,
    line: head.line,
    depth: head.depth,
    fields: {},
    body: [],
    mentions: [],
    triggers: [],
  };
  const problems: Problem[] = [];
  let open: { field?: Field; label: string; lead: string } | undefined;
  for (const { kind, text, line, depth = 0 } of lines) {
    const heading = { field: fieldNamed(text), label: text, lead: `${"#".repeat(depth)} ${text}\n\n`, value: "" };
    const labelled = kind === "heading" ? heading : kind === "prose" ? labelOf(text) : undefined;
    open = labelled ?? open;
    const value = labelled?.value ?? (kind === "code" ? text : withoutMarker(text)).trim();
    if (open?.field && !/^(```|~~~)/.test(kind === "code" ? value : "")) {
      const { lead = open.lead, text: earlier = "" } = entry.fields[open.field] ?? {};
      entry.fields[open.field] = { lead, text: earlier && value ? `${earlier}\n${value}` : earlier || value };
    }
    if (kind === "code") continue;
    if (open?.field !== "trigger" && value !== "") entry.body.push(value);
    for (const found of open?.field === "trigger" ? readTriggers(open.label, value, line) : []) {
      if ("on" in found) entry.triggers.push(found);
      else problems.push({ line, message: `A trigger of "${title}" is off. ${found.message}` });
    }
  }
  const related = entry.fields.related?.text ?? "";
  const quoted = [title, ...entry.body].flatMap((text) => text.match(/(?<=[`[(（])\w+[-_][\w-]+(?=[`\])）])/g) ?? []);
  entry.mentions = [...(related.match(/[\w-]+(?:[./][\w-]+)*|[^\P{L}\w]+/gu) ?? []), ...quoted];
  return { entry, problems };
}

function read(source: string): Parsed<Pitfall> {
  const sections = sectionsOf(markdownLines(source));
  const found = sections.map(readEntry).filter(({ entry: { fields, body, depth = 7 } }, index) => {
    const next = sections[index + 1]?.head;
    const isParent = depth === 1 || (next !== undefined && (next.depth ?? 7) > depth);
    return Object.keys(fields).length > 0 || (body.length > 0 && !isParent);
  });
  return { entries: found.map(({ entry }) => entry), problems: found.flatMap(({ problems }) => problems) };
}

export function readPitfalls(source: string): Parsed<Pitfall> {
  const tooSlow = { line: 1, message: "It is nested too deeply, or too long, to be read." };
  return inTime(READING_MS, () => read(source)) ?? { entries: [], problems: [tooSlow] };
}
