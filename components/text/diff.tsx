import { diffArrays } from "diff";
import { type ReactNode, useMemo } from "react";
import { type CodeLine, CodeLines } from "./code-lines";
import { languageOf } from "./languages";

const FIRST_LINES = 28;
const NEAR_LINES = 2;
/** Texts that differ by more lines than this are shown as one replacing the other. */
const MAX_EDIT_LENGTH = 600;
/** Comparing the words of more lines than these takes long, and tells little. */
const MAX_PAIRED_LINES = 20;

function diffOf(before: string, after: string): CodeLine[] {
  const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
  const [old, current] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, current, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: old, added: false, removed: true },
    { value: current, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }, place) => {
    const other = changes[place + Number(removed) - Number(added)];
    const isPaired =
      (added ? other?.removed : other?.added) &&
      other?.value.length === value.length &&
      value.length <= MAX_PAIRED_LINES;
    return value.map(
      (text, index): CodeLine => ({
        text,
        sign: added ? "+" : removed ? "−" : " ",
        counterpart: isPaired ? other.value[index] : undefined,
      }),
    );
  });
}

/** Keeps only the unchanged lines that are near a change. */
function folded(lines: CodeLine[]): CodeLine[] {
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1).some(({ sign }) => sign !== " ");
  return lines.flatMap((line, index): CodeLine[] =>
    isNear(index) ? [line] : index === 0 || isNear(index - 1) ? [{ sign: " ", text: "⋯", isAside: true }] : [],
  );
}

interface DiffProps {
  before: string;
  after: string;
  /** It tells the language. */
  path?: string;
  foldsUnchanged?: boolean;
}

export function Diff({ before, after, path, foldsUnchanged }: DiffProps): ReactNode {
  const lines = useMemo(
    () => (foldsUnchanged ? folded(diffOf(before, after)) : diffOf(before, after)),
    [before, after, foldsUnchanged],
  );
  // A long unchanged opening would fold the change itself away.
  const firstChange = lines.findIndex(({ sign }) => sign !== " ");
  return (
    <CodeLines
      lines={lines}
      language={languageOf(path)}
      count={FIRST_LINES}
      from={firstChange > FIRST_LINES / 2 ? firstChange - NEAR_LINES : 0}
      copy={{ label: "Copy the new text", text: after }}
    />
  );
}
