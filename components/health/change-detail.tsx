import { GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import {
  type Change,
  ENOUGH_TO_COMPARE,
  type Figures,
  formatDifference,
  METRIC_NAMES,
  METRICS,
  type Metric,
  type TextChange,
} from "@/core/analysis/health/trend/vocabulary";
import { changePath } from "@/core/model/paths";
import { plural } from "@/core/util/format";
import { Diff } from "../text/diff";
import { Fold } from "../ui/fold";
import { Link } from "../ui/link";
import { Section } from "../ui/section";

const FIRST_DIFFS = 3;

export interface ChosenChange {
  change: Change;
  texts: TextChange[];
}

interface ChangeDetailProps extends ChosenChange {
  project: string;
  changes: Change[];
}

function FigureCell({ metric, figures }: { metric: Metric; figures: Figures }): ReactNode {
  const [figure, { format, sample }] = [figures[metric], METRIC_NAMES[metric]];
  return (
    <td className="px-3 py-1 tabular-nums">
      <span className="inline-block min-w-14">{figure ? format(figure.value) : "–"}</span>{" "}
      <span className="text-faint text-xs">{figure && plural(figure.samples, sample)}</span>
    </td>
  );
}

function caveatOf({ before, after }: Change): string | undefined {
  const fewest = Math.min(...[before, after].map(({ loops }) => loops?.samples ?? 0));
  if (fewest === 0) return `No round on record ran ${after.loops ? "without" : "with"} this change.`;
  if (fewest < ENOUGH_TO_COMPARE)
    return "With so few sessions, a difference may come of the tasks and not of the change.";
  return undefined;
}

function Caveats({ project, changes, change }: Omit<ChangeDetailProps, "texts">): ReactNode {
  const others = changes.flatMap(({ id, title }, index) =>
    change.alongWith.includes(id) ? { id, title, number: index + 1 } : [],
  );
  const caveat = caveatOf(change);
  if (others.length === 0 && !caveat) return null;
  return (
    <p className="px-3 py-1.5 text-faint text-xs">
      {others.length > 0 && (
        <>
          The two sides also differ in {others.length > 1 ? "changes" : "change"}{" "}
          {others.map(({ id, title, number }, index) => (
            <span key={id}>
              <Link href={changePath(project, id)} scroll={false} title={title} className="text-accent underline">
                {number}
              </Link>
              {index < others.length - 1 ? ", " : ". "}
            </span>
          ))}
        </>
      )}
      {caveat}
    </p>
  );
}

export function ChangeDetail({ texts, ...chosen }: ChangeDetailProps): ReactNode {
  const { before, after, changed, commit, subject } = chosen.change;
  return (
    <div className="min-w-0 space-y-3">
      <Section title="The rounds that ran without it and with it">
        <table className="w-full text-left">
          <thead className="bg-panel text-faint text-xs">
            <tr>
              {["Figure", "Before", "After", "Difference"].map((heading) => (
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
                <td className="px-3 py-1 tabular-nums">{formatDifference(metric, chosen.change)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <Caveats {...chosen} />
      </Section>
      <Section title="What changed">
        {commit && (
          <p className="flex items-center gap-2 px-3 py-1.5">
            <GitCommitHorizontal size={14} className="shrink-0 text-faint" />
            <span title={commit} className="select-all font-mono text-soft text-xs">
              {commit.slice(0, 7)}
            </span>
            <span className="min-w-0 wrap-anywhere">{subject}</span>
          </p>
        )}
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
