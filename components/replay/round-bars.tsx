// A bar for each round: the size of its context window, stacked by source.

import { Ban, CircleX, FoldVertical, Hand, ListX, type LucideIcon, Repeat, TriangleAlert } from "lucide-react";
import { type MouseEvent, memo, type ReactNode, useMemo, useState } from "react";
import type { Alert } from "@/core/model/alerts";
import { isOpen } from "@/core/model/alerts";
import { roundTitle } from "@/core/model/describe";
import { isNotable } from "@/core/model/notable";
import { SOURCE_KINDS, SOURCE_NAMES } from "@/core/model/sources";
import type { ReplayStep, RoundStep } from "@/core/model/timeline";
import { groupBy } from "@/core/util/collections";
import { formatTokens } from "@/core/util/format";
import { keyOf } from "@/core/views/chapters";
import { sourceColor } from "../ui/source";
import { peakOf, SourceStacks, tokensOf } from "../ui/source-stacks";
import { useReplay } from "./replay-context";
import type { Player } from "./use-player";

const MAX_BAR_PX = 28;
/** As many as fit side by side in the narrowest window. */
const MAX_MARKS = 65;

interface Sign {
  icon: LucideIcon;
  tone: string;
}

function markOf(step: ReplayStep, alert?: Alert): Sign | undefined {
  if (step.kind === "thread") return undefined;
  const { marks, end } = step.kind === "turn" ? step.turn : step.round;
  const round = step.kind === "round" ? step.round : undefined;
  if (alert) return { icon: alert.family === "loop" ? Repeat : TriangleAlert, tone: "text-warn" };
  if (round?.toolCalls.some((call) => call.outcome === "denied")) return { icon: Ban, tone: "text-bad" };
  if (round?.kind === "compaction" || marks.some((mark) => mark.kind === "compaction"))
    return { icon: FoldVertical, tone: "text-accent" };
  if (
    end?.by === "human" ||
    marks.some((mark) => mark.kind === "steer") ||
    (step.kind === "turn" && step.turn.corrects)
  )
    return { icon: Hand, tone: "text-by-human" };
  if (round?.breaches?.some(({ isRepeat }) => !isRepeat)) return { icon: ListX, tone: "text-warn" };
  return round && isNotable(round) ? { icon: CircleX, tone: "text-warn" } : undefined;
}

const isBar = (step: ReplayStep): step is RoundStep => step.kind === "round" && step.label !== "";

