import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useEffect, useId, useMemo, useRef } from "react";
import type { ReplayStep } from "@/core/model/timeline";
import { sum } from "@/core/util/collections";
import { RoundRow, ThreadRow, TurnRow } from "./timeline-rows";
import type { Player } from "./use-player";

const LINE_PX = 20;
/** No window is so tall that a step this far down is in view without scrolling. */
const FAR_ROWS = 200;
const ROWS_ABOVE = 3;

function estimatedHeight(step: ReplayStep | undefined): number {
  if (step?.kind !== "round") return 38;
  const { toolCalls, text, end, breaches = [] } = step.round;
  const lines = toolCalls.length + breaches.length + Number(text !== "") + Number(end !== undefined);
  return 8 + LINE_PX * Math.max(1, lines);
}

export function Timeline({ player }: { player: Player }): ReactNode {
  const { visible, current } = player;
  const scroller = useRef<HTMLDivElement>(null);
  const idPrefix = useId();
  const position = current ? visible.indexOf(current) : -1;
  const rows = useVirtualizer({
    count: visible.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimatedHeight(visible[index]),
    getItemKey: useCallback((index: number) => `${visible[index]?.kind}:${visible[index]?.id}`, [visible]),
    initialRect: { width: 0, height: 900 },
    // A link to a late step draws the rows around it at once, and not first those at the top.
    initialOffset:
      position < FAR_ROWS ? undefined : () => sum(visible.slice(0, position - ROWS_ABOVE), estimatedHeight),
    overscan: 10,
    scrollPaddingStart: 80,
    scrollPaddingEnd: 120,
  });
  const drawn = rows.getVirtualItems();
  const hasBreaches = useMemo(() => visible.some((step) => step.kind === "round" && step.round.breaches), [visible]);
  // Breaches come after the rows, and push the selected one down.
  useEffect(() => {
    if (position >= 0) rows.scrollToIndex(position);
  }, [position, rows, hasBreaches]);

  return (
    <div
      ref={scroller}
      role="listbox"
      tabIndex={0}
      aria-label="Timeline"
      aria-activedescendant={drawn.some(({ index }) => index === position) ? `${idPrefix}${position}` : undefined}
      className="min-w-0 overflow-y-auto outline-none max-md:border-b"
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {drawn.map(({ key, index, start }) => {
          const step = visible[index];
          if (!step) return null;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the page's shortcuts move the selection
            <div
              key={key}
              id={`${idPrefix}${index}`}
              ref={rows.measureElement}
              data-index={index}
              role="option"
              tabIndex={-1}
              aria-selected={step === current}
              onClick={() => (step.kind === "thread" ? player.toggleFold(step) : player.select(step))}
              className={`absolute inset-x-0 cursor-default outline-none ${step === current ? "bg-selected shadow-[inset_2px_0_var(--color-accent)]" : step.kind === "turn" ? "bg-panel hover:bg-hover" : "hover:bg-panel"}`}
              style={{ top: start }}
            >
              {step.kind === "turn" && <TurnRow turn={step.turn} />}
              {step.kind === "thread" && <ThreadRow step={step} isFolded={player.isFolded(step)} />}
              {step.kind === "round" && <RoundRow step={step} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
