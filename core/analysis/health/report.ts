// A scan beside the one before it. `Report` is the `--json` output.

import { type Finding, type Scan, SEVERITIES, type Unchecked } from "../../model/health";
import { groupBy, sum } from "../../util/collections";
import { formatPeriod } from "../../util/days";
import { formatTokens, plural } from "../../util/format";
import { asOne, unfolded } from "./repeats";
import type { Trend } from "./trend/vocabulary";
import { type Waste, wasteIn } from "./waste";

/** The cap keeps one kind of fault from hiding whether the others get better. */
export const POINTS = { full: 100, error: 10, warning: 3, capOfCheck: 25 };

export interface Score {
  value: number;
  deductions: { check: string; errors: number; warnings: number; points: number }[];
}

export function scoreOf(findings: Finding[]): Score {
  const byCheck = groupBy(findings, ({ check, severity }) => (severity === "info" ? undefined : check));
  const deductions = [...byCheck].map(([check, own]) => {
    const errors = own.filter(({ severity }) => severity === "error").length;
    const warnings = own.length - errors;
    const points = Math.min(POINTS.capOfCheck, errors * POINTS.error + warnings * POINTS.warning);
    return { check, errors, warnings, points };
  });
  return { value: Math.max(0, POINTS.full - sum(deductions, ({ points }) => points)), deductions };
}

/** As in `2 errors × 10 + 3 warnings × 3, at most 25`. */
export function arithmeticOf({ errors, warnings, points }: Score["deductions"][number]): string {
  const terms = [
    errors > 0 && `${plural(errors, "error")} × ${POINTS.error}`,
    warnings > 0 && `${plural(warnings, "warning")} × ${POINTS.warning}`,
  ];
  const isCapped = errors * POINTS.error + warnings * POINTS.warning > points;
  return terms.filter(Boolean).join(" + ") + (isCapped ? `, at most ${POINTS.capOfCheck}` : "");
}

export interface ReportedFinding extends Finding {
  /** Left out where there is no earlier scan. */
  status?: "new" | "lasting";
}

export interface Report extends Omit<Scan, "fixed" | "settled"> {
  findings: ReportedFinding[];
  /** Those that later sessions confirm as fixed, then those that the earlier scan had and this one has not. */
  mended: Finding[];
  unchecked: Unchecked[];
  /** When the scan was made that `status` and `mended` refer to. */
  comparedWith?: number;
  score: Score;
  trend: Trend;
  waste?: Waste;
}

export function reportOf(scan: Scan, earlier: Scan | undefined, trend: Trend): Report {
  const idsOf = (one?: Scan): Set<string> =>
    new Set(one && [...one.findings, ...one.ignored].flatMap(unfolded).map(({ id }) => id));
  const isAmong = (ids: Set<string>, finding: Finding): boolean => unfolded(finding).some(({ id }) => ids.has(id));
  const [before, now] = [idsOf(earlier), idsOf(scan)];
  const { fixed = [], unchecked = [], settled = {}, ...rest } = scan;
  const isAbsorbed = ({ path, about }: Finding): boolean =>
    scan.findings.some((own) => own.habit && own.path === path && own.about.includes(about.replace(/^\.\/|\/$/g, "")));
  // One from history may only have grown too old to be seen, and a check that could not run has shown nothing.
  const isGone = ({ check, about, progress, waste, path }: Finding): boolean =>
    !progress &&
    about.split(", ").every((part) => settled[check]?.includes(part) ?? true) &&
    !(waste && path === ".") &&
    !scan.isAway &&
    !scan.isPartial &&
    !unchecked.some((one) => one.check === check);
  return {
    ...rest,
    unchecked,
    findings: scan.findings.map((finding) => ({
      ...finding,
      status: earlier && (isAmong(before, finding) ? "lasting" : "new"),
    })),
    mended: [
      ...fixed,
      ...(earlier?.findings ?? [])
        .filter((own) => !isAmong(now, own) && !isAbsorbed(own))
        .flatMap((own) => asOne(unfolded(own).filter(isGone))),
    ],
    comparedWith: earlier?.at,
    score: scoreOf(scan.findings),
    trend,
    waste: wasteIn(scan),
  };
}

export function placeOf({ path, line }: Pick<Finding, "path" | "line">): string {
  return line === undefined ? path : `${path}:${line}`;
}

export function headlineOf({ findings, parts, isAway, isPartial, unchecked = [] }: Scan): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? plural(count, severity === "info" ? "suggestion" : severity) : [];
  });
  if (counts.length > 0) return `${new Intl.ListFormat("en-GB").format(counts)}${isPartial ? " so far" : ""}.`;
  if (isPartial) return "Nothing found so far.";
  if (parts.length === 0 && !isAway) return "This project has no harness files.";
  return unchecked.length > 0
    ? `Nothing found, but ${plural(unchecked.length, "check")} lacked the data to run.`
    : "Nothing to fix.";
}

/** What the scan looked at. */
export function basisOf({ parts, window, isAway, isPartial }: Scan): string {
  const tokens = sum(parts, (part) => part.tokens.always);
  const files = isAway
    ? "Its folder is not on this machine."
    : `${plural(parts.length, "part")}, adding about ${formatTokens(tokens)} tokens to each request.`;
  if (isPartial) return `${files} Only the files were checked, as the sessions are still being read.`;
  if (!window) return `${files} Only the files were checked, as no session was found to check them against.`;
  const { sessions, rounds, earlier } = window;
  const more = earlier
    ? ` To include ${plural(earlier.sessions, "earlier session")}, run \`reins gc --days ${earlier.days}\`.`
    : "";
  return `${files} Checked against ${plural(sessions, "session")} (${plural(rounds, "round")}) from ${formatPeriod(window)}.${more}`;
}
