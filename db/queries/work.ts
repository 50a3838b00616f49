// How much was done in a project, and what it cost.

import { and, count, countDistinct, desc, eq, gt, gte, isNotNull, lt, min, type SQL, sql } from "drizzle-orm";
import type { Period, Work } from "../../core/analysis/health/digest";
import { SLOT_MS } from "../../core/views/start-page/spending";
import { sessions, spending, writes } from "../schema";
import { total } from "../sessions/list";
import { ofLocalProject, ofProject, PROJECT_OF_SESSION } from "../sessions/projects";
import { IS_NO_EVAL } from "../sessions/scans";
import type { Store } from "../store/connection";

export interface ActiveProject {
  project: string;
  lastAt: number;
  sessions: number;
}

/** The latest first. `listed` is a project as the list of sessions names it. */
export function activeProjects(store: Store, listed?: string): ActiveProject[] {
  const lastAt = sql<number>`min(max(${sessions.endedAt}), ${Date.now()})`;
  return store
    .select({ project: sql<string>`${PROJECT_OF_SESSION}`, lastAt, sessions: count() })
    .from(sessions)
    .where(
      and(
        gt(sessions.roundCount, 0),
        isNotNull(PROJECT_OF_SESSION),
        IS_NO_EVAL,
        listed ? ofProject(listed) : undefined,
      ),
    )
    .groupBy(PROJECT_OF_SESSION)
    .orderBy(desc(lastAt))
    .all();
}

/** A request counts when it was made, and once, however many forks hold it. */
function spentIn(store: Store, project: string, { from, to }: Period): SQL | undefined {
  const slots = and(gte(spending.slot, Math.floor(from / SLOT_MS)), lt(spending.slot, (to + 1) / SLOT_MS));
  return and(gte(sessions.endedAt, from), ofLocalProject(store, project), eq(spending.session, sessions.id), slots);
}

function commitsIn(store: Store, project: string, { from, to }: Period): number {
  const wasMade = sql`${writes.write} ->> 'at' between ${from} and ${to} and ${writes.write} ->> 'failed' is null`;
  const own = and(gte(sessions.endedAt, from), ofLocalProject(store, project), eq(writes.session, sessions.id));
  const made = store
    .select({ commits: countDistinct(writes.id) })
    .from(sessions)
    .crossJoin(writes);
  return made.where(and(own, eq(writes.kind, "commit"), wasMade)).get()?.commits ?? 0;
}

export function workIn(store: Store, project: string, period: Period): Work {
  const { slot = null, ...spent } = store
    .select({
      slot: min(spending.slot),
      sessions: countDistinct(spending.session),
      requests: total(spending.requests),
      cost: total(spending.cost),
      unpriced: total(spending.unpriced),
      undercounted: total(spending.undercounted),
      estimated: total(spending.estimated),
    })
    .from(sessions)
    .crossJoin(spending)
    .where(spentIn(store, project, period))
    .get() ?? { sessions: 0, requests: 0, cost: 0, unpriced: 0, undercounted: 0, estimated: 0 };
  const firstAt = slot === null ? undefined : slot * SLOT_MS;
  return { from: period.from, to: period.to, firstAt, ...spent, commits: commitsIn(store, project, period) };
}

export function costliestSessions(
  store: Store,
  project: string,
  period: Period,
  limit: number,
): { id: string; cost: number; estimated: number }[] {
  const cost = total(spending.cost);
  return store
    .select({ id: sessions.id, cost, estimated: total(spending.estimated) })
    .from(sessions)
    .crossJoin(spending)
    .where(spentIn(store, project, period))
    .groupBy(sessions.id)
    .having(gt(cost, 0))
    .orderBy(desc(cost))
    .limit(limit)
    .all();
}

export function lastCommitSubject(store: Store, session: string): string | undefined {
  return store
    .select({ write: writes.write })
    .from(writes)
    .where(and(eq(writes.session, session), eq(writes.kind, "commit")))
    .orderBy(sql`${writes.write} ->> 'at'`)
    .all()
    .flatMap(({ write }) => (write.kind === "commit" && !write.failed && write.subject) || [])
    .at(-1);
}
