import { ImageOff } from "lucide-react";
import { memo, type ReactNode, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkGfm from "remark-gfm";
import { Copyable } from "../ui/copy-button";
import { useUnfolding } from "../ui/unfolding";
import { languageOf } from "./languages";
import { LongText, linesOf } from "./long-text";

/** Parsing more would hold the page up. */
const MAX_CHARS = 30_000;
/** Nesting takes the parser quadratic time, and in the end more stack than there is. */
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){20}/m;
const MAX_MARKS_IN_PARAGRAPH = 1000;

function isAffordable(source: string): boolean {
  if (source.length > MAX_CHARS || DEEP_NESTING.test(source)) return false;
  return source.split(/\n\n+/).every((paragraph) => paragraph.replace(/[^*_~[]/g, "").length <= MAX_MARKS_IN_PARAGRAPH);
}

// HTML stays text, and an image is never fetched: its address may have been written to carry data away.
const COMPONENTS: Components = {
  img: ({ alt, src }) => (
    <span title="An image that the text links to. Reins does not fetch it." className="text-soft">
      <ImageOff size={13} className="mr-1 inline align-[-2px]" />
      {alt} <code>{String(src ?? "")}</code>
    </span>
  ),
  a: ({ href, children }) =>
    /^https?:/.test(href ?? "") ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children ?? href}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
  pre: ({ node }) => {
    const code = node?.children.find((child) => child.type === "element");
    const fence = String(code?.properties.className ?? "").replace("language-", "");
    const text = code?.children.find((child) => child.type === "text")?.value ?? "";
    return (
      <div className="rounded-md border bg-panel px-3 py-2 text-ink">
        <LongText text={text} lines={30} language={languageOf(fence)} />
      </div>
    );
  },
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
};

/** CommonMark alone does not close `**` between Chinese punctuation and the next word. */
const PLUGINS = [remarkGfm, remarkCjkFriendly];

export const Markdown = memo(function Markdown({ text, lines = 80 }: { text: string; lines?: number }): ReactNode {
  const all = useMemo(() => linesOf(text), [text]);
  const [shown, buttons] = useUnfolding(all, lines);
  const source = shown.map((line) => line.text).join("\n");
  return (
    <Copyable text={text} label="Copy as Markdown">
      {!isAffordable(source) ? (
        <pre className="code">{source}</pre>
      ) : (
        <div className="markdown">
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {source}
          </ReactMarkdown>
        </div>
      )}
      {buttons}
    </Copyable>
  );
});

/** Rendering would garble a pasted log, so it takes a fence or a second-level heading to count as Markdown. */
export function looksLikeMarkdown(text: string): boolean {
  return /^(```|#{2,4} \S)/m.test(text);
}

/** What a person or a model wrote for a model to read. */
export function Prose({ text, lines }: { text: string; lines: number }): ReactNode {
  if (looksLikeMarkdown(text)) return <Markdown text={text} lines={lines} />;
  return <LongText text={text} lines={lines} isProse />;
}
