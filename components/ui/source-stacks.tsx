import { memo, type ReactNode } from "react";
import { sum } from "@/core/collections";
import { type Round, SOURCE_KINDS } from "@/core/vocabulary";
import { sourceColor } from "./source";

/** With more bars than this, gaps between them would only shimmer. */
const MAX_GAPPED_BARS = 300;

export const tokensOf = (round: Round): number => sum(Object.values(round.window), Number);
export const peakOf = (rounds: Round[]): number => rounds.reduce((most, round) => Math.max(most, tokensOf(round)), 0);

/** A bar for each round's window. Each source is one path, so that the page does not grow with the session. */
export const SourceStacks = memo(function SourceStacks({
  rounds,
  className,
}: {
  rounds: Round[];
  className: string;
}): ReactNode {
  const peak = peakOf(rounds) || 8;
  const gap = rounds.length > MAX_GAPPED_BARS ? 0 : 0.08;
  const tops = rounds.map(() => peak);
  const paths = SOURCE_KINDS.map((kind) => {
    const boxes = rounds.map((round, index) => {
      const height = tokensOf(round) === 0 && kind === "unknown" ? peak / 8 : (round.window[kind] ?? 0);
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
