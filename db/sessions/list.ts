// The columns that repeat a session's summary, to filter, sort and add up by.

import { and, count, countDistinct, eq, gt, lte, max, ne, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { branchLabel, projectOf } from "../../core/model/projects";
import type { Summary } from "../../core/model/session";
import { hasWork } from "../../core/model/session";
import { allTokens } from "../../core/model/usage";
import { foldCase, notableIn } from "../../core/views/session-filter";
import { backlog, rounds, sessions } from "../schema";
import type { Store } from "../store/connection";

type Listed = Omit<typeof sessions.$inferSelect, "id" | "revision" | "threads">;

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
    branch: branchLabel(summary) ?? null,
    files: summary.outcome?.files ?? 0,
    notable: ` ${notableIn(summary).join(" ")} `,
  };
}

export const total = (column: SQLiteColumn): SQL<number> => sql<number>`total(${column})`;

export const IS_PENDING = sql`(${sessions.summary} -> 'pending' is not null)`;

export const HAS_ROUND = ne(rounds.digest, "");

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

export function countSessions(store: Store, where?: SQL): number {
  return store.select({ all: count() }).from(sessions).where(and(where, WITH_WORK)).get()?.all ?? 0;
}

/** Those that are listed, and wait in the backlog. */
export function countUnread(store: Store, where: SQL | undefined): number {
  const waiting = store
    .select({ all: countDistinct(backlog.session) })
    .from(backlog)
    .crossJoin(sessions);
  return waiting.where(and(eq(sessions.id, backlog.session), where)).get()?.all ?? 0;
}
