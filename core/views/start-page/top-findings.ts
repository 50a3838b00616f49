// What the start page leads with: the costliest of what keeps going wrong.

import type { Work } from "../../analysis/health/digest";
import { compareFindings } from "../../analysis/health/scan";
import { wasteIn } from "../../analysis/health/waste";
import { isFromHistory } from "../../analysis/health/wording";
import type { Finding, Scan, Unchecked } from "../../model/health";

const SHOWN = { open: 5, settled: 2, rules: 2 };

/** Its findings are not masked with their sessions' secrets, so nothing may be copied or written from them. */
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
  /** What Health has besides: errors in the files, and the US dollars that changes would have saved. */
  fileErrors: number;
  waste: number;
  unchecked: Unchecked[];
  gaps: string[];
}

export interface TopFindings {
  /** That with the first finding leads, and those with none come last. */
  projects: ProjectFindings[];
  /** How many projects were not looked at. */
  others: number;
  /** The projects whose sessions are still being read. */
  waiting?: string[];
}

export function projectFindingsOf(scan: Scan, work: Work): ProjectFindings {
  const { project, isAway = false, window, fixed = [], unchecked = [], gaps } = scan;
  const recorded = scan.findings.filter(isFromHistory);
  const open = recorded.filter(({ severity }) => severity !== "info");
  const settled = [...recorded.filter(({ progress }) => progress?.state === "changed"), ...fixed];
  const fileErrors = scan.findings.filter((one) => one.severity === "error" && !isFromHistory(one)).length;
  const [sessions, waste] = [window?.sessions ?? 0, wasteIn(scan)?.cost ?? 0];
  return { project, isAway, sessions, work, open, settled, more: 0, fileErrors, waste, unchecked, gaps };
}

/** The projects share one short list, in which each that has an open finding gets a place. */
export function topFindingsOf(all: ProjectFindings[], others: number): TopFindings {
  const firsts = all.flatMap(({ open }) => open.slice(0, 1)).sort(compareFindings);
  const rest = all.flatMap(({ open }) => open.slice(1)).sort(compareFindings);
  const ranked = [...firsts, ...rest];
  // Each item of a checklist is a rule, and one checklist should not fill the list.
  const spare = ranked
    .filter(({ rule }) => rule)
    .slice(SHOWN.rules)
    .filter((own) => rest.includes(own));
  const shown = [...ranked.filter((own) => !spare.includes(own)), ...spare].slice(0, SHOWN.open);
  const changedAt = ({ progress }: Finding): number => progress?.changedAt ?? 0;
  const latest = all
    .flatMap(({ settled }) => settled)
    .sort((a, b) => changedAt(b) - changedAt(a))
    .slice(0, SHOWN.settled);
  const projects = all.map((own) => {
    const open = shown.filter((finding) => own.open.includes(finding));
    const settled = latest.filter((finding) => own.settled.includes(finding));
    return { ...own, open, settled, more: own.open.length - open.length };
  });
  const rankOf = ({ open: [first], settled, fileErrors }: ProjectFindings): number =>
    first ? shown.indexOf(first) : SHOWN.open + Number(settled.length + fileErrors === 0);
  return { projects: projects.sort((a, b) => rankOf(a) - rankOf(b)), others };
}
