import type { ReactNode } from "react";

/** Plain text, but for what stands between backticks. */
export function Ticked({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-line/50 px-1 font-mono text-xs">
        {part}
      </code>
    ),
  );
}
