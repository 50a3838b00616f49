// Spans as they came, each under its parent.

import type { TelemetryRecord } from "../model/evidence";
import { durationOf } from "../protocols/otlp/trace-parts";
import { compareText, groupBy } from "../util/collections";

export interface SpanRow {
  id: string;
  /** Its evidence, and its position there. */
  place: string;
  name: string;
  depth: number;
  ms: number;
  /** Where it begins and how long it lasts, in percent of its trace. */
  left: number;
  width: number;
  failed?: true;
}

export interface StoredSpan {
  place: string;
  record: TelemetryRecord;
}

/** `spans` are in order of time. */
function traceRows(spans: StoredSpan[]): SpanRow[] {
  const start = spans[0]?.record.at ?? 0;
  const length = spans.reduce((end, { record }) => Math.max(end, record.at + durationOf(record) - start), 1);
  const percent = (ms: number): number => Math.round((ms / length) * 10_000) / 100;
  const ids = new Set(spans.map(({ record }) => record.spanId));
  const children = groupBy(spans, ({ record }) => record.parentSpanId);
  const roots = spans.filter(({ record }) => !record.parentSpanId || !ids.has(record.parentSpanId));
  const rows = new Map<StoredSpan, SpanRow>();
  // Spans that are their own ancestors have no root, and come last.
  const waiting = [...roots, ...spans].reverse().map((span) => ({ span, depth: 0 }));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { span, depth } = next;
    if (rows.has(span)) continue;
    const { spanId: id = span.place, name, at, error } = span.record;
    const ms = durationOf(span.record);
    const bar = { left: percent(at - start), width: percent(ms) };
    rows.set(span, { id, place: span.place, name, depth, ms, ...bar, ...(error !== undefined && { failed: true }) });
    for (const child of children.get(id)?.toReversed() ?? []) waiting.push({ span: child, depth: depth + 1 });
  }
  return [...rows.values()];
}

/** A span that was exported twice shows once. */
export function waterfallOf(spans: StoredSpan[]): SpanRow[] {
  const distinct = new Map(spans.map((span) => [`${span.record.traceId}:${span.record.spanId ?? span.place}`, span]));
  const ordered = [...distinct.values()].sort(
    ({ record: a }, { record: b }) => a.at - b.at || compareText(a.spanId ?? "", b.spanId ?? ""),
  );
  return [...groupBy(ordered, ({ record }) => record.traceId).values()].flatMap(traceRows);
}

/** How many rows lie under each row. */
export function descendantsOf(rows: SpanRow[]): Map<SpanRow, number> {
  const counts = new Map<SpanRow, number>();
  const open: [SpanRow, number][] = [];
  for (let index = 0; index <= rows.length; index++) {
    const row = rows[index];
    for (let last = open.at(-1); last && last[0].depth >= (row?.depth ?? 0); last = open.at(-1)) {
      counts.set(last[0], index - last[1] - 1);
      open.pop();
    }
    if (row) open.push([row, index]);
  }
  return counts;
}

/** `folded` are the ids of the spans whose descendants are left out. */
export function unfoldedRows(rows: SpanRow[], folded: Set<string>): SpanRow[] {
  let foldedAt = Number.POSITIVE_INFINITY;
  return rows.filter(({ id, depth }) => {
    if (depth > foldedAt) return false;
    foldedAt = folded.has(id) ? depth : Number.POSITIVE_INFINITY;
    return true;
  });
}
