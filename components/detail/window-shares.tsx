import { type ReactNode, useMemo } from "react";
import { SOURCE_NAMES } from "@/core/model/describe";
import { type Round, SOURCE_KINDS } from "@/core/model/vocabulary";
import { groupBy, sum } from "@/core/util/collections";
import { formatTokens, plural } from "@/core/util/format";
import type { SawView } from "@/core/views/round/views";
import { useReplay } from "../replay/replay-context";
import { SourceIcon, sourceColor } from "../ui/source";
import { SourceStacks, tokensOf } from "../ui/source-stacks";

const MAX_BAR_PX = 16;

function Growth({ round }: { round: Round }): ReactNode {
  const { session, labels } = useReplay();
  const rounds = useMemo(() => {
    const lane = session.rounds.filter(({ id, thread }) => thread === round.thread && labels.get(id));
    return lane.slice(0, lane.findIndex(({ id }) => id === round.id) + 1);
  }, [session, labels, round]);
  const [first] = rounds;
  if (!first || rounds.length < 2) return null;
  return (
    <figure className="w-40 shrink-0 max-lg:hidden">
      <div className="ml-auto" style={{ maxWidth: rounds.length * MAX_BAR_PX }}>
        <SourceStacks rounds={rounds} className="h-12 w-full" />
      </div>
      <figcaption className="mt-1 text-right text-[11px] text-faint">
        {formatTokens(tokensOf(first))} to {formatTokens(tokensOf(round))} in {plural(rounds.length, "round")}
      </figcaption>
    </figure>
  );
}

interface WindowSharesProps {
  view: SawView;
  round: Round;
}

/** The window by source, and how it grew to this. */
export function WindowShares({ view: { pieces, tokensPerChar, unrecorded }, round }: WindowSharesProps): ReactNode {
  const byKind = groupBy(pieces, ({ source }) => source.kind);
  const shares = SOURCE_KINDS.map((kind) => ({
    kind,
    tokens:
      sum(byKind.get(kind) ?? [], ({ text }) => text.length) * tokensPerChar + (kind === "unknown" ? unrecorded : 0),
  })).filter(({ tokens }) => tokens > 0);
  const total = sum(shares, ({ tokens }) => tokens);
  if (total === 0) return null;
  return (
    <div className="flex items-start gap-5">
      <div className="min-w-0 flex-1 space-y-2">
        <div className="flex h-2.5 gap-px overflow-hidden rounded-sm">
          {shares.map(({ kind, tokens }) => (
            <div
              key={kind}
              title={SOURCE_NAMES[kind]}
              className="min-w-0.5"
              style={{ flex: tokens, background: sourceColor(kind) }}
            />
          ))}
        </div>
        <ul aria-label="Estimated tokens by source" className="flex flex-wrap gap-x-4 gap-y-1 text-soft text-xs">
          {shares.map(({ kind, tokens }) => (
            <li key={kind} className="flex items-center gap-1">
              <SourceIcon kind={kind} />
              {SOURCE_NAMES[kind]}
              <span className="text-faint tabular-nums">
                ~{formatTokens(tokens)}
                {tokens >= total / 50 && ` · ${Math.round((100 * tokens) / total)}%`}
              </span>
            </li>
          ))}
          <li className="text-faint">~ estimated from length</li>
        </ul>
      </div>
      <Growth round={round} />
    </div>
  );
}
