// A lane over time for each agent of a session in which several worked side by side.

import { ChevronRight } from "lucide-react";
import { type MouseEvent, memo, type ReactNode, useMemo } from "react";
import { sessionPath } from "@/core/model/paths";
import { type Lane, OCCUPATIONS, type Occupation } from "@/core/model/team";
import { maxBy } from "@/core/util/collections";
import { formatCost, formatDate, formatDuration } from "@/core/util/format";
import { describeLanes, parallelLanes, timeIn } from "@/core/views/lanes";
import { type TimeAxis, timeAxis } from "@/core/views/time-axis";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { useReplay } from "./replay-context";
import type { Player } from "./use-player";

/** Height tells them apart as well as colour: work fills the lane, and a wait is a line. */
const LOOKS: Record<Occupation, { name: string; color: string; height: number }> = {
  model: { name: "Model", color: "var(--color-by-model)", height: 12 },
  tools: { name: "Tools", color: "var(--color-by-rule)", height: 8 },
  person: { name: "Waiting for you", color: "var(--color-warn)", height: 4 },
  agents: { name: "Waiting for its agents", color: "var(--color-faint)", height: 1.5 },
};
const LANE_PX = 20;
const WIDTH = 1000;
const COLUMNS = "grid grid-cols-[minmax(7rem,17rem)_minmax(8rem,1fr)_4rem_4rem_4rem] items-center gap-x-3";

/** One path for each kind of stretch, as a long session has thousands. */
const Track = memo(function Track({ lane, axis }: { lane: Lane; axis: TimeAxis }): ReactNode {
  const pathOf = (kind: Occupation): string =>
    lane.stretches
      .filter(({ doing }) => doing === kind)
      .map(({ from, to }) => {
        const [left, { height }] = [axis.placeOf(from) * WIDTH, LOOKS[kind]];
        const width = Math.max(0.8, axis.placeOf(to) * WIDTH - left).toFixed(1);
        return `M${left.toFixed(1)} ${(LANE_PX - height) / 2}h${width}v${height}h-${width}z`;
      })
      .join("");
  return (
    <svg aria-hidden viewBox={`0 0 ${WIDTH} ${LANE_PX}`} preserveAspectRatio="none" className="h-5 w-full">
      {axis.breaks.map((place) => (
        <path key={place} d={`M${place * WIDTH} 0v${LANE_PX}`} className="stroke-line" strokeWidth={2} />
      ))}
      {OCCUPATIONS.toReversed().map((kind) => (
        <path key={kind} d={pathOf(kind)} fill={LOOKS[kind].color} />
      ))}
    </svg>
  );
});

function LaneRow({ lane, axis, player }: { lane: Lane; axis: TimeAxis; player: Player }): ReactNode {
  const { session } = useReplay();
  const { current, steps, select } = player;
  const isOwn = lane.session === session.id;
  const chosen = isOwn && current?.kind === "round" && current.round.thread === lane.thread ? current.round : undefined;
  const openAt = ({ clientX, currentTarget }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const place = (clientX - left) / width;
    const near = maxBy(lane.stretches, ({ from, to }) =>
      Math.min(0, place - axis.placeOf(from), axis.placeOf(to) - place),
    );
    if (isOwn) select(steps.find(({ kind, id }) => kind === "round" && id === near?.round));
    else location.assign(`${sessionPath(lane.session)}?${new URLSearchParams({ round: near?.round ?? "" })}`);
  };
  const first = (): void =>
    select(steps.find((step) => (step.kind === "round" ? step.round.thread : step.id) === lane.thread));
  const label = (
    <>
      <span className="font-medium text-ink">{lane.name}</span> {isOwn ? lane.description : "in its own session"}
    </>
  );
  const waited = timeIn(lane, "person", "agents");
  return (
    <li
      className={`${COLUMNS} rounded-sm px-1 text-soft ${chosen || (isOwn && current?.id === lane.thread) ? "bg-selected" : "hover:bg-hover"}`}
    >
      {isOwn ? (
        <Button onClick={first} title={lane.description} className="truncate text-left">
          {label}
        </Button>
      ) : (
        <Link href={sessionPath(lane.session)} className="truncate hover:underline">
          {label}
        </Link>
      )}
      <div className="relative cursor-pointer" onPointerDown={openAt}>
        <Track lane={lane} axis={axis} />
        {chosen && (
          <div
            className="absolute inset-y-0 w-0.5 bg-ink"
            style={{ left: `${axis.placeOf(chosen.startedAt) * 100}%` }}
          />
        )}
      </div>
      <span className="text-right">{formatDuration(timeIn(lane, "model", "tools"))}</span>
      <span className="text-right">{waited > 0 && formatDuration(waited)}</span>
      <span className="text-right">{lane.cost !== null && formatCost(lane.cost, Number(lane.isLowerBound))}</span>
    </li>
  );
}

export function AgentLanes({ player }: { player: Player }): ReactNode {
  const { session, query, change } = useReplay();
  const lanes = useMemo(() => parallelLanes(session), [session]);
  const [axis, sentence] = useMemo(() => [timeAxis(lanes), describeLanes(lanes)] as const, [lanes]);
  if (lanes.length === 0) return null;
  const isOpen = query.lanes !== "folded";
  return (
    <section aria-label="Agents over time" className="border-t px-3 py-1 text-xs tabular-nums">
      <Button
        aria-expanded={isOpen}
        onClick={() => change({ lanes: isOpen ? "folded" : undefined })}
        className="flex items-center gap-1 py-0.5 text-left text-[13px]"
      >
        <ChevronRight size={13} className={`shrink-0 text-faint ${isOpen ? "rotate-90" : ""}`} />
        {sentence}
      </Button>
      {isOpen && (
        <div className="max-h-[22vh] overflow-y-auto max-md:max-h-[12vh]">
          <div className={`${COLUMNS} sticky top-0 z-10 h-5 bg-page px-1 text-[11px] text-faint`}>
            <span suppressHydrationWarning className="truncate">
              {formatDuration(axis.to - axis.from)} from {formatDate(axis.from).slice(11)}
              {axis.breaks.length > 0 && ", idle time cut at the lines"}
            </span>
            <span className="flex gap-3 overflow-hidden whitespace-nowrap">
              {Object.values(LOOKS).map(({ name, color, height }) => (
                <span key={name} className="flex items-center gap-1">
                  <span className="w-3" style={{ background: color, height: Math.max(1.5, height * 0.75) }} />
                  {name}
                </span>
              ))}
            </span>
            {["Worked", "Waited", "Cost"].map((heading) => (
              <span key={heading} className="text-right">
                {heading}
              </span>
            ))}
          </div>
          <ul>
            {lanes.map((lane) => (
              <LaneRow key={`${lane.session}:${lane.thread}`} lane={lane} axis={axis} player={player} />
            ))}
          </ul>
        </div>
      )}
    </section>
  );
}
