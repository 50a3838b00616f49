import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import type { EvalRun } from "@/core/analysis/evals/vocabulary";
import {
  type Change,
  type Figures,
  METRIC_NAMES,
  METRICS,
  type Metric,
  type TextChange,
  type Trend,
} from "@/core/analysis/health/trend/vocabulary";
import { changePath, sessionPath } from "@/core/model/paths";
import { formatDate, plural } from "@/core/util/format";
import { Diff } from "../text/diff";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { Badge } from "../ui/status";
import { TrendChart } from "./trend-chart";

/** With fewer sessions on a side, a difference says more about the tasks than about the change. */
const ENOUGH_SESSIONS = 5;
const FIRST_DIFFS = 3;

function FigureCell({ metric, figures }: { metric: Metric; figures: Figures }): ReactNode {
  const [figure, { format, sample }] = [figures[metric], METRIC_NAMES[metric]];
  return (
    <td className="px-3 py-1 tabular-nums">
      <span className="inline-block min-w-14">{figure ? format(figure.value) : "–"}</span>{" "}
      <span className="text-faint text-xs">{figure && plural(figure.samples, sample)}</span>
    </td>
  );
}

interface ChosenChange {
  change: Change;
  texts: TextChange[];
}

function ChangeDetail({ change: { before, after, changed }, texts }: ChosenChange): ReactNode {
  const isThin = [before, after].some(({ loops }) => (loops?.samples ?? 0) < ENOUGH_SESSIONS);
  return (
    <div className="min-w-0 space-y-3">
      <Section title="Before and after, as far as the neighbouring changes">
        <table className="w-full text-left">
          <thead className="bg-panel text-faint text-xs">
            <tr>
              {["Figure", "Before", "After"].map((heading) => (
                <th key={heading} className="px-3 py-1 font-medium">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {METRICS.filter((metric) => before[metric] ?? after[metric]).map((metric) => (
              <tr key={metric}>
                <th scope="row" className="px-3 py-1 font-normal">
                  {METRIC_NAMES[metric].title} <span className="text-faint text-xs">{METRIC_NAMES[metric].unit}</span>
                </th>
                <FigureCell metric={metric} figures={before} />
                <FigureCell metric={metric} figures={after} />
              </tr>
            ))}
          </tbody>
        </table>
        {isThin && (
          <p className="px-3 py-1.5 text-faint text-xs">
            With so few sessions, a difference may come of the tasks and not of the change.
          </p>
        )}
      </Section>
      <Section title="What changed">
        {texts.map(({ name, ...sides }, index) => (
          <Fold
            key={name}
            startsOpen={index < FIRST_DIFFS}
            head={
              <>
                <span className="truncate font-mono text-xs">{name}</span>
                <span className="text-faint text-xs">{changed[index]?.how}</span>
              </>
            }
          >
            {() => <Diff {...sides} path={name} foldsUnchanged />}
          </Fold>
        ))}
      </Section>
    </div>
  );
}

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
        It is drawn from this project's sessions and scans of the last three months.
      </Placeholder>
    );
  const metrics = METRICS.filter((metric) => trend.points.some(({ figures }) => figures[metric]));
  const numbered = trend.changes.map((change, index) => ({ ...change, number: index + 1 }));
  return (
    <div className="space-y-4">
      <div className={`grid gap-3 ${metrics.length > 6 ? "grid-cols-4" : "grid-cols-3"}`}>
        {metrics.map((metric) => (
          <TrendChart key={metric} metric={metric} trend={trend} project={project} chosen={chosen?.change.id} />
        ))}
      </div>
      {chosen ? (
        <div className="grid grid-cols-[18rem_minmax(0,1fr)] items-start gap-3">
          <Section title="Changes to the harness">
            {numbered.reverse().map(({ id, number, title, at }) => (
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
                  <time suppressHydrationWarning className="block text-faint text-xs">
                    {formatDate(at)}
                  </time>
                </span>
              </Link>
            ))}
          </Section>
          <ChangeDetail key={chosen.change.id} {...chosen} />
        </div>
      ) : (
        <p className="text-soft">
          No change to the harness is on record. One is marked here when a session starts with other files than the one
          before it, or with a client whose prompt or tools have changed.
        </p>
      )}
      {evalRun && <EvalResults run={evalRun} />}
    </div>
  );
}
