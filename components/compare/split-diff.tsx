import { diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { sum } from "@/core/collections";
import { blocksOf } from "@/core/compare/lines";
import type { Pair, Side } from "@/core/compare/vocabulary";
import { plural } from "@/core/format";
import { ShowMore } from "../ui/long-text";
import { Columns, TINTS } from "./sides";

const FIRST_ROWS = 16;
const MAX_CHANGED_WORDS = 120;

type Row = Pair<string | undefined> | { skipped: number };

function rowsOf(texts: Pair<string | null>): Row[] {
  return blocksOf(texts).flatMap((block): Row[] => {
    if ("skipped" in block) return [block];
    if ("same" in block) return block.same.map((line) => ({ a: line, b: line }));
    const length = Math.max(block.a.length, block.b.length);
    return Array.from({ length }, (_row, index) => ({ a: block.a[index], b: block.b[index] }));
  });
}

/** Where two lines are mostly alike, the words that are not are marked. */
function wordsOf({ a, b }: Pair<string | undefined>, side: Side): ReactNode {
  if (!a || !b || a === b) return undefined;
  const parts = diffWordsWithSpace(a, b, { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const kept = sum(parts, ({ added, removed, value }) => (added || removed ? 0 : value.length));
  if (kept < Math.min(a.length, b.length) / 2) return undefined;
  return parts.map(({ added, removed, value }, index) =>
    (side === "a" ? added : removed) ? null : (
      <span key={index} className={added || removed ? `rounded-xs ${TINTS[side].word}` : undefined}>
        {value}
      </span>
    ),
  );
}

function Line({ row, side }: { row: Pair<string | undefined>; side: Side }): ReactNode {
  const differs = row.a !== row.b && row[side] !== undefined;
  return (
    <div className={`code flex gap-2 px-3 ${differs ? TINTS[side].line : "text-faint"}`}>
      <span className="w-2 shrink-0 select-none text-faint">{differs && (side === "a" ? "−" : "+")}</span>
      <span className="min-h-5 min-w-0">{wordsOf(row, side) ?? row[side]}</span>
    </div>
  );
}

export function SplitDiff({ a, b }: Pair<string | null>): ReactNode {
  const rows = useMemo(() => rowsOf({ a, b }), [a, b]);
  const [isOpen, setOpen] = useState(false);
  const isLong = rows.length > FIRST_ROWS + 4;
  return (
    <div className="border-line/60 border-t">
      {(isLong && !isOpen ? rows.slice(0, FIRST_ROWS) : rows).map((row, index) =>
        "skipped" in row ? (
          <p key={index} className="text-center text-[11px] text-faint leading-5">
            ⋯ {plural(row.skipped, "line")} alike
          </p>
        ) : (
          <Columns key={index}>{(side) => <Line row={row} side={side} />}</Columns>
        ),
      )}
      {isLong && (
        <div className="px-3 pb-1.5">
          <ShowMore onClick={() => setOpen(!isOpen)}>{isOpen ? "Show less" : `Show all ${rows.length} rows`}</ShowMore>
        </div>
      )}
    </div>
  );
}
