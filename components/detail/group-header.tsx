import type { ReactNode } from "react";
import { roundUsage } from "@/core/model/usage";
import type { Round } from "@/core/model/vocabulary";
import { sessionTotals } from "@/core/session/assemble/totals";
import { formatCost, formatDuration, plural } from "@/core/util/format";

/** The head of a pane about several rounds. */
export function GroupHeader({ title, rounds }: { title: string; rounds: Round[] }): ReactNode {
  const { cost, unpriced } = sessionTotals(rounds.map((round) => ({ usage: roundUsage(round), cost: round.cost })));
  const [first, last] = [rounds[0], rounds.at(-1)];
  const figures = first &&
    last && [
      plural(rounds.length, "request"),
      rounds.some((round) => round.usage) && formatCost(cost, unpriced),
      formatDuration(last.startedAt + (last.durationMs ?? 0) - first.startedAt),
    ];
  return (
    <div className="flex h-10 shrink-0 items-center justify-between gap-3 border-b px-4">
      <h2 className="truncate font-semibold">{title}</h2>
      <span className="shrink-0 text-faint text-xs tabular-nums">
        {figures?.filter(Boolean).join(" · ") ?? "No request was sent"}
      </span>
    </div>
  );
}
