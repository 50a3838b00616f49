import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useEffect, useId, useMemo, useRef } from "react";
import type { ReplayStep } from "@/core/model/timeline";
import { sum } from "@/core/util/collections";
import { plural } from "@/core/util/format";
import { keyOf, roundsIn } from "@/core/views/chapters";
import { Button } from "../ui/button";
import { Chevron } from "../ui/chevron";
import { keepFocus } from "../ui/split";
import { ReadsRow, TurnContents } from "./folded-rows";
import { RoundRow, ThreadRow, TurnRow } from "./timeline-rows";
import type { Player } from "./use-player";

const LINE_PX = 20;
/** No window is so tall that a step this far down is in view without scrolling. */
const FAR_ROWS = 200;
const ROWS_ABOVE = 3;

function heightOf(step: ReplayStep | undefined, isFolded: boolean): number {
  if (isFolded) return step?.kind === "turn" ? 33 : 28;
  if (step?.kind !== "round") return 38;
  const { toolCalls, text, end, breaches = [] } = step.round;
  const marked = breaches.filter(({ isRepeat }) => !isRepeat);
  const lines = toolCalls.length + marked.length + Number(text !== "") + Number(end !== undefined);
  return 8 + LINE_PX * Math.max(1, lines);
}

function Row({ step, player }: { step: ReplayStep; player: Player }): ReactNode {
  const [fold, isFolded] = [player.foldOf(step), player.isFolded(step)];
  if (step.kind === "round" && !isFolded) return <RoundRow step={step} />;
  const rounds = fold && (isFolded || step.kind === "thread") ? roundsIn(player.steps, fold) : [];
  const notable = rounds.filter(player.isNotable).length;
  if (step.kind === "round") return <ReadsRow rounds={rounds} />;
  if (step.kind === "thread") return <ThreadRow step={step} isFolded={isFolded} notable={notable} />;
  return (
    <TurnRow
      turn={step.turn}
      chevron={fold && <Chevron isFolded={isFolded} />}
      contents={isFolded && <TurnContents rounds={rounds} notable={notable} />}
    />
  );
}

function ChapterBar({ player: { steps, chapters, isNotable } }: { player: Player }): ReactNode {
  const [turns, notable] = useMemo(
    () => [steps.filter(({ kind }) => kind === "turn").length, steps.filter(isNotable).length] as const,
    [steps, isNotable],
  );
  if (!chapters) return null;
  return (
    <div className="flex h-7 shrink-0 items-center justify-between border-b px-3 text-faint text-xs">
      {plural(turns, "turn")}
      {notable > 0 && `, ${plural(notable, "notable step")}`}
      <Button onClick={chapters.toggle} title="z" className="rounded px-1.5 py-0.5 text-accent hover:bg-hover">
        {chapters.areFolded ? "Unfold all" : "Fold all"}
      </Button>
    </div>
  );
}

export function Timeline({ player }: { player: Player }): ReactNode {
  const { visible, current } = player;
  const scroller = useRef<HTMLDivElement>(null);
  const idPrefix = useId();
  const position = current ? visible.indexOf(current) : -1;
  const estimatedHeight = (step: ReplayStep | undefined): number =>
    heightOf(step, step !== undefined && player.isFolded(step));
  const rows = useVirtualizer({
    count: visible.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimatedHeight(visible[index]),
    getItemKey: useCallback((index: number) => (visible[index] ? keyOf(visible[index]) : index), [visible]),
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

  // A click on an open turn first shows its prompt, and only the next one folds it.
  const click = (step: ReplayStep): void => {
    const folds = player.isFolded(step) || step.kind === "thread" || (step.kind === "turn" && step === current);
    if (folds && player.foldOf(step)) player.toggleFold(step);
    else player.select(step);
  };

  return (
    <div className="flex min-h-0 min-w-0 flex-col max-md:border-b">
      <ChapterBar player={player} />
      <div
        ref={scroller}
        role="listbox"
        tabIndex={0}
        aria-label="Timeline"
        aria-activedescendant={drawn.some(({ index }) => index === position) ? `${idPrefix}${position}` : undefined}
        className="min-h-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
      >
        {/* In the flow, rows cannot overlap while their heights are only estimates. */}
        <div style={{ height: rows.getTotalSize(), paddingTop: drawn[0]?.start }}>
          {drawn.map(({ key, index }) => {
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
                onFocus={keepFocus}
                onClick={() => click(step)}
                className={`cursor-default outline-none ${step === current ? "bg-selected shadow-[inset_2px_0_var(--color-accent)]" : step.kind === "turn" ? "bg-panel hover:bg-hover" : "hover:bg-panel"}`}
              >
                <Row step={step} player={player} />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
