// A project's health as it is shown: its scan, the scan before, and its trend.

import { homedir } from "node:os";
import { type Report, reportOf } from "../../core/analysis/health/report";
import { clientChanges, fileChanges, textsOf, trendOf } from "../../core/analysis/health/trend";
import { clientTexts, lastingFiles } from "../../core/analysis/health/trend/vitals";
import type { Change, TextChange, Trend } from "../../core/analysis/health/trend/vocabulary";
import type { HarnessFile } from "../../core/model/evidence";
import { loadAs } from "../../core/model/facts";
import type { Scan } from "../../core/model/health";
import { shownPath } from "../../core/model/interfaces/check";
import type { Ref } from "../../core/model/vocabulary";
import { DAY_MS } from "../../core/util/days";
import { withSlashes } from "../../core/util/recorded-paths";
import { factLoader } from "../evidence/facts";
import { loadContexts } from "../sessions/contexts";
import { evalRunsOf } from "../sessions/evals";
import { healthOfSession, healthOfSessions, lastWorkIn } from "../sessions/health";
import { scanBefore, scoresOf } from "../sessions/scans";
import type { Store } from "../store/connection";

const TREND_DAYS = 90;

function filesAt(store: Store, project: string, ref: Ref | undefined): HarnessFile[] {
  const snapshot = loadAs(factLoader(store), "snapshot", ref);
  const place = { project, home: withSlashes(snapshot?.home ?? homedir()) };
  return lastingFiles(snapshot?.content ?? []).map((file) => ({
    ...file,
    path: shownPath(withSlashes(file.path), place),
  }));
}

export function loadTrend(store: Store, project: string, now: number): Trend {
  const from = lastWorkIn(store, project, now) - TREND_DAYS * DAY_MS;
  const sessions = healthOfSessions(store, project, from).map(({ vitals }) => vitals);
  const changes = [...fileChanges(sessions, (ref) => filesAt(store, project, ref)), ...clientChanges(sessions)];
  const runs = evalRunsOf(store, project).filter(({ at }) => at >= from);
  return trendOf(sessions, scoresOf(store, project, from), runs, changes);
}

export function loadReport(store: Store, scan: Scan): Report {
  return reportOf(scan, scanBefore(store, scan), loadTrend(store, scan.project, Date.now()));
}

export function textsOfChange(store: Store, project: string, { kind, sessions, changed }: Change): TextChange[] {
  const [before, after] = sessions.map((session) => {
    if (kind === "files") return textsOf(filesAt(store, project, healthOfSession(store, session)?.vitals.files?.ref));
    const contexts = loadContexts(store, session);
    return contexts && clientTexts(contexts);
  });
  return changed.map(({ name }) => ({ name, before: before?.get(name) ?? "", after: after?.get(name) ?? "" }));
}
