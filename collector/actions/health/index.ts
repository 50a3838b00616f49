// The steps of `reins gc` and the Health page: scan, draft a change, make it, and scan again.

import { type Report, reportOf } from "../../../core/analysis/health/report";
import { NO_TREND } from "../../../core/analysis/health/trend/vocabulary";
import type { Finding } from "../../../core/model/health";
import { errorMessage } from "../../../core/util/text";
import { keepScan, scanBefore } from "../../../db/sessions/scans";
import type { Store } from "../../../db/store/connection";
import type { CheckedFiles } from "./check-files";
import { draftIgnore, draftRepairs, makeEdit } from "./edits";
import { scanProject } from "./scan-project";
import { projectTrend } from "./trend";

export { makeEdit, scanProject };

/** A scan over chosen days is not kept, as what it lacks would count as fixed. `unkept` says why keeping failed. */
export function scanAndKeep(
  project: string,
  store: Store | undefined,
  days?: number,
  checked?: CheckedFiles,
): { report: Report; unkept?: string } {
  const scan = scanProject(project, store, days, checked);
  let unkept: string | undefined;
  try {
    if (store && days === undefined) keepScan(store, scan);
    const earlier = store && days === undefined ? scanBefore(store, scan) : undefined;
    if (store) return { report: reportOf(scan, earlier, projectTrend(store, scan.project).trend) };
  } catch (error) {
    unkept = errorMessage(error);
  }
  return { report: reportOf(scan, undefined, NO_TREND), unkept };
}

/** With a reason the findings are ignored, and without one they are fixed. */
export function draftChange(project: string, findings: Finding[], reason?: string): ReturnType<typeof draftRepairs> {
  if (!reason?.trim()) return draftRepairs(project, findings);
  return { edits: findings.map((finding) => draftIgnore(project, finding, reason)), refused: [] };
}
