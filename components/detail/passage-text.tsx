import { type ReactNode, useState } from "react";
import stripAnsi from "strip-ansi";
import type { Passage } from "@/core/context/passages";
import { plural } from "@/core/format";
import type { Query } from "@/core/why/query";
import { ShowMore } from "../ui/long-text";
import { Marked } from "../ui/marked";

const LINES_BEFORE_MATCH = 2;

interface Line {
  text: string;
  number?: number;
  matches: [number, number][];
}

function linesOf({ pieces, text: whole, source }: Passage, query: Query | undefined): Line[] {
  const isOneFile = source.kind !== "hook" && pieces.every((piece) => piece.source.path === source.path);
  const numbers = new Map<number, number>();
  let row = 0;
  for (const { text, source } of pieces) {
    const own = text.split("\n");
    for (const [index, line] of own.entries())
      if (isOneFile && source.line && line.trim()) numbers.set(row + index, source.line + index);
    row += own.length - 1;
  }
  const plain = stripAnsi(whole).trimEnd();
  const matches = query?.matches(plain) ?? [];
  let offset = 0;
  return plain.split("\n").map((text, index) => {
    const start = offset;
    offset += text.length + 1;
    const within = matches.filter(([from, to]) => from < offset - 1 && to > start);
    return {
      text,
      number: numbers.get(index),
      matches: within.map(([from, to]) => [Math.max(0, from - start), Math.min(text.length, to - start)]),
    };
  });
}

/** A passage with the line numbers of its file, opened at the first match. */
export function PassageText({ passage, query, limit }: { passage: Passage; query?: Query; limit: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const lines = linesOf(passage, query);
  const isCut = !showsAll && lines.length > limit + 3;
  const first = isCut ? Math.max(0, lines.findIndex(({ matches }) => matches.length > 0) - LINES_BEFORE_MATCH) : 0;
  const hasNumbers = lines.some(({ number }) => number !== undefined);
  return (
    <div className="px-3 py-2">
      {(isCut ? lines.slice(first, first + limit) : lines).map(({ text, number, matches }, index) => (
        <div key={first + index} className="code flex min-h-5 gap-3">
          {hasNumbers && <span className="w-7 shrink-0 select-none text-right text-faint">{number}</span>}
          <span className={`min-w-0 ${hasNumbers && number === undefined ? "text-faint" : ""}`}>
            <Marked text={text} matches={matches} />
          </span>
        </div>
      ))}
      {isCut && <ShowMore onClick={() => setShowsAll(true)}>Show all {plural(lines.length, "line")}</ShowMore>}
    </div>
  );
}
