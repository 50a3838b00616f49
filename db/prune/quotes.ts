// What the tables that are kept for good say about a session. Scores and outcomes stay, so that a trend does.

import { and, eq, gte, inArray, min, sql } from "drizzle-orm";
import type { CaseResult } from "../../core/analysis/evals/vocabulary";
import { CHECKS } from "../../core/analysis/health/checks";
import type { Finding, Scan } from "../../core/model/health";
import { alerts, checkouts, evalRuns, experiments, forwarded, scans, sessions, silenced } from "../schema";
import { ofLocalProject } from "../sessions/projects";
import type { Store } from "../store/connection";

const PRUNED = "It was found in sessions of which one has been pruned.";

/** A finding may quote any of the sessions that its scan read. */
function unquoted(finding: Finding): Finding {
  if (!finding.seenIn && CHECKS.find(({ name }) => name === finding.check)?.reads === "files") return finding;
  const { id, check, severity, path, line, progress } = finding;
  return { id, check, severity, path, line, progress, about: "", evidence: "", message: PRUNED, fix: "Scan again." };
}

function unquotedScan(scan: Scan, gone: string[]): Scan {
  return {
    ...scan,
    findings: scan.findings.map(unquoted),
    ignored: scan.ignored.map((finding) => ({ ...unquoted(finding), reason: finding.reason })),
    fixed: scan.fixed?.map(unquoted),
    parts: scan.parts.map((part) =>
      gone.includes(part.lastUse?.session ?? "") ? { ...part, lastUse: undefined } : part,
    ),
  };
}

function unquotedCase({ id, name, outcome, cost, rule, checks }: CaseResult): CaseResult {
  return { id, name, outcome, cost, rule, checks: checks.map((check) => ({ ...check, detail: undefined })) };
}

/** The caller holds the write lock, and the sessions are still there. */
export function forgetQuotes(store: Store, gone: string[]): void {
  for (const { project } of store.selectDistinct({ project: scans.project }).from(scans).all()) {
    const read = and(inArray(sessions.id, gone), ofLocalProject(store, project));
    const { from } =
      store
        .select({ from: min(sessions.startedAt) })
        .from(sessions)
        .where(read)
        .get() ?? {};
    if (from === undefined || from === null) continue;
    const mayQuote = and(eq(scans.project, project), gte(sql`${scans.scan} ->> '$.window.to'`, from));
    for (const { id, scan } of store.select().from(scans).where(mayQuote).all())
      store
        .update(scans)
        .set({ scan: unquotedScan(scan, gone) })
        .where(eq(scans.id, id))
        .run();
  }
  const isGone = ({ session }: CaseResult): boolean => session !== undefined && gone.includes(session);
  for (const { id, run } of store.select().from(evalRuns).all()) {
    if (!run.cases.some(isGone)) continue;
    const cases = run.cases.map((result) => (isGone(result) ? unquotedCase(result) : result));
    store
      .update(evalRuns)
      .set({ run: { ...run, cases } })
      .where(eq(evalRuns.id, id))
      .run();
  }
  const raised = store.select({ id: alerts.id }).from(alerts).where(inArray(alerts.session, gone));
  store.delete(silenced).where(inArray(silenced.name, raised)).run();
  for (const table of [checkouts, experiments, forwarded, silenced])
    store.delete(table).where(inArray(table.session, gone)).run();
}
