// What one export holds of each trace. That is enough to list traces, and to find their spans when someone looks.

import type { TelemetryRecord } from "../../model/evidence";
import { firstOf, groupBy, maxBy } from "../../util/collections";

export interface TraceSummary {
  trace: string;
  /** The name of its longest span. */
  title: string;
  service: string;
  startedAt: number;
  endedAt: number;
  spans: number;
}

/** `name` is what its records were read under, if they meant something. */
export type TracePart = TraceSummary & { name?: string };

export const durationOf = ({ at, endedAt = at }: TelemetryRecord): number => Math.max(0, endedAt - at);

/** A log record adds no span, but it may show whose trace it is. */
export function traceParts(records: { record: TelemetryRecord; name?: string }[]): TracePart[] {
  return [...groupBy(records, ({ record }) => record.traceId)].flatMap(([trace, own]) => {
    const name = firstOf(own, (item) => item.name);
    const spans = own.flatMap(({ record }) => (record.type === "span" ? record : []));
    const longest = maxBy(spans, durationOf);
    if (!longest && name === undefined) return [];
    return {
      trace,
      name,
      title: longest?.name ?? "",
      service: longest?.service ?? "",
      startedAt: spans.reduce((earliest, { at }) => Math.min(earliest, at), longest?.at ?? 0),
      endedAt: spans.reduce((latest, span) => Math.max(latest, span.at + durationOf(span)), 0),
      spans: spans.length,
    };
  });
}
