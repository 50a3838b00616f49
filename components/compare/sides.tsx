// A keeps to the left in one colour, and B to the right in another. Neither is the good one.

import type { ReactNode } from "react";
import { nameOf, SIDES, type Side } from "@/core/analysis/compare/vocabulary";

export const TINTS: Record<Side, { line: string; word: string; tag: string }> = {
  a: { line: "bg-warn/8", word: "bg-warn/25", tag: "bg-warn" },
  b: { line: "bg-accent/8", word: "bg-accent/25", tag: "bg-accent" },
};

export function SideTag({ side }: { side: Side }): ReactNode {
  return (
    <span
      className={`w-[18px] shrink-0 rounded text-center font-semibold text-[11px] text-page leading-[18px] ${TINTS[side].tag}`}
    >
      {nameOf(side)}
    </span>
  );
}

export function Columns({ children }: { children(side: Side): ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-2 divide-x">
      {SIDES.map((side) => (
        <div key={side} className="grid min-w-0 grid-cols-1">
          {children(side)}
        </div>
      ))}
    </div>
  );
}

export function Notes({ same, gaps = [] }: { same?: string; gaps?: string[] }): ReactNode {
  return (
    <>
      {same && <p className="bg-panel px-3 py-1.5 text-faint text-xs">{same}</p>}
      {gaps.length > 0 && <p className="bg-panel px-3 py-1.5 text-warn text-xs wrap-anywhere">{gaps.join(" ")}</p>}
    </>
  );
}
