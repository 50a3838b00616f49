// The part of a scan that needs no database.

import { CHECKS, checksReading } from "../../../core/analysis/health/checks";
import { type Checked, runChecks } from "../../../core/analysis/health/scan";
import { NEEDS_FOLDER, type Subject } from "../../../core/model/interfaces/check";
import { withSlashes } from "../../../core/util/recorded-paths";
import { type Listing, listProject } from "./listing";
import { subjectOf } from "./subject";

/** Plain data, so that it can pass between threads. */
export interface CheckedFiles extends Checked {
  onDisk: Omit<Subject, "tree" | "history">;
  listing: Listing;
}

export function checkFiles(folder: string, listing = listProject(withSlashes(folder))): CheckedFiles {
  const { tree, ...onDisk } = subjectOf(folder, listing);
  const checks = checksReading("files");
  if (onDisk.isAway)
    return {
      onDisk,
      listing,
      findings: [],
      unchecked: checks.map(({ name }) => ({ check: name, needs: NEEDS_FOLDER })),
      gaps: [],
    };
  const checked = runChecks(checks, { ...onDisk, tree }, CHECKS);
  if (!tree.isWhole) checked.gaps.unshift("The folder was not listed in full, so some checks kept silent.");
  return { onDisk, listing, ...checked };
}