/** Subagents have windows of their own, so their bars are faded and underlined. */
const SubagentSpans = memo(function SubagentSpans({ bars }: { bars: RoundStep[] }): ReactNode {
  const spans: { from: number; to: number }[] = [];
  for (const [index, { depth }] of bars.entries()) {
    const last = spans.at(-1);
    if (depth > 0 && last?.to === index) last.to++;
    else if (depth > 0) spans.push({ from: index, to: index + 1 });
  }
  const boxes = (top: number, height: number): string =>
    spans.map(({ from, to }) => `M${from} ${top}H${to}v${height}H${from}z`).join("");
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${bars.length} 56`}
      preserveAspectRatio="none"
      className="absolute top-3.5 h-14 w-full"
    >
      <path d={boxes(0, 52)} className="fill-page/35" />
      <path d={boxes(53, 3)} className="fill-source-agent" />
    </svg>
  );
});

/** Of marks that would cover each other, only one is drawn: an alert's, or else a denial's or a compaction's. */
const Marks = memo(function Marks({ steps, alerts }: { steps: ReplayStep[]; alerts: Alert[] }): ReactNode {
  const raised = groupBy(alerts.filter(isOpen), (alert) => alert.round);
  const bars = steps.filter(isBar).length;
  let passed = 0;
  const marks = steps.flatMap((step) => {
    // What has no bar of its own is marked between two.
    const place = (isBar(step) ? passed++ + 0.5 : passed) / bars;
    const alert = step.kind === "round" ? raised.get(step.id)?.[0] : undefined;
    const mark = markOf(step, alert);
    const rank = alert ? 2 : Number(mark?.icon === Ban || mark?.icon === FoldVertical);
    return mark ? { mark, rank, id: keyOf(step), place } : [];
  });
  const drawn: typeof marks = [];
  for (const own of marks.sort((a, b) => b.rank - a.rank))
    if (drawn.every(({ place }) => Math.abs(place - own.place) > 1 / MAX_MARKS)) drawn.push(own);
  return (
    <div className="relative h-3.5">
      {drawn.map(({ mark, id, place }) => (
        <mark.icon
          key={id}
          size={10}
          strokeWidth={2.75}
          className={`absolute top-0.5 -translate-x-1/2 ${mark.tone}`}
          style={{ left: `${place * 100}%` }}
        />
      ))}
    </div>
  );
});

export function RoundBars({ player }: { player: Player }): ReactNode {
  const { steps, current, select } = player;
  const bars = useMemo(() => steps.filter(isBar), [steps]);
  const rounds = useMemo(() => bars.map(({ round }) => round), [bars]);
  const peak = useMemo(() => peakOf(rounds), [rounds]);
  const peaks = useMemo(() => {
    const [main, delegated] = [bars.filter(({ depth }) => depth === 0), bars.filter(({ depth }) => depth > 0)];
    const peakIn = (own: RoundStep[]): number => peakOf(own.map(({ round }) => round));
    return main.length > 0 && delegated.length > 0 ? { main: peakIn(main), delegated: peakIn(delegated) } : undefined;
  }, [bars]);
  const kinds = useMemo(
    () => SOURCE_KINDS.filter((kind) => rounds.some(({ window }) => (window[kind] ?? 0) > peak / 200)),
    [rounds, peak],
  );
  const { alerts } = useReplay().session;
  const [hovered, setHovered] = useState<RoundStep>();
  if (bars.length === 0) return <div className="h-3" />;
  const selected = current?.kind === "round" ? bars.indexOf(current) : -1;
  const barAt = ({ clientX, currentTarget }: MouseEvent): RoundStep | undefined => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return bars[Math.floor(((clientX - left) / width) * bars.length)];
  };
  const column = (index: number): { left: string; width: string } => ({
    left: `${(index / bars.length) * 100}%`,
    width: `max(2px, ${100 / bars.length}%)`,
  });
  return (
    <div className="px-4 pt-1 pb-1.5">
      <div
        role="slider"
        tabIndex={0}
        aria-label="Context window by round"
        aria-valuemin={1}
        aria-valuemax={bars.length}
        aria-valuenow={Math.max(1, selected + 1)}
        className="relative cursor-pointer select-none outline-none"
        style={{ maxWidth: bars.length * MAX_BAR_PX }}
        onPointerDown={(event) => select(barAt(event))}
        onPointerMove={(event) => (event.buttons === 1 ? select(barAt(event)) : setHovered(barAt(event)))}
        onPointerLeave={() => setHovered(undefined)}
      >
        {hovered && <div className="absolute inset-y-0 bg-hover" style={column(bars.indexOf(hovered))} />}
        <Marks steps={steps} alerts={alerts} />
        <SourceStacks rounds={rounds} className="relative h-13 w-full" />
        {peaks && <SubagentSpans bars={bars} />}
        {selected >= 0 && (
          <div className="absolute inset-y-0 rounded-xs outline-[1.5px] outline-ink" style={column(selected)} />
        )}
      </div>
      <div className="relative mt-1 flex flex-wrap gap-x-3 whitespace-nowrap leading-4 text-[11px] text-faint">
        {hovered && (
          <span className="absolute inset-0 truncate bg-page text-soft">
            Round {hovered.label}
            {hovered.depth > 0 && ", of a subagent"} · {formatTokens(tokensOf(hovered.round))} tokens ·{" "}
            {roundTitle(hovered.round) || hovered.round.toolCalls.map((call) => call.tool).join(", ")}
          </span>
        )}
        <span>
          {peak > 0
            ? `Context per round, up to ${formatTokens(peaks?.main || peak)} tokens`
            : "Token counts were not recorded"}
        </span>
        {peaks && (
          <span className="flex items-center gap-1">
            <span className="h-0.75 w-3 bg-source-agent" />
            Subagents{peaks.delegated > 0 && `, up to ${formatTokens(peaks.delegated)}`}
          </span>
        )}
        {kinds.map((kind) => (
          <span key={kind} className="flex items-center gap-1">
            <span className="size-2 rounded-xs" style={{ background: sourceColor(kind) }} />
            {SOURCE_NAMES[kind]}
          </span>
        ))}
      </div>
    </div>
  );
}
