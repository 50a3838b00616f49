import { type ReactNode, useMemo } from "react";
import stripAnsi from "strip-ansi";
import type { Query } from "@/core/analysis/why/query";
import type { Passage } from "@/core/session/context/passages";
import { type CodeLine, CodeLines } from "../text/code-lines";
import { languageOf } from "../text/languages";
import type { Stretch } from "../text/marked";

const LINES_BEFORE_MATCH = 2;
const MAX_MATCHES = 1000;

function isOneFile({ pieces, source }: Passage): boolean {
  return source.kind !== "hook" && pieces.every((piece) => piece.source.path === source.path);
}

function linesOf(passage: Passage, query: Query | undefined): CodeLine[] {
  const numbers = new Map<number, number>();
  let row = 0;
  for (const { text, source } of isOneFile(passage) ? passage.pieces : []) {
    const own = text.split("\n");
    for (const [index, line] of own.entries())
      if (source.line && line.trim()) numbers.set(row + index, source.line + index);
    row += own.length - 1;
  }
  const plain = stripAnsi(passage.text).trimEnd();
  const matches = query?.matches(plain).slice(0, MAX_MATCHES) ?? [];
  let offset = 0;
  return plain.split("\n").map((text, index) => {
    const start = offset;
    offset += text.length + 1;
    const within = matches.filter(([from, to]) => from < offset - 1 && to > start);
    return {
      text,
      number: numbers.get(index),
      isAside: numbers.size > 0 && !numbers.has(index),
      matches: within.map(([from, to]): Stretch => [Math.max(0, from - start), Math.min(text.length, to - start)]),
    };
  });
}

/** A passage with the line numbers of its file, opened at the first match. */
export function PassageText({ passage, query, limit }: { passage: Passage; query?: Query; limit: number }): ReactNode {
  const lines = useMemo(() => linesOf(passage, query), [passage, query]);
  const first = lines.findIndex(({ matches = [] }) => matches.length > 0);
  // Long lines before the match could use up all the room.
  const isBrief = lines.slice(Math.max(0, first - LINES_BEFORE_MATCH), first).every(({ text }) => text.length < 200);
  return (
    <CodeLines
      lines={lines}
      language={isOneFile(passage) ? languageOf(passage.source.path) : undefined}
      count={Math.max(limit, Math.ceil((lines[first]?.matches?.[0]?.[1] ?? 0) / 100))}
      from={Math.max(0, first - (isBrief ? LINES_BEFORE_MATCH : 0))}
      copy={{ label: "Copy the passage", text: passage.text }}
    />
  );
}
