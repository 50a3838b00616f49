// Code with a margin: a file with its line numbers, or a diff with its signs.

import { type ReactNode, useMemo } from "react";
import { Copyable } from "../ui/copy-button";
import { useUnfolding } from "../ui/unfolding";
import { changedWords } from "./changed-words";
import { highlight } from "./highlight";
import { type Stretch, Tokens } from "./marked";

export interface CodeLine {
  text: string;
  number?: number;
  /** In a diff: its number before the change. */
  oldNumber?: number;
  sign?: "+" | "−" | " ";
  /** It stands among the lines, but is no part of the code. */
  isAside?: boolean;
  /** What a search found in it. */
  matches?: Stretch[];
  /** Of a changed line: its text on the other side. */
  counterpart?: string;
}

const TONES = {
  "+": { line: "bg-good/10", word: "bg-good/25" },
  "−": { line: "bg-bad/10", word: "bg-bad/25" },
  " ": undefined,
};

function marksOf({ text, sign, matches, counterpart }: CodeLine): Stretch[] | undefined {
  if (counterpart === undefined) return matches;
  return sign === "+" ? changedWords(counterpart, text)[1] : changedWords(text, counterpart)[0];
}

function rowsOf(lines: CodeLine[], language: string | undefined): ReactNode {
  // Each side of a diff is code by itself, while the two interleaved are not.
  const without = (other: CodeLine["sign"]): string[] =>
    lines.map(({ text, sign, isAside }) => (isAside || sign === other ? "" : text));
  const current = highlight(without("−"), language);
  const old = lines.some(({ sign }) => sign === "−") ? highlight(without("+"), language) : current;
  const margins = (["oldNumber", "number"] as const).flatMap((field) => {
    const last = lines.findLast((line) => line[field] !== undefined)?.[field];
    return last === undefined ? [] : { field, width: `${String(last).length + 1}ch` };
  });
  return lines.map((line, index) => {
    const { text, sign, isAside } = line;
    const tokens = (!isAside && (sign === "−" ? old : current)[index]) || [{ text }];
    const tone = TONES[sign ?? " "];
    return (
      <div key={index} className={`code flex min-h-5 gap-3 px-3 ${tone?.line ?? ""}`}>
        {margins.map(({ field, width }) => (
          <span key={field} className="shrink-0 select-none text-right text-faint" style={{ width }}>
            {line[field]}
          </span>
        ))}
        {sign && <span className="shrink-0 select-none text-faint">{sign}</span>}
        <span className={`min-w-0 ${isAside ? "text-faint" : ""}`}>
          <Tokens tokens={tokens} marks={marksOf(line)} markClass={tone?.word} />
        </span>
      </div>
    );
  });
}

interface CodeLinesProps {
  lines: CodeLine[];
  language?: string;
  /** How many are shown while it is folded, and from which on. */
  count: number;
  from?: number;
  copy: { label: string; text: string | (() => string) };
}

export function CodeLines({ lines, language, count, from, copy }: CodeLinesProps): ReactNode {
  const [shown, buttons] = useUnfolding(lines, count, from);
  const rows = useMemo(() => rowsOf(shown, language), [shown, language]);
  return (
    <Copyable {...copy} corner="top-1.5 right-1.5">
      <div className="py-2">
        {rows}
        <div className="px-3">{buttons}</div>
      </div>
    </Copyable>
  );
}
