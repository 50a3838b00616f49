import { type ReactNode, useState } from "react";
import { METRIC_NAMES, type Metric, type Point, type Trend } from "@/core/analysis/health/trend/vocabulary";
import { changePath, sessionPath } from "@/core/model/paths";
import { formatDate, plural } from "@/core/util/format";
import { Link } from "../ui/link";

/** In percent, which keeps dots round and text sharp at any width. */
const [TOP, BOTTOM] = [8, 94];

/** Points stand evenly, in their order, so a mark stands between the two that it came between. */
function placeOfTime(points: Point[], at: number): number {
  const index = points.findLastIndex((point) => point.at < at);
  const [last, next] = [points[index], points[index + 1]];
  const share = last && next ? 0.25 + (0.5 * (at - last.at)) / (next.at - last.at) : 0.5;
  return (100 * (index + 0.5 + share)) / points.length;
}

interface TrendChartProps {
  metric: Metric;
  trend: Trend;
  project: string;
  chosen?: string;
}

export function TrendChart({ metric, trend: { points, changes }, project, chosen }: TrendChartProps): ReactNode {
  const { title, unit, sample, format, best } = METRIC_NAMES[metric];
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
        {changes.map(({ id, at, title: name }, index) => (
          <Link
            key={id}
            href={changePath(project, id)}
            scroll={false}
            tabIndex={-1}
            title={name}
            aria-label={`Change ${index + 1}: ${name}`}
            style={{ left: `${placeOfTime(points, at)}%` }}
            className={`absolute -top-4 bottom-0 flex -translate-x-1/2 flex-col items-center ${id === chosen ? "z-10 text-warn" : "text-faint hover:text-ink"}`}
          >
            <span className="min-w-4 rounded-full border border-current bg-page text-center text-[10px] leading-3.5">
              {index + 1}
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
        <span suppressHydrationWarning>{formatDate(points[0]?.at ?? 0).slice(5)}</span>
        {told && top > 0 && <span>scale 0 to {format(top)}</span>}
        <span suppressHydrationWarning>{formatDate(points.at(-1)?.at ?? 0).slice(5)}</span>
      </div>
    </figure>
  );
}
