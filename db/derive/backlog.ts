// The evidence that waits its turn: that of a large import, and after an upgrade all of it. It is taken a session at a
// time, the latest first, by whichever thread or process is free.

import { and, count, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { attempt } from "../../core/util/attempt";
import type { BacklogProgress } from "../../core/views/backlog";
import { hasBacklog } from "../evidence/waiting";
import { backlog, evidence, facts, sessions } from "../schema";
import { perStore, type Store, writing } from "../store/connection";
import { counter, raiseRevision, setCounter } from "../store/counters";

/** The `at` of a session that someone waits for. */
const URGENT = Number.MAX_SAFE_INTEGER;

/** That of one whose row in the list is out of date until it is derived. */
const OUTDATED = URGENT - 1;

export type Waiting = Pick<typeof backlog.$inferSelect, "session" | "at" | "toList">;

const statements = perStore((store) => {
  const { session, at, toList, isFree, isRead } = backlog;
  const given = sql.placeholder;
  const ofSession = eq(session, given("session"));
  const rows = (where?: SQL) => store.select({ session, at, toList, isFree }).from(backlog).where(where);
  const pieces = (where?: SQL) => store.select({ id: backlog.evidence }).from(backlog).where(where);
  const unread = and(ofSession, eq(isRead, false));
  const isSnapshot = sql`exists (select 1 from ${evidence} where id = ${given("news")} and channel = 'snapshot')`;
  return {
    next: rows().orderBy(desc(isFree), desc(toList), desc(at)).limit(1).prepare(),
    of: rows(ofSession).limit(1).prepare(),
    urgent: rows(eq(at, URGENT)).limit(1).prepare(),
    outdated: rows(eq(at, OUTDATED)).limit(1).prepare(),
    putFirst: store
      .update(backlog)
      .set({ at: OUTDATED })
      .where(and(ofSession, lt(at, OUTDATED)))
      .prepare(),
    toList: rows(sql`${isFree} in (0, 1) and ${toList} = 1`).limit(1).prepare(),
    free: pieces(eq(isFree, true)).limit(1).offset(given("skipped")).prepare(),
    unread: pieces(unread).orderBy(backlog.evidence).prepare(),
    anyUnread: pieces(unread).limit(1).prepare(),
    add: store
      .insert(backlog)
      .values({ evidence: given("id"), session: given("session"), at: given("at"), toList: true, isFree: false })
      .prepare(),
    setFree: store
      .update(backlog)
      .set({ isFree: sql`${given("isFree")}` })
      .where(ofSession)
      .prepare(),
    hurry: store
      .update(backlog)
      .set({ at: URGENT, isFree: false })
      .where(and(ofSession, sql`not ${isSnapshot}`))
      .prepare(),
    read: store
      .update(backlog)
      .set({ isRead: true, toList: false })
      .where(and(eq(backlog.evidence, given("id")), eq(isRead, false)))
      .prepare(),
    end: store
      .delete(backlog)
      .where(and(ofSession, eq(isRead, true)))
      .prepare(),
  };
});

/** For an upgrade. The caller holds the write lock, and has not yet thrown away what was derived. */
export function fillBacklog(store: Store): void {
  const top = counter(store, "read_up_to");
  store.delete(backlog).where(eq(backlog.isRead, true)).run();
  store.update(backlog).set({ toList: false, isFree: true }).run();
  store.run(sql`
    insert or ignore into ${backlog} (evidence, session, at)
    select ${evidence.id}, coalesce(${facts.session}, ''), coalesce(${sessions.endedAt}, ${evidence.receivedAt} * (${facts.session} is not null))
    from ${evidence}
    left join ${facts} on ${facts.evidence} = ${evidence.id}
    left join ${sessions} on ${sessions.id} = ${facts.session}
    where ${evidence.id} <= ${top} and ${evidence.id} not in (select evidence from ${backlog})`);
  const all = store.select({ total: count() }).from(evidence).where(sql`${evidence.id} <= ${top}`);
  const total = all.get()?.total ?? 0;
  setCounter(store, "backlog_top", total > 0 ? top : 0);
  setCounter(store, "backlog_total", total);
  setCounter(store, "backlog_done", 0);
}

/** Nobody takes it until `setFree`. The caller holds the write lock. */
export function addToBacklog(store: Store, id: number, { session, at }: Omit<Waiting, "toList">): void {
  if (!hasBacklog(store)) for (const name of ["backlog_total", "backlog_done"] as const) setCounter(store, name, 0);
  statements(store).add.run({ id, session, at });
  setCounter(store, "backlog_total", counter(store, "backlog_total") + 1);
}

/** Whether some of the session is still to be read. */
export function isInBacklog(store: Store, session: string): boolean {
  return statements(store).anyUnread.get({ session }) !== undefined;
}

export function unreadPieces(store: Store, session: string): number[] {
  return statements(store)
    .unread.all({ session })
    .map(({ id }) => id);
}

export function hasFreePieces(store: Store, atLeast: number): boolean {
  return statements(store).free.get({ skipped: atLeast - 1 }) !== undefined;
}

export function setFree(store: Store, session: string, isFree: boolean): void {
  statements(store).setFree.run({ session, isFree: Number(isFree) });
}

/** Whoever took them may have been stopped. If not, a little work is done twice. */
export function freeAll(store: Store): void {
  if (hasBacklog(store))
    writing(store, () => store.update(backlog).set({ isFree: true }).where(eq(backlog.isFree, false)).run());
}

/** All is listed before anything is derived. What another has taken comes last, for one who has to see it done. */
export function takeNext(store: Store, { evenIfTaken }: { evenIfTaken: boolean }): Waiting | undefined {
  if (!hasBacklog(store)) return undefined;
  return writing(store, () => {
    const urgent = evenIfTaken && statements(store).urgent.get();
    if (urgent) return { ...urgent, toList: false };
    const next = statements(store).next.get();
    if (!next || !(next.isFree || evenIfTaken)) return undefined;
    setFree(store, next.session, false);
    return next;
  });
}

/** For a session that was opened, or has `news`. Its own snapshot is no news. The caller holds the write lock. */
export function hurry(store: Store, session: string, news = 0): void {
  statements(store).hurry.run({ session, news });
}

/** The list is not whole until it is derived. The caller holds the write lock. */
export function putFirst(store: Store, session: string): void {
  statements(store).putFirst.run({ session });
}

/** For a page that shows it. The recording process derives it next. */
export function askFor(store: Store, session: string): void {
  const waiting = statements(store).of.get({ session });
  // On a full disk it comes in its turn.
  if (waiting && waiting.at !== URGENT) attempt(() => writing(store, () => hurry(store, session)));
}

export function nextUrgent(store: Store): string | undefined {
  return statements(store).urgent.get()?.session;
}

/** Returns whether no other process has read it first. The caller holds the write lock. */
export function markRead(store: Store, id: number): boolean {
  if (statements(store).read.run({ id }).changes === 0) return false;
  setCounter(store, "backlog_done", counter(store, "backlog_done") + 1);
  return true;
}

/** For a session that has been assembled. The caller holds the write lock. */
export function leaveBacklog(store: Store, session: string): void {
  statements(store).end.run({ session });
  if (hasBacklog(store)) return;
  for (const name of ["backlog_top", "logs_left"] as const) setCounter(store, name, 0);
  raiseRevision(store);
}

export function backlogStage(store: Store): BacklogProgress["stage"] {
  if (counter(store, "backlog_top") > 0) return "upgrading";
  const { toList, outdated } = statements(store);
  return counter(store, "logs_left") > 0 || toList.get() || outdated.get() ? "listing" : "deriving";
}

/** Null where there is no backlog. */
export function backlogProgress(store: Store): BacklogProgress | null {
  if (!hasBacklog(store)) return null;
  const share = counter(store, "backlog_done") / Math.max(1, counter(store, "backlog_total"));
  return { stage: backlogStage(store), percent: Math.min(99, Math.floor(100 * share)) };
}
