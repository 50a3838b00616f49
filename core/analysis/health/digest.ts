// A period of a project's work, for its team. `Digest` is the `--json` output of `reins report`.

import type { Finding, Scan, Unchecked, Window } from "../../model/health";
import { addDays, daysBetween, localDay, startOfDay } from "../../util/days";
import type { Change } from "./trend/vocabulary";
import type { Waste } from "./waste";
import { isFromHistory } from "./wording";

/** Both ends count. */
export interface Period {
  from: number;
  to: number;
}

export interface Work extends Period {
  /** Of its first request. */
  firstAt?: number;
  sessions: number;
  requests: number;
  commits: number;
  /** At list prices. It is a lower bound where some requests are `unpriced` or `undercounted`. */
  cost: number;
  unpriced: number;
  undercounted: number;
  estimated: number;
}

export interface LastingFinding extends Finding {
  /** How many of its sessions are of the period. */
  sessionsInPeriod?: number;
}

export interface DigestFindings {
  new: Finding[];
  lasting: LastingFinding[];
  fixed: Finding[];
  /** What is wrong in the files today. History cannot tell since when. */
  inFiles: Finding[];
}

export interface Digest {
  /** Its folder's name. */
  project: string;
  at: number;
  days: number;
  work: Work;
  /** Of as many days before it. */
  before: Work;
  /** The project's first request. Where that is within `before`, the two periods cannot be compared. */
  recordedSince: number;
  /** `committed` is the subject of the session's last commit, which tells its work better than its first prompt does. */
  costliest: { session: string; title: string; committed?: string; cost: number; estimated: number }[];
  /** The sessions that the findings' figures are of. */
  window?: Window;
  findings: DigestFindings;
  waste?: Waste;
  changes: Change[];
  score: number;
  unchecked: Unchecked[];
  gaps: string[];
}

/** A number of days, or the first day. */
export type Since = number | string;

/** Whole days in local time, of which the last is that of `lastWork`. Undefined where `since` is later than that. */
export function periodsOf(
  since: Since,
  lastWork: number,
): { days: number; period: Period; before: Period } | undefined {
  const last = localDay(lastWork);
  const days = typeof since === "number" ? since : daysBetween(since, last) + 1;
  if (days < 1) return undefined;
  const [from, earlier] = [startOfDay(addDays(last, 1 - days)), startOfDay(addDays(last, 1 - 2 * days))];
  return { days, period: { from, to: lastWork }, before: { from: earlier, to: from - 1 } };
}

/** Suggestions are left to `reins gc`. One that waits for later sessions is still open. */
const isNews = ({ severity, progress }: Finding): boolean => severity !== "info" || progress?.state === "changed";

/**
 * `earlier` is what the same checks make of the sessions before the period, so nothing depends on when someone scanned.
 * `ofFiles` are the ids of the findings that need no session.
 */
export function findingsSince(scan: Scan, earlier: Scan, ofFiles: Set<string>): DigestFindings {
  const known = new Map(earlier.findings.map((finding) => [finding.id, finding]));
  const wasFixed = new Set(earlier.fixed?.map(({ id }) => id));
  const told = scan.findings.filter(isNews);
  const isOfFiles = (finding: Finding): boolean => ofFiles.has(finding.id) && !isFromHistory(finding);
  const recorded = told.filter((finding) => !isOfFiles(finding));
  return {
    new: recorded.filter(({ id }) => !known.has(id)),
    lasting: recorded
      .filter(({ id }) => known.has(id))
      .map((finding) => {
        const [now, then] = [finding.sessions, known.get(finding.id)?.sessions];
        return now === undefined || then === undefined || now < then
          ? finding
          : { ...finding, sessionsInPeriod: now - then };
      }),
    fixed: scan.fixed?.filter(({ id }) => !wasFixed.has(id)) ?? [],
    inFiles: told.filter(isOfFiles),
  };
}
