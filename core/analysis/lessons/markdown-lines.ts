// A Markdown file as lines of headings, prose and code. Comments and front matter are left out.

import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { blankFrontMatter } from "../../util/markdown-file";

export interface MarkdownLine {
  kind: "heading" | "prose" | "code";
  line: number;
  /** Of a heading its words; otherwise the whole line, with any bullet. */
  text: string;
  depth?: number;
}

/** Only blocks are wanted: emphasis beside Chinese punctuation is not emphasis to CommonMark, but is to its writers. */
const INLINE = ["attention", "autolink", "codeText", "htmlText", "labelStartImage", "labelStartLink", "labelEnd"];

export function markdownLines(source: string): MarkdownLine[] {
  const body = blankFrontMatter(source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  const lines = body.split("\n");
  const found: MarkdownLine[] = [];
  visit(fromMarkdown(body, { extensions: [{ disable: { null: INLINE } }] }), (node) => {
    const { start: from, end: to } = node.position ?? {};
    if (!from || !to) return;
    const own = lines.slice(from.line - 1, to.line).map((text, index) => ({ text, line: from.line + index }));
    if (node.type === "code") found.push(...own.map((line) => ({ ...line, kind: "code" as const })));
    // A rule of dashes right under some labelled lines is meant as a rule, not as a heading's underline.
    else if (node.type === "heading" && own.length <= 2 && !(own.length === 2 && /[:：]/.test(own[0]?.text ?? ""))) {
      const text = node.children.map((child) => ("value" in child ? child.value : " ")).join("");
      found.push({ kind: "heading", line: from.line, text, depth: node.depth });
    } else if (node.type === "paragraph" || node.type === "heading")
      found.push(...(node.type === "heading" ? own.slice(0, -1) : own).map(proseOrHeading));
  });
  return found;
}

/** Chinese is often typed with no space after the hashes. */
function proseOrHeading({ text, line }: { text: string; line: number }): MarkdownLine {
  const hashes = text.match(/^#{2,6}(?=[^#])/)?.[0];
  return hashes
    ? { kind: "heading", line, text: text.slice(hashes.length).trim(), depth: hashes.length }
    : { kind: "prose", line, text };
}
