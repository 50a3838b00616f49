"use client";

import { ChartNoAxesGantt } from "lucide-react";
import type { ReactNode } from "react";
import { tracePath } from "@/core/model/paths";
import type { TraceSummary } from "@/core/protocols/otlp/trace-parts";
import { formatDuration, plural } from "@/core/util/format";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { soFar } from "../ui/so-far";
import { Time } from "../ui/time";

const COLUMNS = "grid grid-cols-[minmax(0,2fr)_minmax(0,1fr)_5rem_4.5rem_9rem] gap-x-3 px-4 py-1.5";

interface TraceListProps {
  traces: TraceSummary[];
  hasMore: boolean;
  /** Some records are still to be read. */
  isPartial: boolean;
}

export function TraceList({ traces, hasMore, isPartial }: TraceListProps): ReactNode {
  if (traces.length === 0)
    return (
      <Placeholder isPage icon={ChartNoAxesGantt} title={`No other traces${soFar(isPartial)}`}>
        OpenTelemetry traces that have no call to a model are listed here.
      </Placeholder>
    );
  return (
    <main className="min-h-0 flex-1 overflow-y-auto">
      <div className="flex flex-wrap items-baseline gap-x-3 p-4">
        <h1 className="font-semibold text-lg">
          {hasMore && "The latest "}
          {plural(traces.length, "other trace") + soFar(isPartial)}
        </h1>
        <p className="text-soft">Reins found no call to a model in these, so they count in no session.</p>
      </div>
      <div aria-hidden className={`${COLUMNS} sticky top-0 border-y bg-panel text-faint text-xs`}>
        <span>Trace</span>
        <span>Service</span>
        <span className="text-right">Spans</span>
        <span className="text-right">Length</span>
        <span className="text-right">Started</span>
      </div>
      <div className="divide-y divide-line/60 border-b">
        {traces.map(({ trace, title, service, spans, startedAt, endedAt }) => (
          <Link key={trace} href={tracePath(trace)} className={`${COLUMNS} hover:bg-panel`}>
            <span className="truncate font-medium">{title || trace}</span>
            <span className="truncate text-soft">{service}</span>
            <span className="text-right text-soft tabular-nums">{spans}</span>
            <span className="text-right text-soft tabular-nums">{formatDuration(endedAt - startedAt)}</span>
            <Time at={startedAt} className="text-right text-faint" />
          </Link>
        ))}
      </div>
    </main>
  );
}
