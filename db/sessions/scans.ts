import { and, desc, eq, gte, type SQL, sql } from "drizzle-orm";
import { scoreOf } from "../../core/analysis/health/report";
import type { Finding, Scan } from "../../core/model/health";
import { compareText } from "../../core/util/collections";
import { whyExcluded } from "../exclusions";
import { scans, sessions } from "../schema";
import { homeOf, type Store, writing } from "../store/connection";
import { raiseRevision } from "../store/counters";
import { PROJECT_OF_SESSION, projectOfFolder } from "./projects";

/** For this long, scanning again leaves what was new or mended so. */
const NEWS_MS = 86_400_000;

type Row = typeof scans.$inferSelect;

const IS_WHOLE = sql`(${scans.scan} ->> 'isPartial' is null)`;

function latestRows(store: Store, project: string, only?: SQL): Row[] {
  const wanted = and(eq(scans.project, project), only);
  return store.select().from(scans).where(wanted).orderBy(desc(scans.id)).limit(2).all();
}

function repeats(scan: Scan, last: Row | undefined): boolean {
  const idsOf = ({ findings }: Scan): string =>
    findings
      .map(({ id }) => id)
      .sort(compareText)
      .join();
  return last !== undefined && scan.at - last.since < NEWS_MS && idsOf(scan) === idsOf(last.scan);
}

export function keepScan(store: Store, scan: Scan): void {
  if (whyExcluded(homeOf(store), scan.project)) return;
  writing(store, () => {
    const [latest] = latestRows(store, scan.project);
    if (latest?.scan.isPartial) store.delete(scans).where(eq(scans.id, latest.id)).run();
    const [last] = latestRows(store, scan.project);
    if (last && !scan.isPartial && repeats(scan, last))
      store.update(scans).set({ scan }).where(eq(scans.id, last.id)).run();
    else {
      store.insert(scans).values({ project: scan.project, since: scan.at, scan }).run();
      // Open pages show its new errors.
      raiseRevision(store);
    }
  });
}

export function latestScan(store: Store, project: string): Scan | undefined {
  return latestRows(store, project)[0]?.scan;
}

/** The scan to compare one with, whether or not that one has been kept. */
export function scanBefore(store: Store, scan: Scan): Scan | undefined {
  const [last, earlier] = latestRows(store, scan.project, IS_WHOLE);
  return (repeats(scan, last) ? earlier : last)?.scan;
}

export function scoresOf(store: Store, project: string, from: number): { at: number; score: number }[] {
  return store
    .select({
      at: scans.since,
      findings: sql`${scans.scan} -> 'findings'`.mapWith((json): Finding[] => JSON.parse(json)),
    })
    .from(scans)
    .where(and(eq(scans.project, project), gte(scans.since, from), IS_WHOLE))
    .all()
    .map(({ at, findings }) => ({ at, score: scoreOf(findings).value }));
}

/** An eval runs in a scratch copy, which is no project. */
export const IS_NO_EVAL = sql`${sessions.id} not in (
  select value ->> 'session' from eval_runs, json_each(run, '$.cases') where value ->> 'session' is not null)`;

/** The projects that were scanned or worked in, the latest first. */
export function knownProjects(store: Store): string[] {
  const rows = store.all<{ project: string }>(sql`
    select project from (
      select ${PROJECT_OF_SESSION} as project, ${sessions.endedAt} as at from ${sessions}
      where ${IS_NO_EVAL}
      union all select project, since from ${scans}
      union all select project, run ->> 'at' from eval_runs)
    where project is not null group by project order by max(at) desc`);
  return [...new Set(rows.map(({ project }) => projectOfFolder(store, project)))];
}
