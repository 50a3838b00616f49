// Finds what went wrong in a stretch of time.

import { and, between, desc, eq, gte, isNotNull, lt, lte, notInArray, type SQL, sql } from "drizzle-orm";
import type { Gap } from "../../core/model/gaps";
import type { Findings } from "../../core/views/start-page/attention";
import { alerts, rounds, scans, sessions, silenced } from "../schema";
import { SESSION_LABEL } from "../sessions/alerts";
import { ofLocalProject, projectOfFolder } from "../sessions/projects";
import type { Store } from "../store/connection";

export interface Period {
  from: number;
  to: number;
}

export function isOpenAlert(store: Store): SQL | undefined {
  const names = store.select({ name: silenced.name }).from(silenced);
  return and(sql`${alerts.alert} ->> 'level' = 'alert'`, notInArray(alerts.id, names), notInArray(alerts.kind, names));
}

/** An alert is raised once and then grows, so it counts for as long as it covers new rounds. */
function openAlerts(store: Store, where: SQL | undefined, { from, to }: Period): Findings["alerts"] {
  const goesOn = sql`exists (
    select 1 from json_each(${alerts.alert}, '$.rounds') as covered cross join ${rounds}
    where ${rounds.session} = ${alerts.session} and ${rounds.id} = covered.value and ${rounds.startedAt} >= ${from})`;
  const isInPeriod = and(lte(alerts.at, to), sql`(${alerts.at} >= ${from} or ${goesOn})`);
  return store
    .select({ alert: alerts.alert, session: SESSION_LABEL })
    .from(sessions)
    .crossJoin(alerts)
    .where(and(where, eq(alerts.session, sessions.id), isOpenAlert(store), isInPeriod))
    .all()
    .map((row) => ({ ...row.alert, session: row.session }));
}

function denials(store: Store, where: SQL | undefined, { from, to }: Period): Findings["denials"] {
  const rows = store
    .select({ round: rounds.id, at: rounds.startedAt, denials: rounds.denials, session: SESSION_LABEL })
    .from(rounds)
    .crossJoin(sessions)
    .where(and(isNotNull(rounds.denials), between(rounds.startedAt, from, to), eq(sessions.id, rounds.session), where))
    .orderBy(rounds.startedAt, rounds.claim)
    .all();
  // A fork holds copies of its parent's rounds, with a weaker claim.
  const distinct = new Map(rows.map((row) => [`${row.round} ${row.at}`, row]));
  return [...distinct.values()].flatMap(({ denials, ...place }) =>
    (denials ?? []).map((one) => ({ ...one, ...place })),
  );
}

function gaps(store: Store, where: SQL | undefined, { from, to }: Period): Findings["gaps"] {
  const own = sql`${sessions.summary} -> 'gaps'`;
  return store
    .select({ gaps: own.mapWith((json): Gap[] => JSON.parse(json)), endedAt: sessions.endedAt, session: SESSION_LABEL })
    .from(sessions)
    .where(and(where, isNotNull(own)))
    .all()
    .flatMap((row) => row.gaps.map((gap) => ({ ...gap, at: gap.at ?? row.endedAt, session: row.session })))
    .filter(({ at }) => at >= from && at <= to);
}

/** The errors that a project still has, and that first showed in a scan of the period. Those from history lead the page. */
function newErrors(store: Store, where: SQL | undefined, { from, to }: Period): Findings["errors"] {
  const isWorkedIn = (project: string): boolean =>
    !where ||
    store
      .select({ id: sessions.id })
      .from(sessions)
      .where(and(where, ofLocalProject(store, project)))
      .limit(1)
      .get() !== undefined;
  const latest = (project: string, when?: SQL): typeof scans.$inferSelect | undefined =>
    store
      .select()
      .from(scans)
      .where(and(eq(scans.project, project), when))
      .orderBy(desc(scans.id))
      .limit(1)
      .get();
  const scanned = store
    .selectDistinct({ project: scans.project })
    .from(scans)
    .where(between(scans.since, from, to))
    .all()
    .filter(({ project }) => projectOfFolder(store, project) === project && isWorkedIn(project));
  return scanned.flatMap(({ project }) => {
    const [before, then, now] = [lt(scans.since, from), lte(scans.since, to), undefined].map((when) =>
      latest(project, when),
    );
    const has = (row: typeof now, id: string): boolean => row?.scan.findings.some((one) => one.id === id) ?? false;
    return (now?.scan.findings ?? [])
      .filter(
        ({ id, severity, sessions }) =>
          severity === "error" && sessions === undefined && has(then, id) && !has(before, id),
      )
      .map((finding) => ({ ...finding, project, at: then?.since ?? to }));
  });
}

/** Of the sessions that `where` lets through, and of their projects. */
export function findingsIn(store: Store, where: SQL | undefined, period: Period): Findings {
  const active = and(where, gte(sessions.endedAt, period.from), lte(sessions.startedAt, period.to));
  return {
    alerts: openAlerts(store, active, period),
    denials: denials(store, where, period),
    gaps: gaps(store, active, period),
    errors: newErrors(store, where, period),
  };
}
