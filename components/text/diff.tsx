import { diffArrays } from "diff";
import { type ReactNode, useMemo } from "react";
import type { Hunk } from "@/core/model/actions";
import { splitWhere } from "@/core/util/collections";
import { type CodeLine, CodeLines } from "./code-lines";
import { languageOf } from "./languages";

const FIRST_LINES = 28;
const NEAR_LINES = 2;
/** Texts that differ by more lines than this are shown as one replacing the other. */
const MAX_EDIT_LENGTH = 600;
/** Comparing the words of more lines than these takes long, and tells little. */
const MAX_PAIRED_LINES = 20;

const GAP: CodeLine = { sign: " ", text: "⋯", isAside: true };

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** Where some lines replace as many others, each is told of its counterpart. */
function paired(lines: CodeLine[]): CodeLine[] {
  const runs = splitWhere(lines, (previous, next) => previous.sign !== next.sign);
  return runs.flatMap((run, place) => {
    const sign = run[0]?.sign;
    const other = sign === " " ? undefined : runs[place + (sign === "+" ? -1 : 1)];
    const isPaired = other?.[0]?.sign !== " " && other?.length === run.length && run.length <= MAX_PAIRED_LINES;
    return isPaired ? run.map((line, index) => ({ ...line, counterpart: other[index]?.text })) : run;
  });
}

function diffOf(before: string, after: string): CodeLine[] {
  const [old, current] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, current, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: old, added: false, removed: true },
    { value: current, added: true, removed: false },
  ];
  return paired(
    changes.flatMap(({ value, added, removed }) =>
      value.map((text): CodeLine => ({ text, sign: added ? "+" : removed ? "−" : " " })),
    ),
  );
}

function linesOfHunk({ oldStart, newStart, lines }: Hunk): CodeLine[] {
  let [old, current] = [oldStart, newStart];
  return lines.flatMap((line): CodeLine[] => {
    const text = line.slice(1);
    if (line.startsWith("\\")) return [];
    if (line.startsWith("-")) return [{ text, sign: "−", oldNumber: old++ }];
    if (line.startsWith("+")) return [{ text, sign: "+", number: current++ }];
    return [{ text, sign: " ", oldNumber: old++, number: current++ }];
  });
}

/** Keeps only the unchanged lines that are near a change. */
function folded(lines: CodeLine[]): CodeLine[] {
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1).some(({ sign }) => sign !== " ");
  return lines.flatMap((line, index): CodeLine[] =>
    isNear(index) ? [line] : index === 0 || isNear(index - 1) ? [GAP] : [],
  );
}

interface ChangeProps {
  after: string;
  /** It tells the language. */
  path?: string;
}

function Changes({ lines, after, path }: ChangeProps & { lines: CodeLine[] }): ReactNode {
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

export function Diff({
  before,
  after,
  path,
  foldsUnchanged,
}: ChangeProps & { before: string; foldsUnchanged?: boolean }): ReactNode {
  const lines = useMemo(
    () => (foldsUnchanged ? folded(diffOf(before, after)) : diffOf(before, after)),
    [before, after, foldsUnchanged],
  );
  return <Changes lines={lines} after={after} path={path} />;
}

/** A diff that was worked out already, with the file's own line numbers where they are known. */
export function Patch({
  hunks,
  after,
  path,
  isNumbered = true,
}: ChangeProps & { hunks: Hunk[]; isNumbered?: boolean }): ReactNode {
  const lines = useMemo(() => {
    const all = paired(hunks.flatMap((hunk) => [GAP, ...linesOfHunk(hunk)]).slice(1));
    return isNumbered ? all : all.map((line) => ({ ...line, number: undefined, oldNumber: undefined }));
  }, [hunks, isNumbered]);
  return <Changes lines={lines} after={after} path={path} />;
}

/** A whole file, whose lines are marked as added only where it is known to be new. */
export function Listing({ text, path, isAdded }: { text: string; path: string; isAdded?: boolean }): ReactNode {
  const lines = useMemo(
    () =>
      linesOf(text).map(
        (line, index): CodeLine => ({ text: line, number: index + 1, sign: isAdded ? "+" : undefined }),
      ),
    [text, isAdded],
  );
  return <Changes lines={lines} after={text} path={path} />;
}
