import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import type { EvalRun } from "@/core/analysis/evals/vocabulary";
import { METRICS, type Trend } from "@/core/analysis/health/trend/vocabulary";
import { changePath, sessionPath } from "@/core/model/paths";
import { formatPeriod } from "@/core/util/days";
import { formatDate, plural } from "@/core/util/format";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";
import { ChangeDetail, type ChosenChange } from "./change-detail";
import { TrendChart } from "./trend-chart";

const EVAL_TONES = { passed: "good", failed: "bad", error: "warn" } as const;

function EvalResults({ run }: { run: EvalRun }): ReactNode {
  return (
    <Section title="The latest eval run">
      {run.cases.map(({ id, name, outcome, error, checks, session }) => (
        <div key={id} className="flex items-baseline gap-3 px-3 py-1.5">
          <Badge tone={EVAL_TONES[outcome]}>{outcome}</Badge>
          <div className="min-w-0 flex-1 wrap-anywhere">
            {name}
            {[
              error,
              ...checks.map(({ passed, label, detail }) => !passed && [label, detail].filter(Boolean).join(": ")),
            ].map(
              (text, index) =>
                text && (
                  <p key={index} className="text-soft text-xs">
                    {text}
                  </p>
                ),
            )}
          </div>
          {session && (
            <Link href={sessionPath(session)} className="shrink-0 text-accent text-xs hover:underline">
              Open the replay
            </Link>
          )}
        </div>
      ))}
    </Section>
  );
}

export interface TrendTabProps {
  project: string;
  trend: Trend;
  chosen?: ChosenChange;
  evalRun?: EvalRun;
}

export function TrendTab({ project, trend, chosen, evalRun }: TrendTabProps): ReactNode {
  if (trend.points.length === 0)
    return (
      <Placeholder icon={ChartLine} title="No trend yet">
        It is drawn from this project's sessions and scans.
      </Placeholder>
    );
  const metrics = METRICS.filter((metric) => trend.points.some(({ figures }) => figures[metric]));
  const numbered = trend.changes.map((change, index) => ({ ...change, number: index + 1 }));
  const during = numbered.filter(({ at, after }) => after.loops || at <= (trend.window?.to ?? 0)).length;
  return (
    <div className="space-y-4">
      {trend.window && (
        <p suppressHydrationWarning className="text-soft">
          {plural(trend.window.sessions, "session")}, {formatPeriod(trend.window)}
          {during > 0 && `, with ${plural(during, "change")} to the harness`}.
          {during < numbered.length && " The harness has changed since the last session."}
        </p>
      )}
      <div className={`grid gap-3 ${metrics.length > 6 ? "grid-cols-4" : "grid-cols-3"}`}>
        {metrics.map((metric) => (
          <TrendChart key={metric} metric={metric} trend={trend} project={project} chosen={chosen?.change.id} />
        ))}
      </div>
      {chosen ? (
        <div className="grid grid-cols-[18rem_minmax(0,1fr)] items-start gap-3">
          <Section title="Changes to the harness">
            <div className="max-h-[70vh] overflow-y-auto">
              {numbered.toReversed().map(({ id, number, title, at, commit, subject }) => (
                <Link
                  key={id}
                  href={changePath(project, id)}
                  scroll={false}
                  aria-current={id === chosen.change.id ? "true" : undefined}
                  className="flex items-baseline gap-2 px-3 py-1.5 hover:bg-hover aria-[current]:bg-selected"
                >
                  <span className="min-w-4 text-faint text-xs tabular-nums">{number}</span>
                  <span className="min-w-0 wrap-anywhere">
                    {title}
                    {subject && (
                      <span title={subject} className="block truncate text-soft text-xs">
                        {subject}
                      </span>
                    )}
                    <time suppressHydrationWarning className="block text-faint text-xs">
                      {formatDate(at)} {commit && <span className="ml-1 font-mono">{commit.slice(0, 7)}</span>}
                    </time>
                  </span>
                </Link>
              ))}
            </div>
          </Section>
          <ChangeDetail key={chosen.change.id} project={project} changes={trend.changes} {...chosen} />
        </div>
      ) : (
        <p className="text-soft">
          No change to the harness is on record in this period. One is marked when a commit or a watched session shows
          that its files have changed, or when an update changes the client's prompt or tools.
        </p>
      )}
      {evalRun && <EvalResults run={evalRun} />}
    </div>
  );
}
