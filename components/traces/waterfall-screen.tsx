import { useVirtualizer } from "@tanstack/react-virtual";
import { ChartNoAxesGantt, CircleX } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { formatDuration, plural } from "@/core/util/format";
import type { SpanRow } from "@/core/views/waterfall";
import { useKeys } from "../hooks/use-keys";
import { useUrlState } from "../hooks/use-url-state";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { Split } from "../ui/split";
import { SpanDetail, type SpanSource } from "./span-detail";

const ROW_PX = 24;
const INDENT_PX = 12;
const MAX_INDENTS = 16;

export interface WaterfallProps {
  title: string;
  back: { href: string; label: string };
  rows: SpanRow[];
}

function SpanCells({ row: { name, depth, ms, left, width, failed } }: { row: SpanRow }): ReactNode {
  return (
    <>
      <span
        className="flex min-w-0 items-center gap-1"
        style={{ paddingLeft: Math.min(depth, MAX_INDENTS) * INDENT_PX }}
      >
        {failed && <CircleX size={12} aria-label="failed" className="shrink-0 text-bad" />}
        <span className={`truncate ${depth === 0 ? "font-medium" : ""}`}>{name}</span>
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
  const shown = useMemo(() => rows.filter(({ name }) => name.toLowerCase().includes(q.toLowerCase())), [rows, q]);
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
  useKeys({ j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1), "/": () => filter.current?.focus() });

  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <title>{`Spans of ${title} · Reins`}</title>
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1 px-4 py-3">
        <h1 className="min-w-40 flex-1 truncate font-semibold text-base">{title}</h1>
        <p className="text-soft">{plural(shown.length, "span")}, each trace on its own scale</p>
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
                    onClick={() => change({ span: row.id })}
                    className={`absolute inset-x-0 grid cursor-default grid-cols-[minmax(0,1fr)_minmax(0,1fr)_4rem] items-center gap-x-3 px-4 text-xs outline-none ${row === current ? "bg-selected" : row.depth === 0 ? "bg-panel hover:bg-hover" : "hover:bg-panel"}`}
                    style={{ top: start, height: ROW_PX }}
                  >
                    <SpanCells row={row} />
                  </div>
                );
              })}
            </div>
          </div>
          <section aria-label="Detail" className="min-w-0 overflow-y-auto max-md:border-t">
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
