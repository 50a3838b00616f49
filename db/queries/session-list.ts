// The list of sessions. All but the rows that are shown is answered by the index `sessions_listed`.

import { and, countDistinct, desc, eq, inArray, isNotNull, max, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Summary } from "../../core/model/session";
import { sum } from "../../core/util/collections";
import { orderOf, type SessionListing, type SessionQuery, type Sort } from "../../core/views/session-filter";
import { sessions } from "../schema";
import { total, WITH_WORK } from "../sessions/list";
import { reading, type Store } from "../store/connection";
import { currentRevision } from "../store/counters";
import { inPeriod, matching } from "./session-filter";

/** They are only offered. Any other can be typed into the search. */
const MAX_BRANCHES = 200;

const SORT_KEYS: Record<Sort, SQLWrapper> = {
  // It starts with the title, in lower case.
  title: sessions.searched,
  files: sessions.files,
  rounds: sessions.roundCount,
  length: sql`${sessions.endedAt} - ${sessions.startedAt}`,
  tokens: sessions.tokens,
  cost: sessions.cost,
  active: sessions.endedAt,
};

/** A negative limit is none. An unknown cost comes last either way. */
export function sortedSessions(store: Store, where: SQL | undefined, query: SessionQuery, limit: number): Summary[] {
  const { by, isAscending } = orderOf(query);
  const direction = sql.raw(isAscending ? (by === "cost" ? "asc nulls last" : "asc") : "desc");
  const order = [sql`${SORT_KEYS[by]} ${direction}`, ...(by === "active" ? [] : [desc(sessions.endedAt)]), sessions.id];
  const first = store
    .select({ id: sessions.id })
    .from(sessions)
    .where(where)
    .orderBy(...order)
    .limit(limit);
  const rows = store.select({ summary: sessions.summary }).from(sessions).where(inArray(sessions.id, first));
  return rows
    .orderBy(...order)
    .all()
    .map(({ summary }) => summary);
}

function branchesOf(store: Store, project: string | undefined): string[] {
  return store
    .select({ branch: sessions.branch })
    .from(sessions)
    .where(and(isNotNull(sessions.branch), project ? eq(sessions.project, project) : undefined))
    .groupBy(sessions.branch)
    .orderBy(desc(max(sessions.endedAt)))
    .limit(MAX_BRANCHES)
    .all()
    .flatMap(({ branch }) => branch ?? []);
}

export function sessionListing(
  store: Store,
  query: SessionQuery,
  limit: number,
  matches = matching(store, query),
): SessionListing {
  const { project, harness, roundCount, tokens, cost, unpriced, undercounted, estimated } = sessions;
  const where = and(matches, inPeriod(query));
  return reading(store, () => {
    const groups = store
      .select({ project, harness, worked: total(sessions.hasWork) })
      .from(sessions)
      .groupBy(project, harness)
      .orderBy(desc(max(sessions.endedAt)))
      .all();
    const [
      totals = { sessions: 0, projects: 0, rounds: 0, tokens: 0, cost: 0, unpriced: 0, undercounted: 0, estimated: 0 },
    ] = store
      .select({
        sessions: total(sessions.hasWork),
        projects: countDistinct(project),
        rounds: total(roundCount),
        tokens: total(tokens),
        cost: total(cost),
        unpriced: total(unpriced),
        undercounted: total(undercounted),
        estimated: total(estimated),
      })
      .from(sessions)
      .where(where)
      .all();
    return {
      revision: currentRevision(store),
      listed: sum(groups, (group) => group.worked),
      projects: [...new Set(groups.flatMap((group) => group.project ?? []))],
      harnesses: [...new Set(groups.map((group) => group.harness))],
      branches: branchesOf(store, query.project),
      totals,
      latest: sortedSessions(store, and(where, WITH_WORK), query, limit),
    };
  });
}
