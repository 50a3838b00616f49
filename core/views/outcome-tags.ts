// A session's outcome in a few words, for a row of a list.

import type { OutcomeCounts } from "../model/effects";
import { plural } from "../util/format";

export interface OutcomeTag {
  kind: "files" | "commits" | "pulls" | "passed" | "failed" | "unchecked";
  label: string;
}

export function outcomeTags(outcome: OutcomeCounts | undefined): OutcomeTag[] {
  if (!outcome) return [];
  const { files, commits, pulls, check, unchecked } = outcome;
  const tags: OutcomeTag[] = [];
  if (files > 0) tags.push({ kind: "files", label: plural(files, "file") });
  if (commits > 0) tags.push({ kind: "commits", label: plural(commits, "commit") });
  if (pulls > 0) tags.push({ kind: "pulls", label: plural(pulls, "PR") });
  if (check === "failed") tags.push({ kind: "failed", label: "check failed" });
  else if (check && unchecked) tags.push({ kind: "unchecked", label: "edited since check" });
  else if (check) tags.push({ kind: "passed", label: "checks passed" });
  return tags;
}
