// What an export reads, and the record of what each backend has acknowledged.

import { and, eq, gt, gte, inArray, isNull, max, ne, or } from "drizzle-orm";
import type { Breach } from "../../core/model/rules";
import type { Session } from "../../core/model/session";
import { storesBehind } from "../../core/protocols/reins-spans/read";
import { SessionSpans } from "../../core/sharing/otlp/spans";
import { type Trace, tracesOf } from "../../core/sharing/otlp/traces";
import { isInBacklog } from "../derive/backlog";
import { sessionFacts } from "../evidence/facts";
import { backends, evidence, facts, forwarded, sessions, stale } from "../schema";
import { copiedRounds } from "../sessions/copies";
import { loadMasked } from "../sessions/masked";
import { reading, type Store, writing } from "../store/connection";
import { storeId } from "../store/counters";

export interface Exportable {
  session: Session;
  traces: Trace[];
  spans: SessionSpans;
  copied: Set<string>;
}

/** Finds the rules that a session broke, which takes the project's files. */
export type Judge = (store: Store, session: string) => Breach[] | undefined;

export function loadExportable(store: Store, id: string, withContent: boolean, judge?: Judge): Exportable | undefined {
  const own = storeId(store);
  return reading(store, () => {
    const contexts = loadMasked(store, id);
    if (!contexts) return undefined;
    const { session } = contexts;
    const known = sessionFacts(store, id);
    const copied = copiedRounds(store, session);
    const spans = new SessionSpans({
      contexts,
      withContent,
      copied,
      stores: [...storesBehind(known), own],
      judge: () => judge?.(store, id),
    });
    return { session, traces: tracesOf(session, known), spans, copied };
  });
}

/** When sessions were first forwarded to the backend, which is `now` if they never were. */
export function forwardedSince(store: Store, backend: string, now: number): number {
  store.insert(backends).values({ id: backend, since: now }).onConflictDoNothing().run();
  return store.select().from(backends).where(eq(backends.id, backend)).get()?.since ?? now;
}

/** The sessions that changed after a revision, and since the backend last had all of them. The earliest first. */
export function changedSessions(
  store: Store,
  backend: string,
  after: number,
): { id: string; revision: number; endedAt: number }[] {
  return store
    .select({ id: sessions.id, revision: sessions.revision, endedAt: sessions.endedAt })
    .from(sessions)
    .leftJoin(forwarded, and(eq(forwarded.backend, backend), eq(forwarded.session, sessions.id)))
    .where(and(gt(sessions.revision, after), or(isNull(forwarded.revision), ne(forwarded.revision, sessions.revision))))
    .orderBy(sessions.revision)
    .all();
}

/** The evidence that a session's agent sent after a time. Files do not count, as those of any age are read. */
export function liveEvidence(store: Store, session: string, since: number): Set<number> {
  const isLive = and(inArray(evidence.channel, ["wire", "otel", "hooks"]), gte(evidence.receivedAt, since));
  const rows = store.select({ id: evidence.id }).from(facts).innerJoin(evidence, eq(facts.evidence, evidence.id));
  return new Set(
    rows
      .where(and(eq(facts.session, session), isLive))
      .all()
      .map(({ id }) => id),
  );
}

/** When the session's last evidence came. Undefined while there is some that it was not yet assembled from. */
export function lastHeard(store: Store, session: string): number | undefined {
  if (store.select().from(stale).where(eq(stale.session, session)).get() || isInBacklog(store, session))
    return undefined;
  const rows = store
    .select({ at: max(evidence.receivedAt) })
    .from(facts)
    .innerJoin(evidence, eq(facts.evidence, evidence.id));
  return rows.where(eq(facts.session, session)).get()?.at ?? 0;
}

export function acknowledgedSpans(store: Store, backend: string, session: string): string[] {
  const own = and(eq(forwarded.backend, backend), eq(forwarded.session, session));
  return store.select({ spans: forwarded.spans }).from(forwarded).where(own).get()?.spans ?? [];
}

/** `revision` is given once nothing of the session is left to send. */
export function acknowledge(store: Store, backend: string, session: string, spans: string[], revision = 0): void {
  writing(store, () => {
    const set = { spans: [...acknowledgedSpans(store, backend, session), ...spans], revision };
    store
      .insert(forwarded)
      .values({ backend, session, ...set })
      .onConflictDoUpdate({ target: [forwarded.backend, forwarded.session], set })
      .run();
  });
}
