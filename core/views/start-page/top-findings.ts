// What the start page leads with: the costliest of what keeps going wrong.

import type { Work } from "../../analysis/health/digest";
import { isFromHistory } from "../../analysis/health/wording";
import type { Finding, Scan, Unchecked } from "../../model/health";

export const FINDINGS_ROUTE = "/api/findings";

const SHOWN = { open: 5, settled: 2 };

export interface ProjectFindings {
  project: string;
  isAway: boolean;
  /** Of the scan's days. */
  sessions: number;
  work: Work;
  open: Finding[];
  /** Those that are fixed, or changed and not yet confirmed. */
  settled: Finding[];
  /** How many more are open. */
  more: number;
  unchecked: Unchecked[];
  gaps: string[];
}

export interface TopFindings {
  /** That with the first finding leads, and those with none come last. */
  projects: ProjectFindings[];
  /** How many projects were not looked at. */
  others: number;
}

export function projectFindingsOf(scan: Scan, work: Work): ProjectFindings {
  const { project, isAway = false, window, fixed = [], unchecked = [], gaps } = scan;
  const recorded = scan.findings.filter(isFromHistory);
  const open = recorded.filter(({ severity }) => severity !== "info");
  const settled = [...recorded.filter(({ progress }) => progress?.state === "changed"), ...fixed];
  return { project, isAway, sessions: window?.sessions ?? 0, work, open, settled, more: 0, unchecked, gaps };
}

/** The projects share one short list, in which each that has an open finding gets a place. */
export function topFindingsOf(all: ProjectFindings[], others: number): TopFindings {
  const costOf = ({ open: [first] }: { open: Finding[] }): number => (first ? (first.cost ?? 0) : -1);
  const ranked = all.toSorted((a, b) => costOf(b) - costOf(a) || b.settled.length - a.settled.length);
  // Each project's own order stands, which is that of its Health page.
  const counts = ranked.map(({ open }) => Math.min(open.length, 1));
  for (let left = SHOWN.open - counts.filter(Boolean).length; left > 0; left--) {
    const next = ranked.map(({ open }, index) => costOf({ open: open.slice(counts[index]) }));
    const index = next.indexOf(Math.max(0, ...next));
    if (index >= 0) counts[index] = (counts[index] ?? 0) + 1;
  }
  const changedAt = ({ progress }: Finding): number => progress?.changedAt ?? 0;
  const latest = all
    .flatMap(({ settled }) => settled)
    .sort((a, b) => changedAt(b) - changedAt(a))
    .slice(0, SHOWN.settled);
  const projects = ranked.map((own, index) => ({
    ...own,
    open: own.open.slice(0, counts[index]),
    settled: latest.filter((finding) => own.settled.includes(finding)),
    more: own.open.length - (counts[index] ?? 0),
  }));
  return { projects, others };
}
