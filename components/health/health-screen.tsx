import { FolderX, Hourglass, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { arithmeticOf, basisOf, headlineOf, POINTS, type Report } from "@/core/analysis/health/report";
import { leadOf } from "@/core/analysis/health/wording";
import type { AskRules } from "@/core/analysis/rules/requests";
import { healthPath } from "@/core/model/paths";
import type { Rules } from "@/core/model/rules";
import { formatAge } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { useNow } from "../hooks/use-now";
import { RulesTab } from "../rules/rules-tab";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Loading, Placeholder } from "../ui/placeholder";
import { StillReading, soFar } from "../ui/so-far";
import type { Ask } from "./edit-dialog";
import { FindingsTab } from "./findings-tab";
import { MapTab } from "./map-tab";
import { SEVERITY_LOOKS } from "./severity";
import { TrendTab, type TrendTabProps } from "./trend-tab";

const TABS = { findings: "Findings", rules: "Rules", map: "Map", trend: "Trend" };

export interface HealthProps extends TrendTabProps {
  query: Record<string, string | undefined>;
  projects: string[];
  /** Left out until the project has been scanned. */
  report?: Report;
  /** The report lacks sessions that have been read since. */
  isOutdated: boolean;
  /** Some of the project's sessions are still to be read, so it has no rules' counts and no trend. */
  isWaiting: boolean;
  ask: Ask;
  /** Only for the Rules tab. */
  coverage?: Rules;
  askRules: AskRules;
}

/** The checks of sessions can only lower a score, so that of the files alone would flatter. */
function NoScoreYet({ report }: { report: Report }): ReactNode {
  return (
    <section aria-label="Score" className="flex items-center gap-5 rounded-xl border bg-panel p-4">
      <span className="grid size-16 shrink-0 place-items-center rounded-full border-5 border-line text-faint">
        <Hourglass size={20} />
      </span>
      <div>
        <p className="font-semibold text-sm">No score yet. {headlineOf(report)}</p>
        <p className="text-soft">{basisOf(report)}</p>
      </div>
    </section>
  );
}

function ScoreCard({ report }: { report: Report }): ReactNode {
  const { score, findings } = report;
  const lead = leadOf(report);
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
        <p className="font-semibold text-sm">{lead ?? headlineOf(report)}</p>
        {lead && <p className="text-soft">{headlineOf(report)}</p>}
        <p suppressHydrationWarning className={lead ? "text-faint text-xs/5" : "text-soft"}>
          {basisOf(report)}
        </p>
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

/** It scans when the page opens, when the user comes back to it from an editor, and when an import ends. */
function useScanning(ask: Ask, isOutdated: boolean): { isScanning: boolean; problem?: string; scan(): Promise<void> } {
  const [state, setState] = useState<{ isScanning: boolean; problem?: string }>({ isScanning: true });
  const scan = useCallback(async () => {
    setState((last) => ({ ...last, isScanning: true }));
    const answer = await ask({ action: "scan" });
    setState({ isScanning: false, problem: "problem" in answer ? answer.problem : undefined });
  }, [ask]);
  useEffect(() => {
    void scan();
    window.addEventListener("focus", scan);
    return () => window.removeEventListener("focus", scan);
  }, [scan]);
  useEffect(() => {
    if (isOutdated) void scan();
  }, [isOutdated, scan]);
  return { ...state, scan };
}

export function HealthScreen({
  query,
  projects,
  project,
  report,
  isOutdated,
  isWaiting,
  ask,
  coverage,
  askRules,
  ...overTime
}: HealthProps): ReactNode {
  const router = useRouter();
  const now = useNow();
  const { isScanning, problem, scan } = useScanning(ask, isOutdated);
  const tab = query.tab === "rules" || query.tab === "map" || query.tab === "trend" ? query.tab : "findings";
  const needsScan = !report && (tab === "findings" || tab === "map");
  const counts: Record<string, ReactNode> = {
    findings: report && report.findings.length + soFar(report.isPartial),
    map: report?.parts.length,
  };
  const labelOf = (path: string): string =>
    projects.some((other) => other !== path && baseName(other) === baseName(path))
      ? `${baseName(path)} (${path})`
      : baseName(path);
  return (
    <Page className="max-w-6xl space-y-4 px-4 py-6">
      <div className="flex items-center gap-3">
        <h1 className="font-semibold text-base">Health</h1>
        <select
          aria-label="Project"
          value={project}
          onChange={({ target }) => router.push(healthPath(target.value, { tab }))}
          className="control max-w-64 text-ink"
        >
          {projects.map((path) => (
            <option key={path} value={path}>
              {labelOf(path)}
            </option>
          ))}
        </select>
        <span className="min-w-0 flex-1 truncate text-faint text-xs">{project}</span>
        <output suppressHydrationWarning className="shrink-0 text-faint text-xs">
          {isScanning ? "Scanning…" : report && `Scanned ${formatAge(now - report.at)}`}
        </output>
        <Button className="control shrink-0" disabled={isScanning} onClick={scan}>
          <RefreshCw size={13} className={isScanning ? "motion-safe:animate-spin" : ""} /> Scan again
        </Button>
      </div>
      {[problem, ...(report?.gaps ?? [])].map(
        (text) =>
          text && (
            <p key={text} className="rounded-lg bg-warn/12 px-3 py-2 text-warn wrap-anywhere">
              {text}
            </p>
          ),
      )}
      {report && (report.isPartial ? <NoScoreYet report={report} /> : <ScoreCard report={report} />)}
      <nav aria-label="Health" className="flex gap-4 border-b">
        {Object.entries(TABS).map(([name, title]) => (
          <Link
            key={name}
            href={healthPath(project, { tab: name })}
            prefetch="auto"
            aria-current={name === tab ? "page" : undefined}
            className="-mb-px border-transparent border-b-2 py-1.5 text-soft hover:text-ink aria-[current]:border-accent aria-[current]:font-medium aria-[current]:text-ink"
          >
            {title} <span className="text-faint text-xs tabular-nums">{counts[name]}</span>
          </Link>
        ))}
      </nav>
      {isWaiting && (tab === "trend" || tab === "rules") && (
        <StillReading>This tab counts all of the project's sessions, and opens when they are read.</StillReading>
      )}
      {tab === "trend" && !isWaiting && <TrendTab project={project} {...overTime} />}
      {tab === "rules" && coverage && <RulesTab coverage={coverage} ask={askRules} onWritten={scan} />}
      {tab === "map" && report && <MapTab report={report} now={now} />}
      {tab === "findings" && report && (
        <FindingsTab report={report} show={query.show} opened={query.finding} ask={ask} />
      )}
      {needsScan && !problem && <Loading className="" />}
      {needsScan && problem && (
        <Placeholder icon={FolderX} title="Not scanned">
          Choose another project above, or see this one's Trend, which is drawn from its sessions.
        </Placeholder>
      )}
    </Page>
  );
}
