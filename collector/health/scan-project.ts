import { RECORDED_CHECKS } from "../../core/claude-code/health/recorded";
import { withUse } from "../../core/claude-code/health/recorded/with-use";
import type { Subject } from "../../core/health/check";
import { ignoresIn, PROJECT_CONFIG, withoutIgnored } from "../../core/health/ignores";
import { malformedConfig } from "../../core/health/malformed-config";
import { runChecks, scanFrom } from "../../core/health/scan";
import { type Scan, STANDARD_DAYS } from "../../core/health/vocabulary";
import { withSlashes } from "../../core/recorded-paths";
import type { Store } from "../../db/connection";
import { historyOf } from "../../db/session-health";
import { readText } from "../home";
import { type CheckedFiles, checkFiles } from "./check-files";
import { treeOf } from "./tree";

export function withSessions({ onDisk, ...ofFiles }: CheckedFiles, history: Subject["history"], now: number): Scan {
  const parts = withUse(onDisk.parts, history?.sessions ?? [], onDisk.files);
  const subject = { ...onDisk, tree: treeOf(onDisk.project), parts, history };
  return scanFrom(subject, [ofFiles, runChecks(RECORDED_CHECKS, subject)], now);
}

/** `folder` is whole, with links followed. Without a store, only the files are checked. */
export function scanProject(
  folder: string,
  store: Store | undefined,
  days = STANDARD_DAYS,
  checked = checkFiles(folder),
): Scan {
  const now = Date.now();
  const scan = withSessions(checked, store && historyOf(store, withSlashes(folder), days, now), now);
  // One that cannot be read is a finding itself.
  if (scan.findings.some(({ check }) => check === malformedConfig.name)) return scan;
  return withoutIgnored(scan, ignoresIn(readText(`${folder}/${PROJECT_CONFIG}`) ?? ""));
}
