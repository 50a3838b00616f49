import type { ReactNode } from "react";
import { basisOf, headlineOf, type Report } from "@/core/analysis/health/report";
import { arithmeticOf, POINTS } from "@/core/analysis/health/score";
import { SEVERITY_LOOKS } from "./severity";

export function ScoreCard({ report }: { report: Report }): ReactNode {
  const { score, findings } = report;
  const gravest = findings.find(({ severity }) => severity !== "info");
  return (
    <section aria-label="Score" className="flex flex-wrap items-center gap-x-5 gap-y-3 rounded-xl border bg-panel p-4">
      <div className={`relative size-16 shrink-0 ${gravest ? SEVERITY_LOOKS[gravest.severity].color : "text-good"}`}>
        <svg aria-hidden viewBox="0 0 36 36" fill="none" strokeWidth="3" className="-rotate-90">
          <circle cx="18" cy="18" r="16" className="stroke-line" />
          <circle
            cx="18"
            cy="18"
            r="16"
            stroke="currentColor"
            pathLength={POINTS.full}
            strokeDasharray={`${score.value} ${POINTS.full}`}
          />
        </svg>
        <span className="absolute inset-0 grid place-items-center font-semibold text-ink text-lg tabular-nums">
          {score.value}
        </span>
      </div>
      <div className="min-w-64 flex-1">
        <p className="font-semibold text-sm">{headlineOf(report)}</p>
        <p className="text-soft">{basisOf(report)}</p>
      </div>
      {score.deductions.length === 0 ? (
        <p className="text-faint text-xs">
          An error costs {POINTS.error} points, and a warning {POINTS.warning}.
        </p>
      ) : (
        <dl className="grid grid-cols-[auto_auto] gap-x-2 text-xs leading-5">
          <dt className="text-right tabular-nums">{POINTS.full}</dt>
          <dd className="text-faint">to start with</dd>
          {score.deductions.map((deduction) => (
            <div key={deduction.check} className="contents">
              <dt className="text-right tabular-nums">−{deduction.points}</dt>
              <dd>
                {deduction.check} <span className="text-faint">{arithmeticOf(deduction)}</span>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}
