import { diffArrays } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { plural } from "@/core/format";
import { ShowMore } from "../ui/long-text";

const FIRST_LINES = 28;
const NEAR_LINES = 2;
/** Texts that differ by more lines than this are shown as one replacing the other. */
const MAX_EDIT_LENGTH = 2000;
const TONES = { "+": "bg-good/12", "−": "bg-bad/12", " ": "text-soft" };

type Line = { sign: keyof typeof TONES; text: string };

function diffOf(before: string, after: string): Line[] {
  const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
  const [old, current] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, current, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: old, added: false, removed: true },
    { value: current, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): Line => ({ sign: added ? "+" : removed ? "−" : " ", text })),
  );
}

/** Keeps only the unchanged lines that are near a change. */
function folded(lines: Line[]): Line[] {
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(0, index - NEAR_LINES), index + NEAR_LINES + 1).some(({ sign }) => sign !== " ");
  return lines.flatMap((line, index): Line[] =>
    isNear(index) ? [line] : index === 0 || isNear(index - 1) ? [{ sign: " ", text: "⋯" }] : [],
  );
}

export function Diff({
  before,
  after,
  foldsUnchanged,
}: {
  before: string;
  after: string;
  foldsUnchanged?: boolean;
}): ReactNode {
  const lines = useMemo(
    () => (foldsUnchanged ? folded(diffOf(before, after)) : diffOf(before, after)),
    [before, after, foldsUnchanged],
  );
  const [isOpen, setOpen] = useState(false);
  const isLong = lines.length > FIRST_LINES + 4;
  return (
    <div className="py-1.5">
      {(isLong && !isOpen ? lines.slice(0, FIRST_LINES) : lines).map(({ sign, text }, index) => (
        <div key={index} className={`code flex gap-2 px-3 ${TONES[sign]}`}>
          <span className="shrink-0 select-none text-faint">{sign}</span>
          <span className="min-w-0">{text}</span>
        </div>
      ))}
      {isLong && (
        <div className="px-3">
          <ShowMore onClick={() => setOpen(!isOpen)}>
            {isOpen ? "Show less" : `Show all ${plural(lines.length, "line")}`}
          </ShowMore>
        </div>
      )}
    </div>
  );
}
