import { ignoresIn, PROJECT_CONFIG, withoutIgnored } from "../../core/health/ignores";
import { malformedConfig } from "../../core/health/malformed-config";
import { scanSubject } from "../../core/health/scan";
import { type Scan, STANDARD_DAYS } from "../../core/health/vocabulary";
import { withSlashes } from "../../core/recorded-paths";
import type { Store } from "../../db/connection";
import { historyOf } from "../../db/session-health";
import { readText } from "../home";
import type { Listing } from "./listing";
import { subjectOf } from "./subject";

/** `folder` is whole, with links followed. Without a store, only the files are checked. */
export function scanProject(folder: string, store: Store | undefined, days = STANDARD_DAYS, listing?: Listing): Scan {
  const now = Date.now();
  const history = store && historyOf(store, withSlashes(folder), days, now);
  const scan = scanSubject(subjectOf(folder, history, listing), now);
  // One that cannot be read is a finding itself.
  if (scan.findings.some(({ check }) => check === malformedConfig.name)) return scan;
  return withoutIgnored(scan, ignoresIn(readText(`${folder}/${PROJECT_CONFIG}`) ?? ""));
}
