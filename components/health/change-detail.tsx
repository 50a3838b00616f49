import type { ReactNode } from "react";
import {
  type Change,
  type Figures,
  METRIC_NAMES,
  METRICS,
  type Metric,
  type TextChange,
} from "@/core/analysis/health/trend/vocabulary";
import { plural } from "@/core/util/format";
import { Diff } from "../text/diff";
import { Fold } from "../ui/fold";
import { Section } from "../ui/section";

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

export interface ChosenChange {
  change: Change;
  texts: TextChange[];
}

export function ChangeDetail({ change: { before, after, changed }, texts }: ChosenChange): ReactNode {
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
