import { type ReactNode, useState } from "react";
import { type Change, METRIC_NAMES, type Metric, type Trend } from "@/core/analysis/health/trend/vocabulary";
import { changePath, sessionPath } from "@/core/model/paths";
import { formatDay, localDay } from "@/core/util/days";
import { formatDate, plural } from "@/core/util/format";
import { Link } from "../ui/link";

/** In percent, which keeps dots round and text sharp at any width. */
const [TOP, BOTTOM] = [8, 94];

/** Marks nearer than this would cover one another. */
const MARK_WIDTH = 6;

interface Mark extends Change {
  number: number;
  x: number;
}

/** Points stand evenly, in their order, so a mark stands between the two that it came between. */
function marksOf({ points, changes }: Trend): Mark[] {
  return changes.map((change, index) => {
    const passed = points.filter(({ at }) => at < change.at).length;
    return { ...change, number: index + 1, x: (100 * passed) / points.length };
  });
}

/** Of the marks that crowd one place, the chosen one is numbered, or else the latest. */
function numberedAmong(marks: Mark[], chosen: string | undefined): Mark[] {
  const numbered = marks.filter(({ id }) => id === chosen);
  for (const mark of marks.toReversed())
    if (numbered.every(({ x }) => Math.abs(x - mark.x) >= MARK_WIDTH)) numbered.push(mark);
  return numbered;
}

interface TrendChartProps {
  metric: Metric;
  trend: Trend;
  project: string;
  chosen?: string;
}

export function TrendChart({ metric, trend, project, chosen }: TrendChartProps): ReactNode {
  const { title, unit, sample, format, best } = METRIC_NAMES[metric];
  const { points } = trend;
  const marks = marksOf(trend);
  const numbered = numberedAmong(marks, chosen);
  const [hovered, setHovered] = useState<number>();
  const known = points.flatMap(({ figures, ...point }, index) => {
    const figure = figures[metric];
    return figure ? { ...point, ...figure, x: (100 * (index + 0.5)) / points.length } : [];
  });
  const top = best ?? Math.max(...known.map(({ value }) => value));
  const dots = known.map((dot) => ({ ...dot, y: BOTTOM - (dot.value / (top || 1)) * (BOTTOM - TOP) }));
  const told = dots.at(hovered ?? -1);
  const line = dots.map(({ x, y }) => `${x},${y}`).join(" ");
  return (
    <figure aria-label={title} className="min-w-0 rounded-lg border p-3">
      <figcaption className="flex items-baseline gap-1.5 whitespace-nowrap">
        <span className="mr-auto font-medium">{title}</span>
        <span className="font-semibold text-sm tabular-nums">{told ? format(told.value) : "–"}</span>
        <span className="text-faint text-xs">{unit}</span>
      </figcaption>
      <p suppressHydrationWarning className="truncate text-right text-faint text-xs">
        {told ? `${plural(told.samples, sample)}, ${formatDate(told.at)}` : "Not on record"}
      </p>
      <div className="relative mt-5 h-20 border-b">
        <svg aria-hidden viewBox="0 0 100 100" preserveAspectRatio="none" className="size-full">
          {told && <polygon points={`${dots[0]?.x},100 ${line} ${dots.at(-1)?.x},100`} className="fill-accent/10" />}
          <polyline
            points={line}
            fill="none"
            strokeWidth="1.5"
            vectorEffect="non-scaling-stroke"
            className="stroke-accent"
          />
        </svg>
        {marks.map(({ id, x, number, title: name }) => (
          <Link
            key={id}
            href={changePath(project, id)}
            scroll={false}
            tabIndex={-1}
            title={name}
            aria-label={`Change ${number}: ${name}`}
            style={{ left: `${x}%` }}
            className={`absolute -top-4 bottom-0 flex -translate-x-1/2 flex-col items-center ${id === chosen ? "z-10 text-warn" : "text-faint hover:text-ink"}`}
          >
            <span
              className={`min-w-4 rounded-full border border-current bg-page text-center text-[10px] leading-3.5 ${numbered.some((mark) => mark.id === id) ? "" : "invisible"}`}
            >
              {number}
            </span>
            <span className="flex-1 border-current border-l border-dashed opacity-60" />
          </Link>
        ))}
        {dots.map(({ x, y, session, value }, index) => {
          const look = {
            style: { left: `${x}%`, top: `${y}%` },
            className:
              "absolute z-10 size-3 -translate-1/2 rounded-full bg-accent bg-clip-content p-[3.5px] hover:p-0.5",
            onPointerEnter: () => setHovered(index),
            onPointerLeave: () => setHovered(undefined),
          };
          return session ? (
            <Link
              key={x}
              href={sessionPath(session)}
              tabIndex={-1}
              aria-label={`A session with ${format(value)}`}
              {...look}
            />
          ) : (
            <span key={x} {...look} />
          );
        })}
      </div>
      <div suppressHydrationWarning className="flex justify-between pt-1 text-[11px] text-faint tabular-nums">
        <span suppressHydrationWarning>{formatDay(localDay(points[0]?.at ?? 0), true)}</span>
        {told && top > 0 && <span>scale 0 to {format(top)}</span>}
        <span suppressHydrationWarning>{formatDay(localDay(dots.at(-1)?.at ?? 0), true)}</span>
      </div>
    </figure>
  );
}
