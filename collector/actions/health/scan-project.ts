import { withCarried } from "../../../core/analysis/health/carried";
import { checksReading } from "../../../core/analysis/health/checks";
import { ignoresIn, PROJECT_CONFIG, withoutIgnored } from "../../../core/analysis/health/ignores";
import { runChecks, scanFrom } from "../../../core/analysis/health/scan";
import { HARNESSES } from "../../../core/harnesses";
import type { Scan } from "../../../core/model/health";
import type { Subject } from "../../../core/model/interfaces/check";
import type { JudgedRule } from "../../../core/model/rules";
import { attempt } from "../../../core/util/attempt";
import { withSlashes } from "../../../core/util/recorded-paths";
import { isProjectWaiting, isScanWaiting } from "../../../db/queries/readiness";
import { historyOf } from "../../../db/sessions/health";
import { latestScan } from "../../../db/sessions/scans";
import type { Store } from "../../../db/store/connection";
import { readText } from "../../system/home";
import { type CheckedFiles, checkFiles } from "./check-files";
import { judgedRules } from "./judged-rules";
import { treeOf } from "./tree";
import { commitsOf } from "./trend";

export function withSessions(
  { onDisk, listing, ...ofFiles }: CheckedFiles,
  history: Subject["history"],
  now: number,
): Scan {
  const parts = HARNESSES.reduce(
    (all, { health }) => health?.withUse(all, history?.sessions ?? [], onDisk.files) ?? all,
    onDisk.parts,
  );
  const subject = { ...onDisk, tree: treeOf(onDisk.project, listing), parts, history };
  return scanFrom(subject, [ofFiles, runChecks(checksReading("sessions"), subject)], now);
}

/** Its sessions, with the commits that changed its harness and how its rules fared. `project` has slashes. */
export function projectHistory(store: Store, project: string, now: number, days?: number): Subject["history"] {
  const history = historyOf(store, project, now, days, commitsOf(store, project));
  let judged: JudgedRule[] | undefined;
  return history && { ...history, rules: (subject) => (judged ??= judgedRules(subject, store, history.window.from)) };
}

/** A list that cannot be read is a finding itself, and ignores nothing. */
export function withProjectIgnores(scan: Scan): Scan {
  const ignores = attempt(() => ignoresIn(readText(`${scan.project}/${PROJECT_CONFIG}`) ?? "")) ?? [];
  return withoutIgnored(scan, ignores, checksReading("files"));
}

/** `folder` is whole, with links followed. Without a store, only the files are checked. */
export function scanProject(
  folder: string,
  store: Store | undefined,
  days?: number,
  checked = checkFiles(folder),
): Scan {
  const now = Date.now();
  const project = withSlashes(folder);
  // Counts of a part of the sessions would mislead. A command has read them all, unless an import began meanwhile.
  const isPartial = store && (days === undefined ? isScanWaiting : isProjectWaiting)(store, project);
  const found = withSessions(checked, store && !isPartial ? projectHistory(store, project, now, days) : undefined, now);
  const scan = isPartial ? { ...found, isPartial, unchecked: [] } : found;
  return withProjectIgnores(withCarried(scan, store && latestScan(store, scan.project)));
}
