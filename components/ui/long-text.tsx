import { type ReactNode, useState } from "react";
import stripAnsi from "strip-ansi";
import { formatTokens, plural } from "@/core/format";

const CHARS_PER_LINE = 160;

export function ShowMore({ onClick, children }: { onClick(): void; children: ReactNode }): ReactNode {
  return (
    <button type="button" onClick={onClick} className="mt-1 font-sans text-accent text-xs hover:underline">
      {children}
    </button>
  );
}

/** Recorded text, cut to its first lines until asked for the rest. */
export function LongText({ text, lines = 14 }: { text: string; lines?: number }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const plain = stripAnsi(text).trimEnd();
  const all = plain.split("\n");
  const start = all
    .slice(0, lines)
    .join("\n")
    .slice(0, lines * CHARS_PER_LINE);
  const isLong = all.length > lines + 3 || plain.length > (lines + 3) * CHARS_PER_LINE;
  const whole = all.length > lines ? plural(all.length, "line") : `${formatTokens(plain.length)} characters`;
  return (
    <div className="min-w-0">
      <pre className="code">{isLong && !isOpen ? start : plain}</pre>
      {isLong && <ShowMore onClick={() => setOpen(!isOpen)}>{isOpen ? "Show less" : `Show all ${whole}`}</ShowMore>}
    </div>
  );
}
