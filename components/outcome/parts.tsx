// The lists that an outcome is made of, and the way from a row to its round.

import { type ReactNode, useState } from "react";
import { cutTo } from "@/core/model/outcome-words";
import { type ReplayQuery, useReplay } from "../replay/replay-context";
import { Button } from "../ui/button";

export const ROW = "flex min-h-6.5 w-full min-w-0 items-center gap-2 px-2.5 text-left";

/** Opens a step of the replay, from which Back returns to the outcome. */
export function useOpen(): (step: ReplayQuery) => void {
  const { change } = useReplay();
  return (step) => {
    history.pushState(null, "", location.href);
    change({ view: undefined, ...step });
  };
}

function useRoundName(round: string): string {
  const label = useReplay().labels.get(round);
  return label ? `round ${label}` : "side request";
}

export function RoundButton({ round, children }: { round: string; children?: ReactNode }): ReactNode {
  const [open, name] = [useOpen(), useRoundName(round)];
  return (
    <Button onClick={() => open({ round })} className="text-accent tabular-nums hover:underline">
      {children ?? name}
    </Button>
  );
}

/** A whole row that leads to its round. */
export function RoundRow({
  round,
  title,
  children,
}: {
  round: string;
  title?: string;
  children: ReactNode;
}): ReactNode {
  const [open, name] = [useOpen(), useRoundName(round)];
  return (
    <Button onClick={() => open({ round })} title={title} className={`${ROW} hover:bg-hover`}>
      {children}
      <span className="ml-auto shrink-0 pl-1 text-accent text-xs tabular-nums">{name}</span>
    </Button>
  );
}

export function Part({
  title,
  count,
  children,
}: {
  title: string;
  count?: number | string;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="min-w-0 space-y-1">
      <h3 className="font-medium text-soft text-xs">
        {title} {count ? <span className="ml-1 font-normal text-faint tabular-nums">{count}</span> : null}
      </h3>
      {children}
    </section>
  );
}

interface ListProps<Item> {
  title: string;
  items: Item[];
  count?: string;
  /** More than these are folded. */
  rows: number;
  isMinor?(item: Item): boolean;
  empty: string;
  children(item: Item): ReactNode;
}

export function List<Item extends object>({
  title,
  items,
  count,
  rows,
  isMinor,
  empty,
  children,
}: ListProps<Item>): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const rowOf = (item: Item | number): ReactNode =>
    typeof item === "number" ? (
      <Button onClick={() => setWhole(true)} className={`${ROW} text-accent text-xs hover:bg-hover`}>
        Show {item} more
      </Button>
    ) : (
      children(item)
    );
  return (
    <Part title={title} count={count ?? items.length}>
      <ul className="overflow-hidden rounded-lg border *:not-first:shadow-[0_-1px_var(--color-hover)]">
        {items.length === 0 && <li className={`${ROW} text-faint`}>{empty}</li>}
        {cutTo(items, isWhole ? Infinity : rows, isMinor).map((item, index) => (
          <li key={index}>{rowOf(item)}</li>
        ))}
      </ul>
    </Part>
  );
}
