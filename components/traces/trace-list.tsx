"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { formatDate, formatDuration, plural } from "@/core/format";
import { tracePath } from "@/core/paths";
import type { TraceSummary } from "@/core/traces/parts";

export function TraceList({ traces, hasMore }: { traces: TraceSummary[]; hasMore: boolean }): ReactNode {
  return (
    <main className="min-h-0 flex-1 overflow-y-auto">
      <div className="flex flex-wrap items-baseline gap-x-3 p-4">
        <h1 className="font-semibold text-lg">
          {hasMore && "The latest "}
          {plural(traces.length, "other trace")}
        </h1>
        <p className="text-soft">Reins found no call to a model in these, so they count in no session.</p>
      </div>
      <div className="divide-y border-y">
        {traces.map(({ trace, title, service, spans, startedAt, endedAt }) => (
          <Link
            key={trace}
            href={tracePath(trace)}
            prefetch={false}
            className="grid grid-cols-[minmax(0,2fr)_minmax(0,1fr)_5rem_4rem_9rem] gap-x-3 px-4 py-1.5 hover:bg-panel"
          >
            <span className="truncate font-medium">{title || trace}</span>
            <span className="truncate text-soft">{service}</span>
            <span className="text-right text-soft tabular-nums">{plural(spans, "span")}</span>
            <span className="text-right text-soft tabular-nums">{formatDuration(endedAt - startedAt)}</span>
            <span suppressHydrationWarning className="text-right text-faint">
              {formatDate(startedAt)}
            </span>
          </Link>
        ))}
      </div>
    </main>
  );
}
