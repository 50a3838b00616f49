import { type ReactNode, useState } from "react";
import { describeCost, describeTokens } from "@/core/model/usage";
import { formatDay, formatDays } from "@/core/util/days";
import { plural } from "@/core/util/format";
import type { SessionFilter } from "@/core/views/session-filter";
import { type Amounts, type Bar, type Series, type Spending, totalOf } from "@/core/views/start-page/spending";
import { Button } from "../ui/button";
import { soFar } from "../ui/so-far";
import { Panel, TOGGLE } from "./panel";

const MEASURES = {
  cost: {
    title: "Cost",
    format: (counts) => describeCost({ cost: counts.cost === 0 && counts.unpriced > 0 ? null : counts.cost, counts }),
  },
  tokens: { title: "Tokens", format: ({ tokens, undercounted }) => describeTokens(tokens, undercounted) },
  requests: { title: "Requests", format: ({ requests }) => requests.toLocaleString("en-US") },
} satisfies Record<string, { title: string; format(amounts: Amounts): string }>;

type Measure = keyof typeof MEASURES;
const MEASURE_NAMES: Measure[] = ["cost", "tokens", "requests"];

function inWords(amounts: Amounts): string {
  return `${MEASURES.cost.format(amounts)}, ${MEASURES.tokens.format(amounts)} tokens, ${plural(amounts.requests, "request")}`;
}

/** By a project's rank. The last is for all the rest. */
const SERIES_COLOURS = [
  "light-dark(#4c6ef5, #7c97ff)",
  "light-dark(#2aa9a0, #45c4b8)",
  "light-dark(#e9a23b, #e8b45e)",
  "light-dark(#c2599b, #e08ac0)",
  "light-dark(#86a83c, #a6c65e)",
  "light-dark(#aab2c0, #5b6476)",
];

interface ChartProps {
  spending?: Spending;
  /** More sessions may join it. */
  isPartial: boolean;
  nameOf(project: string): string;
  filter: SessionFilter;
  onFilter(change: SessionFilter): void;
}

const TITLE = "Use and cost";
const ROW = "flex h-5.5 w-full items-center gap-1.5 rounded px-1.5 text-left";

interface DayBarsProps {
  bars: Bar[];
  measure: Measure;
  onPoint(bar: Bar | undefined): void;
  onChoose(bar: Bar): void;
}

function DayBars({ bars, measure, onPoint, onChoose }: DayBarsProps): ReactNode {
  const totals = bars.map(({ parts }) => totalOf(parts));
  const highest = totals.reduce((one, other) => (other[measure] > one[measure] ? other : one), totalOf([]));
  const share = (amount: number): string => `${(100 * amount) / (highest[measure] || 1)}%`;
  const [first, last] = [bars[0]?.first, bars.at(-1)?.last];
  const ticks = [first, bars[Math.floor(bars.length / 2)]?.first, last].filter((day) => day !== undefined);
  return (
    <div className="flex min-w-0 flex-1 flex-col text-[11px] text-faint tabular-nums">
      <div className="border-b border-dashed leading-5">{MEASURES[measure].format(highest)}</div>
      <div className="flex min-h-0 flex-1 border-b">
        {bars.map((bar, index) => {
          const total = totals[index];
          if (!total?.requests) return <div key={bar.first} className="min-w-0 flex-1" />;
          return (
            <Button
              key={bar.first}
              aria-label={`${formatDays(bar.first, bar.last)}: ${inWords(total)}`}
              onPointerEnter={() => onPoint(bar)}
              onPointerLeave={() => onPoint(undefined)}
              onFocus={() => onPoint(bar)}
              onBlur={() => onPoint(undefined)}
              onClick={() => onChoose(bar)}
              className={`flex min-w-0 flex-1 flex-col-reverse items-center hover:bg-hover ${bar.isOutside ? "*:opacity-30" : ""}`}
            >
              {bar.parts.map(
                (part, series) =>
                  part[measure] > 0 && (
                    <span
                      key={series}
                      className="min-h-px w-3/4 max-w-7 last:rounded-t-xs"
                      style={{ height: share(part[measure]), background: SERIES_COLOURS[series] }}
                    />
                  ),
              )}
            </Button>
          );
        })}
      </div>
      <div aria-hidden className="flex justify-between leading-5">
        {ticks.map((day) => (
          <span key={day}>{formatDay(day, first?.slice(0, 4) !== last?.slice(0, 4))}</span>
        ))}
      </div>
    </div>
  );
}

