import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { LongText } from "./long-text";

const MAX_CHARS = 30_000;

// HTML stays text, and an image is never fetched: its address may have been written to carry data away.
const COMPONENTS: Components = {
  img: ({ alt, src }) => `![${alt ?? ""}](${String(src ?? "")})`,
  a: ({ href, children }) =>
    /^https?:/.test(href ?? "") ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      <span title={href}>{children}</span>
    ),
};

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (text.length > MAX_CHARS) return <LongText text={text} lines={60} />;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
