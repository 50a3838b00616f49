import { memo, type ReactNode } from "react";
import type { Round } from "@/core/model/rounds";
import { SOURCE_KINDS } from "@/core/model/sources";
import { groupBy, maxBy, sum } from "@/core/util/collections";
import { sourceColor } from "./source";

/** With more bars than this, gaps between them would only shimmer. */
const MAX_GAPPED_BARS = 300;
/** With more rounds than this, neighbours share a bar, which shows the largest. */
const MAX_BARS = 700;

export const tokensOf = (round: Round): number => sum(Object.values(round.window), Number);
export const peakOf = (rounds: Round[]): number => rounds.reduce((most, round) => Math.max(most, tokensOf(round)), 0);

/** A bar for each round's window. Each source is one path, so that the page does not grow with the session. */
export const SourceStacks = memo(function SourceStacks({
  rounds: all,
  className,
}: {
  rounds: Round[];
  className: string;
}): ReactNode {
  const alike = groupBy(all.entries(), ([index]) => Math.floor((index * MAX_BARS) / all.length));
  const rounds = [...alike.values()].flatMap((own) => maxBy(own, ([, round]) => tokensOf(round))?.[1] ?? []);
  const peak = peakOf(rounds) || 8;
  const gap = rounds.length > MAX_GAPPED_BARS ? 0 : 0.08;
  const tops = rounds.map(() => peak);
  const paths = SOURCE_KINDS.map((kind) => {
    const boxes = rounds.map((round, index) => {
      const height = kind === "unknown" && tokensOf(round) === 0 ? peak / 8 : (round.window[kind] ?? 0);
      tops[index] = (tops[index] ?? 0) - height;
      return height > 0 ? `M${index + gap} ${tops[index]}h${1 - 2 * gap}v${height}H${index + gap}z` : "";
    });
    return <path key={kind} d={boxes.join("")} style={{ fill: sourceColor(kind) }} />;
  });
  return (
    <svg aria-hidden viewBox={`0 0 ${rounds.length} ${peak}`} preserveAspectRatio="none" className={className}>
      {paths}
    </svg>
  );
});
