// A bar for each round: the size of its context window, stacked by source.

import { Ban, CircleX, FoldVertical, Hand, ListX, type LucideIcon, Repeat, TriangleAlert } from "lucide-react";
import { type MouseEvent, memo, type ReactNode, useMemo, useState } from "react";
import { isNotable, isOpen, roundTitle, SOURCE_NAMES } from "@/core/model/describe";
import type { RoundStep } from "@/core/model/timeline";
import { type Alert, type Round, SOURCE_KINDS } from "@/core/model/vocabulary";
import { groupBy } from "@/core/util/collections";
import { formatTokens } from "@/core/util/format";
import { sourceColor } from "../ui/source";
import { peakOf, SourceStacks, tokensOf } from "../ui/source-stacks";
import { useReplay } from "./replay-context";
import type { Player } from "./use-player";

const MAX_BAR_PX = 28;
/** As many as fit side by side in the narrowest window. */
const MAX_MARKS = 95;

function markOf(round: Round, alert?: Alert): { icon: LucideIcon; tone: string } | undefined {
  if (alert) return { icon: alert.family === "loop" ? Repeat : TriangleAlert, tone: "text-warn" };
  if (round.toolCalls.some((call) => call.outcome === "denied")) return { icon: Ban, tone: "text-bad" };
  if (round.marks.some((mark) => mark.kind === "compaction")) return { icon: FoldVertical, tone: "text-accent" };
  if (round.end?.by === "human" || round.marks.some((mark) => mark.kind === "steer"))
    return { icon: Hand, tone: "text-by-human" };
  if (round.breaches) return { icon: ListX, tone: "text-warn" };
  return isNotable(round) ? { icon: CircleX, tone: "text-warn" } : undefined;
}

/** Of marks that would cover each other, only one is drawn: an alert's, or else a denial's. */
const Marks = memo(function Marks({ rounds, alerts }: { rounds: Round[]; alerts: Alert[] }): ReactNode {
  const raised = groupBy(alerts.filter(isOpen), (alert) => alert.round);
  const marks = rounds.flatMap((round, index) => {
    const mark = markOf(round, raised.get(round.id)?.[0]);
    const rank = raised.has(round.id) ? 2 : Number(mark?.icon === Ban);
    return mark ? { mark, rank, id: round.id, place: (index + 0.5) / rounds.length } : [];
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
  const bars = useMemo(
    () => steps.filter((step): step is RoundStep => step.kind === "round" && step.label !== ""),
    [steps],
  );
  const rounds = useMemo(() => bars.map(({ round }) => round), [bars]);
  const peak = useMemo(() => peakOf(rounds), [rounds]);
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
        <Marks rounds={rounds} alerts={alerts} />
        <SourceStacks rounds={rounds} className="relative h-13 w-full" />
        {selected >= 0 && (
          <div className="absolute inset-y-0 rounded-xs outline-[1.5px] outline-ink" style={column(selected)} />
        )}
      </div>
      <div className="mt-1 flex h-4 gap-3 overflow-hidden whitespace-nowrap text-[11px] text-faint">
        {hovered ? (
          <span className="truncate text-soft">
            Round {hovered.label} · {formatTokens(tokensOf(hovered.round))} tokens ·{" "}
            {roundTitle(hovered.round) || hovered.round.toolCalls.map((call) => call.tool).join(", ")}
          </span>
        ) : (
          <>
            <span>
              {peak > 0 ? `Context per round, up to ${formatTokens(peak)} tokens` : "Token counts were not recorded"}
            </span>
            {kinds.map((kind) => (
              <span key={kind} className="flex items-center gap-1">
                <span className="size-2 rounded-xs" style={{ background: sourceColor(kind) }} />
                {SOURCE_NAMES[kind]}
              </span>
            ))}
          </>
        )}
      </div>
    </div>
  );
}
