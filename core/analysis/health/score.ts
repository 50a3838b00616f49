import type { Finding } from "../../model/health";
import { groupBy, sum } from "../../util/collections";
import { plural } from "../../util/format";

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