interface LegendRowProps extends ChartProps {
  series: Series;
  colour?: string;
  figure: string;
}

function LegendRow({ series: { projects }, colour, figure, nameOf, filter, onFilter }: LegendRowProps): ReactNode {
  const project = projects.length === 1 ? projects[0] : undefined;
  const name = project ? nameOf(project) : project === null ? "no project" : plural(projects.length, "other");
  return (
    <li>
      <Button
        title={project ?? undefined}
        disabled={!project}
        onClick={() => onFilter({ project: filter.project ? "" : (project ?? "") })}
        className={`${ROW} enabled:hover:bg-hover disabled:cursor-default`}
      >
        <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />
        <span className="min-w-0 flex-1 truncate text-soft">{name}</span>
        <span className="shrink-0">{figure}</span>
      </Button>
    </li>
  );
}

/** The legend gives the figures of the bar that is pointed at. A click on a bar or a project filters the page. */
export function SpendingChart(props: ChartProps): ReactNode {
  const { spending, isPartial, filter, onFilter } = props;
  const [chosen, setChosen] = useState<Measure>();
  const [pointedDay, setPointedDay] = useState<string>();
  if (!spending?.series.length)
    return (
      <Panel title={TITLE} note={spending && formatDays(spending.first, spending.last)}>
        <p className="m-auto px-6 pb-4 text-faint text-xs">
          No request to a model is on record for these filters{soFar(isPartial)}.
        </p>
      </Panel>
    );
  const { series, bars } = spending;
  const drawn = totalOf(bars.flatMap(({ parts }) => parts));
  // A model with no known price has tokens at least.
  const measure = chosen ?? MEASURE_NAMES.find((name) => drawn[name] > 0) ?? "cost";
  const { format } = MEASURES[measure];
  const pointed = bars.find(({ first }) => first === pointedDay);
  const parts = pointed?.parts ?? series.map(({ total }) => total);
  const { first, last } = pointed ?? spending;
  const choose = (bar: Bar): void =>
    onFilter(
      filter.from === bar.first && filter.to === bar.last ? { from: "", to: "" } : { from: bar.first, to: bar.last },
    );
  const controls = (
    <div className="flex">
      {MEASURE_NAMES.map((name) => (
        <Button key={name} aria-pressed={name === measure} onClick={() => setChosen(name)} className={TOGGLE}>
          {MEASURES[name].title}
        </Button>
      ))}
    </div>
  );
  return (
    <Panel title={TITLE} note={first <= last ? formatDays(first, last) : undefined} controls={controls}>
      <div className="flex min-h-0 flex-1 gap-3 pr-1.5 pb-1 pl-3">
        <DayBars bars={bars} measure={measure} onPoint={(bar) => setPointedDay(bar?.first)} onChoose={choose} />
        <ul aria-label="Projects" className="w-2/5 max-w-56 shrink-0 text-xs tabular-nums">
          <li className={`${ROW} justify-between font-medium`}>
            Total{soFar(isPartial)} <span>{format(totalOf(parts))}</span>
          </li>
          {series.map((one, index) => {
            const part = parts[index];
            const figure = part?.requests ? format(part) : "–";
            return <LegendRow key={index} {...props} series={one} colour={SERIES_COLOURS[index]} figure={figure} />;
          })}
        </ul>
      </div>
    </Panel>
  );
}
