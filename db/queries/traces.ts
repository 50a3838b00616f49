// Spans stay in the evidence. The `traces` table only says where those of each trace are.

import { and, desc, eq, gt, gte, inArray, isNotNull, lte, notInArray, type SQL, sql } from "drizzle-orm";
import type { TelemetryRecord } from "../../core/model/evidence";
import type { Summary } from "../../core/model/session";
import { decodeTelemetry } from "../../core/protocols/otlp/decode";
import type { TraceSummary } from "../../core/protocols/otlp/trace-parts";
import { groupBy, maxBy, sum } from "../../core/util/collections";
import { type SpanRow, waterfallOf } from "../../core/views/waterfall";
import { loadEvidence } from "../evidence";
import { evidence, facts, sessions, traces } from "../schema";
import type { Store } from "../store/connection";

function recordsIn(store: Store, id: number): TelemetryRecord[] {
  const item = loadEvidence(store, id);
  return item?.meta.kind === "otlp" ? decodeTelemetry(item.meta, item.body) : [];
}

/** The ids of the traces of one session, or of any. */
function replayed(store: Store, session?: string): SQL {
  const owned = store
    .select({ trace: traces.trace })
    .from(traces)
    .innerJoin(facts, and(eq(facts.name, traces.name), eq(facts.evidence, traces.evidence)))
    .innerJoin(sessions, eq(sessions.id, facts.session))
    .where(session === undefined ? undefined : eq(sessions.id, session));
  return sql`${owned}`;
}

function waterfallWhere(store: Store, condition: SQL | undefined): SpanRow[] {
  const { trace, evidence } = traces;
  const parts = store
    .select({ trace, evidence })
    .from(traces)
    .where(and(gt(traces.spans, 0), condition))
    .all();
  const spans = [...groupBy(parts, (part) => part.evidence)].flatMap(([id, own]) => {
    const wanted = new Set<string | undefined>(own.map((part) => part.trace));
    return recordsIn(store, id).flatMap((record, part) =>
      wanted.has(record.traceId) ? { place: `${id}/${part}`, record: { ...record, attributes: {}, events: [] } } : [],
    );
  });
  return waterfallOf(spans);
}

export function traceWaterfall(store: Store, trace: string): SpanRow[] {
  return waterfallWhere(store, eq(traces.trace, trace));
}

/** Its own traces, and those of no session that its run sent meanwhile. */
export function sessionWaterfall(store: Store, { id, startedAt, endedAt }: Summary): SpanRow[] {
  const runs = store
    .select({ run: evidence.run })
    .from(facts)
    .innerJoin(evidence, eq(evidence.id, facts.evidence))
    .where(and(eq(facts.session, id), isNotNull(evidence.run)));
  const meanwhile = store
    .select({ trace: traces.trace })
    .from(traces)
    .innerJoin(evidence, eq(evidence.id, traces.evidence))
    .where(
      and(
        inArray(evidence.run, runs),
        gte(traces.endedAt, startedAt),
        lte(traces.startedAt, endedAt),
        notInArray(traces.trace, replayed(store)),
      ),
    );
  return waterfallWhere(
    store,
    sql`(${inArray(traces.trace, replayed(store, id))} or ${inArray(traces.trace, meanwhile)})`,
  );
}

export function loadSpan(store: Store, id: number, part: number): TelemetryRecord | undefined {
  return recordsIn(store, id)[part];
}

/** The traces that belong to no session, the latest first. */
export function looseTraces(store: Store, limit: number): TraceSummary[] {
  const latest = store
    .selectDistinct({ trace: traces.trace })
    .from(traces)
    .where(and(gt(traces.spans, 0), notInArray(traces.trace, replayed(store))))
    .orderBy(desc(traces.evidence))
    .limit(limit);
  const parts = store
    .select()
    .from(traces)
    .where(and(gt(traces.spans, 0), inArray(traces.trace, latest)))
    .all();
  return [...groupBy(parts, ({ trace }) => trace)]
    .map(([trace, own]) => {
      const { title = "", service = "" } = maxBy(own, (part) => part.endedAt - part.startedAt) ?? {};
      const startedAt = Math.min(...own.map((part) => part.startedAt));
      const endedAt = Math.max(...own.map((part) => part.endedAt));
      return { trace, title, service, startedAt, endedAt, spans: sum(own, (part) => part.spans) };
    })
    .sort((a, b) => b.startedAt - a.startedAt);
}
