import { useVirtualizer } from "@tanstack/react-virtual";
import { ChartNoAxesGantt, CircleX } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { formatDuration, plural } from "@/core/util/format";
import { descendantsOf, type SpanRow, unfoldedRows } from "@/core/views/waterfall";
import { useKeys } from "../hooks/use-keys";
import { useUrlState } from "../hooks/use-url-state";
import { Button } from "../ui/button";
import { Chevron } from "../ui/chevron";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { keepFocus, Split } from "../ui/split";
import { SpanDetail, type SpanSource } from "./span-detail";

const ROW_PX = 24;
const INDENT_PX = 12;
const MAX_INDENTS = 16;

export interface WaterfallProps {
  title: string;
  back: { href: string; label: string };
  rows: SpanRow[];
}

interface CellProps {
  row: SpanRow;
  /** How many spans lie under it. */
  under: number;
  isFolded: boolean;
  onFold(): void;
}

function SpanCells({ row: { name, depth, ms, left, width, failed }, under, isFolded, onFold }: CellProps): ReactNode {
  return (
    <>
      <span
        className="flex min-w-0 items-center gap-1"
        style={{ paddingLeft: Math.min(depth, MAX_INDENTS) * INDENT_PX }}
      >
        <span
          onPointerDown={under > 0 ? onFold : undefined}
          className={`grid h-6 w-4 shrink-0 place-items-center ${under > 0 ? "cursor-pointer" : ""}`}
        >
          {under > 0 && <Chevron isFolded={isFolded} />}
        </span>
        {failed && <CircleX size={12} aria-label="failed" className="shrink-0 text-bad" />}
        <span className={`truncate ${depth === 0 ? "font-medium" : ""}`}>{name}</span>
        {under > 0 && isFolded && <span className="shrink-0 text-faint">+{under}</span>}
      </span>
      <span className="relative h-2">
        <span
          className={`absolute inset-y-0 min-w-0.5 rounded-sm ${failed ? "bg-bad" : "bg-accent/60"}`}
          style={{ left: `${left}%`, width: `${width}%` }}
        />
      </span>
      <span className="text-right text-faint tabular-nums">{formatDuration(ms)}</span>
    </>
  );
}

export function WaterfallScreen({ title, back, rows, source }: WaterfallProps & { source: SpanSource }): ReactNode {
  const [{ span, q = "" }, change] = useUrlState();
  const [folded, setFolded] = useState(new Set<string>());
  const descendants = useMemo(() => descendantsOf(rows), [rows]);
  // A filter looks into what is folded too.
  const shown = useMemo(
    () => (q ? rows.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase())) : unfoldedRows(rows, folded)),
    [rows, q, folded],
  );
  const under = (row: SpanRow): number => (q ? 0 : (descendants.get(row) ?? 0));
  const named = shown.findIndex(({ id }) => id === span);
  const position = Math.max(0, named);
  const current = shown[position];
  const filter = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    initialRect: { width: 0, height: 900 },
    overscan: 10,
  });
  useEffect(() => {
    list.scrollToIndex(position);
  }, [position, list]);
  const move = (by: number) => () => change({ span: shown[position + by]?.id ?? span });
  const fold = (row: SpanRow | undefined, isFolded = row && !folded.has(row.id)): void => {
    if (!row || under(row) === 0) return;
    setFolded(new Set(isFolded ? [...folded, row.id] : [...folded].filter((id) => id !== row.id)));
    change({ span: row.id });
  };
  const canFold = !q && rows.some((row) => under(row) > 0);
  const foldAll = (): void => {
    if (!canFold) return;
    setFolded(new Set(folded.size > 0 ? [] : rows.filter((row) => under(row) > 0).map(({ id }) => id)));
    if (folded.size === 0) change({ span: shown.slice(0, position + 1).findLast(({ depth }) => depth === 0)?.id });
  };
  useKeys({
    j: move(1),
    ArrowDown: move(1),
    k: move(-1),
    ArrowUp: move(-1),
    Home: move(-position),
    End: move(shown.length - 1 - position),
    Enter: () => fold(current),
    ArrowLeft: () => fold(current, true),
    ArrowRight: () => fold(current, false),
    z: foldAll,
    "/": () => filter.current?.focus(),
  });

  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <title>{`Spans of ${title} · Reins`}</title>
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1 px-4 py-3">
        <h1 className="min-w-40 flex-1 truncate font-semibold text-base">{title}</h1>
        <p className="text-soft">{plural((q ? shown : rows).length, "span")}, each trace on its own scale</p>
        <Button onClick={foldAll} disabled={!canFold} title="z">
          {folded.size > 0 ? "Unfold all" : "Fold all"}
        </Button>
        <input
          ref={filter}
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          value={q}
          onChange={({ target }) => change({ q: target.value })}
          className="control"
        />
        <Link href={back.href} prefetch="auto" className="text-accent hover:underline">
          {back.label}
        </Link>
      </div>
      {current ? (
        <Split share={58}>
          <div ref={scroller} role="listbox" tabIndex={0} aria-label="Spans" className="overflow-y-auto outline-none">
            <div className="relative" style={{ height: list.getTotalSize() }}>
              {list.getVirtualItems().map(({ index, start }) => {
                const row = shown[index];
                if (!row) return null;
                return (
                  // biome-ignore lint/a11y/useKeyWithClickEvents: the page's shortcuts move the selection
                  <div
                    key={row.place}
                    role="option"
                    tabIndex={-1}
                    aria-selected={row === current}
                    onFocus={keepFocus}
                    onClick={() => change({ span: row.id })}
                    className={`absolute inset-x-0 grid cursor-default grid-cols-[minmax(0,1fr)_minmax(0,1fr)_4rem] items-center gap-x-3 px-4 text-xs outline-none ${row === current ? "bg-selected" : row.depth === 0 ? "bg-panel hover:bg-hover" : "hover:bg-panel"}`}
                    style={{ top: start, height: ROW_PX }}
                  >
                    <SpanCells row={row} under={under(row)} isFolded={folded.has(row.id)} onFold={() => fold(row)} />
                  </div>
                );
              })}
            </div>
          </div>
          <section aria-label="Detail" tabIndex={-1} className="min-w-0 overflow-y-auto max-md:border-t">
            <SpanDetail place={current.place} source={source} />
          </section>
        </Split>
      ) : (
        <Placeholder
          icon={ChartNoAxesGantt}
          title={rows.length === 0 ? "No spans were recorded" : "No span has that in its name"}
        />
      )}
    </main>
  );
}
