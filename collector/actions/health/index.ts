// The steps of `reins gc` and the Health page: scan, draft a change, make it, and scan again.

import { type Report, reportOf } from "../../../core/analysis/health/report";
import type { Finding } from "../../../core/model/health";
import { errorMessage } from "../../../core/util/text";
import { loadReport } from "../../../db/queries/health";
import { keepScan } from "../../../db/sessions/scans";
import type { Store } from "../../../db/store/connection";
import type { CheckedFiles } from "./check-files";
import { draftIgnore, draftRepairs, makeEdit } from "./edits";
import { scanProject } from "./scan-project";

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
    const report = store && loadReport(store, scan);
    if (report) return { report: days === undefined ? report : reportOf(scan, undefined, report.trend) };
  } catch (error) {
    unkept = errorMessage(error);
  }
  return { report: reportOf(scan, undefined, { points: [], changes: [] }), unkept };
}

/** With a reason the findings are ignored, and without one they are fixed. */
export function draftChange(project: string, findings: Finding[], reason?: string): ReturnType<typeof draftRepairs> {
  if (!reason?.trim()) return draftRepairs(project, findings);
  return { edits: findings.map((finding) => draftIgnore(project, finding, reason)), refused: [] };
}
