import type { ReactNode } from "react";
import { formatDay, formatDays } from "@/core/views/start-page/days";
import { type Bar, totalOf } from "@/core/views/start-page/spending";
import { inWords, MEASURES, type Measure, SERIES_COLOURS } from "./measures";

interface DayBarsProps {
  bars: Bar[];
  measure: Measure;
  onPoint(bar: Bar | undefined): void;
  onChoose(bar: Bar): void;
}

export function DayBars({ bars, measure, onPoint, onChoose }: DayBarsProps): ReactNode {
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
            <button
              key={bar.first}
              type="button"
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
            </button>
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
