// The part of a scan that needs no database.

import type { Subject } from "../../core/health/check";
import { FILE_CHECKS } from "../../core/health/file-checks";
import { type Checked, runChecks } from "../../core/health/scan";
import type { Listing } from "./listing";
import { subjectOf } from "./subject";

/** Plain data, so that it can pass between threads. */
export interface CheckedFiles extends Checked {
  onDisk: Omit<Subject, "tree" | "history">;
}

export function checkFiles(folder: string, listing?: Listing): CheckedFiles {
  const { tree, ...onDisk } = subjectOf(folder, listing);
  const { findings, gaps } = runChecks(FILE_CHECKS, { ...onDisk, tree });
  if (!tree.isWhole) gaps.unshift("The folder was not listed in full, so some checks kept silent.");
  return { onDisk, findings, gaps };
}
