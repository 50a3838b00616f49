// After an upgrade, all that was read before is read again: beside new evidence, session by session, the latest first.

import { asc, count, desc, eq, inArray, sql } from "drizzle-orm";
import { backlog, evidence, facts, sessions, stale } from "../schema";
import { perStore, type Store } from "../store/connection";
import { counter, setCounter } from "../store/counters";

const AT_ONCE = 500;
/** So many of the sessions that changed last may be ones that were taken up again. */
const RECENT = 20;

const statements = perStore((store) => {
  const { evidence, session, at } = backlog;
  const recent = store.select({ id: sessions.id }).from(sessions).orderBy(desc(sessions.revision)).limit(RECENT);
  const begun = sql`(select ${stale.session} from ${stale} union select id from ${recent})`;
  const pieces = () => store.select({ evidence }).from(backlog);
  return {
    any: pieces().limit(1).prepare(),
    of: pieces()
      .where(eq(session, sql.placeholder("session")))
      .limit(1)
      .prepare(),
    begun: pieces().where(inArray(session, begun)).orderBy(session, asc(evidence)).limit(AT_ONCE).prepare(),
    latest: pieces().orderBy(desc(at), session, asc(evidence)).limit(AT_ONCE).prepare(),
    take: store
      .delete(backlog)
      .where(eq(evidence, sql.placeholder("id")))
      .prepare(),
  };
});

/** The caller holds the write lock, and has not yet thrown away what was derived. */
export function fillBacklog(store: Store): void {
  const top = counter(store, "read_up_to");
  store.run(sql`
    insert or ignore into ${backlog} (evidence, session, at)
    select ${evidence.id}, coalesce(${facts.session}, ''), coalesce(${sessions.endedAt}, ${evidence.receivedAt} * (${facts.session} is not null))
    from ${evidence}
    left join ${facts} on ${facts.evidence} = ${evidence.id}
    left join ${sessions} on ${sessions.id} = ${facts.session}
    where ${evidence.id} <= ${top}`);
  const total = store.select({ total: count() }).from(backlog).get()?.total ?? 0;
  setCounter(store, "backlog_top", total > 0 ? top : 0);
  setCounter(store, "backlog_total", total);
  setCounter(store, "backlog_done", 0);
}

export function hasBacklog(store: Store): boolean {
  return statements(store).any.get() !== undefined;
}

/** Whether some of the session is still to be read again. */
export function isInBacklog(store: Store, session: string): boolean {
  return statements(store).of.get({ session }) !== undefined;
}

/** A session that shows in part is finished first. */
export function nextOfBacklog(store: Store): number[] {
  const { begun, latest } = statements(store);
  return [...new Set([...begun.all(), ...latest.all()].map((row) => row.evidence))];
}

/** Returns whether no other process has read it first. The caller holds the write lock. */
export function takeFromBacklog(store: Store, id: number): boolean {
  const { changes } = statements(store).take.run({ id });
  setCounter(store, "backlog_done", counter(store, "backlog_done") + changes);
  if (!hasBacklog(store)) setCounter(store, "backlog_top", 0);
  return changes > 0;
}

/** Undefined where there is none. */
export function backlogProgress(store: Store): { done: number; total: number } | undefined {
  return hasBacklog(store)
    ? { done: counter(store, "backlog_done"), total: counter(store, "backlog_total") }
    : undefined;
}

export function backlogPercent(store: Store): number | null {
  const progress = backlogProgress(store);
  return progress ? Math.floor((100 * progress.done) / progress.total) : null;
}
