// The Sessions page. All but the rows that are shown is answered by the index `sessions_listed`.

import { and, count, countDistinct, desc, eq, gt, lte, max, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { hasWork } from "../../core/model/describe";
import { projectOf } from "../../core/model/projects";
import { allTokens } from "../../core/model/usage";
import type { Summary } from "../../core/model/vocabulary";
import { sum } from "../../core/util/collections";
import { foldCase, type SessionListing, type SessionQuery } from "../../core/views/session-filter";
import { sessions } from "../schema";
import { reading, type Store } from "../store/connection";
import { currentRevision } from "../store/counters";
import { listSessions } from ".";
import { ofProject } from "./projects";

type Listed = Omit<typeof sessions.$inferSelect, "id" | "revision" | "turns" | "threads">;

/** The summary, and the columns that repeat it for the list. */
export function listedAs(summary: Summary): Listed {
  const { id, title, project, repository, branch, harness, startedAt, endedAt, counts, usage, cost } = summary;
  return {
    summary,
    project: projectOf(summary),
    harness,
    startedAt,
    endedAt,
    searched: foldCase(`${title} ${project ?? ""} ${repository ?? ""} ${branch ?? ""} ${id}`),
    hasWork: hasWork(summary),
    roundCount: counts.rounds,
    tokens: allTokens(usage),
    cost,
    unpriced: counts.unpriced,
    undercounted: counts.undercounted,
    estimated: counts.estimated,
  };
}

export function matching({ q = "", project, harness, earliest, latest }: SessionQuery): SQL | undefined {
  const words = JSON.stringify(foldCase(q).split(/\s+/));
  return and(
    project ? ofProject(project) : undefined,
    harness ? eq(sessions.harness, harness) : undefined,
    // The plus keeps SQLite from `sessions_by_end`, by which it would read every row to add them up.
    earliest ? sql`+${sessions.endedAt} >= ${Number(earliest)}` : undefined,
    latest ? lte(sessions.startedAt, Number(latest)) : undefined,
    q ? sql`not exists (select 1 from json_each(${words}) where instr(${sessions.searched}, value) = 0)` : undefined,
  );
}

export const total = (column: SQLiteColumn): SQL<number> => sql<number>`total(${column})`;

export const WITH_WORK = eq(sessions.hasWork, true);

/** The end of the latest such session that asked a model, or `now` if there is none. A clock that ran ahead is not believed. */
export function lastWork(store: Store, where: SQL | undefined, now: number): number {
  const latest = store
    .select({ at: max(sessions.endedAt) })
    .from(sessions)
    .where(and(where, gt(sessions.roundCount, 0), lte(sessions.startedAt, now)))
    .get();
  return Math.min(latest?.at ?? now, now);
}

export function countSessions(store: Store): number {
  return store.select({ all: count() }).from(sessions).where(WITH_WORK).get()?.all ?? 0;
}

export function sessionListing(store: Store, query: SessionQuery, limit: number): SessionListing {
  const { project, harness, roundCount, tokens, cost, unpriced, undercounted, estimated } = sessions;
  const where = matching(query);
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
      totals,
      latest: listSessions(store, limit, and(where, WITH_WORK)),
    };
  });
}
