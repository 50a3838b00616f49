// How a rule or a draft fared: its rate in each wording, and the rounds behind the counts.

import type { ReactNode } from "react";
import { CHANGES, rateOf, standingWords } from "@/core/analysis/rules/wording";
import type { Example } from "@/core/model/health";
import { sessionPath } from "@/core/model/paths";
import type { RuleBreach, RulePeriod } from "@/core/model/rules";
import { formatDay, localDay } from "@/core/util/days";
import { formatDate, shortId } from "@/core/util/format";
import { Link } from "../ui/link";
import { Badge } from "../ui/status";
import { Ticked } from "../ui/ticked";

const percent = (share: number): string => `${share * 100}%`;

function titleOf({ text, since }: RulePeriod, before: RulePeriod | undefined): string {
  if (text === null) return "Before it was written";
  const day = since ? formatDay(localDay(since), true) : undefined;
  if (!before) return day ? `Since ${day}` : "In all sessions";
  return `${before.text === null ? "Written" : "Reworded"}${day ? ` on ${day}` : ""}`;
}

export function Periods({ periods }: { periods: RulePeriod[] }): ReactNode {
  return periods.map((period, index) => {
    const { kept, broken, interval, change, counts, text } = period;
    const [low, high] = interval;
    return (
      <div key={index} className="space-y-1.5 px-3 py-2">
        <p className="flex flex-wrap items-center gap-x-2 text-xs/5">
          <span suppressHydrationWarning>{titleOf(period, periods[index - 1])}</span>
          {change && (
            <Badge tone={change === "better" ? "good" : change === "worse" ? "bad" : "quiet"}>{CHANGES[change]}</Badge>
          )}
          <span className="ml-auto text-soft tabular-nums">{rateOf(period)}</span>
        </p>
        {kept + broken > 0 && (
          <div
            aria-hidden
            className={`relative h-1.5 rounded-full bg-line/60 ${counts ? "text-accent" : "text-faint"}`}
          >
            <span
              className="absolute inset-y-0 rounded-full bg-current opacity-35"
              style={{ left: percent(low), width: percent(high - low) }}
            />
            <span
              className="-translate-1/2 absolute top-1/2 size-2.5 rounded-full bg-current"
              style={{ left: percent(kept / (kept + broken)) }}
            />
          </div>
        )}
        {text !== null && index < periods.length - 1 && (
          <p title={text} className="line-clamp-2 text-faint text-xs wrap-anywhere">
            {!counts && "Not counted, as it named other things: "}“{text}”
          </p>
        )}
      </div>
    );
  });
}

interface OccasionProps {
  occasion: Omit<Example, "text"> & Partial<RuleBreach>;
  target?: "_blank";
  isStopped?: boolean;
}

export function Occasion({ occasion, target, isStopped }: OccasionProps): ReactNode {
  const { session, round, at, text } = occasion;
  return (
    <Link
      href={sessionPath(session, { round })}
      target={target}
      className="group block px-3 py-1.5 text-xs/5 hover:bg-hover"
    >
      <span className="flex items-center gap-2">
        <span className="font-mono text-accent group-hover:underline">{shortId(session)}</span>
        {at !== undefined && (
          <>
            <span suppressHydrationWarning className="mr-auto whitespace-nowrap text-faint tabular-nums">
              {formatDate(at)}
            </span>
            {isStopped ? (
              <Badge tone="good">stopped</Badge>
            ) : (
              <Badge tone={occasion.wasInWindow === false ? "warn" : "quiet"}>{standingWords(occasion)}</Badge>
            )}
          </>
        )}
      </span>
      {text && (
        <span className="line-clamp-3 text-soft wrap-anywhere">
          <Ticked text={text} />
        </span>
      )}
    </Link>
  );
}
