// What stands in the timeline for the steps that are folded away.

import { FilePen, GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { inAgentLoop } from "@/core/model/rounds";
import type { RoundStep } from "@/core/model/timeline";
import { formatDuration, plural, shortCommand } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { Chevron } from "../ui/chevron";
import { useReplay } from "./replay-context";
import { Duration, INDENT_PX, LABEL_PX } from "./timeline-rows";

const NAMED_READS = 12;

function lengthOf(rounds: RoundStep[]): number | undefined {
  const [first, last] = [rounds[0]?.round, rounds.at(-1)?.round];
  return first && last && last.startedAt + (last.durationMs ?? 0) - first.startedAt;
}

function rangeOf(rounds: RoundStep[]): string {
  const [first, last] = [rounds[0], rounds.at(-1)];
  return first === last ? (first?.label ?? "") : `${first?.label}–${last?.label}`;
}

export function TurnContents({ rounds, notable }: { rounds: RoundStep[]; notable: number }): ReactNode {
  const calls = rounds.flatMap(({ round }) => round.toolCalls);
  const own = rounds.filter(({ depth, round }) => depth === 0 && inAgentLoop(round));
  const files = new Set(calls.flatMap(({ effects }) => [...(effects?.wrote ?? []), ...(effects?.removed ?? [])])).size;
  const commits = calls.flatMap((call): unknown[] => call.commits ?? call.effects?.quietCommits ?? []).length;
  const deeds = [
    { Icon: FilePen, count: files, label: `${plural(files, "file")} written or deleted` },
    { Icon: GitCommitHorizontal, count: commits, label: plural(commits, "commit") },
  ];
  return (
    <span className="flex h-5 shrink-0 items-center gap-2 text-faint text-xs tabular-nums">
      {notable > 0 && <span className="text-warn">{notable} notable</span>}
      {deeds.map(
        ({ Icon, count, label }) =>
          count > 0 && (
            <span key={label} role="img" title={label} aria-label={label} className="flex items-center gap-0.5">
              <Icon size={12} />
              {count}
            </span>
          ),
      )}
      <span
        title={own.length > 0 ? `Rounds ${rangeOf(own)}, ${formatDuration(lengthOf(own) ?? 0)}` : undefined}
        className="min-w-16 text-right"
      >
        {own.length > 0 && plural(own.length, "round")}
      </span>
    </span>
  );
}

export function ReadsRow({ rounds }: { rounds: RoundStep[] }): ReactNode {
  const { project } = useReplay().session;
  const depth = rounds[0]?.depth ?? 0;
  const calls = rounds.flatMap(({ round }) => round.toolCalls);
  // A path is known by its end, and a command or a pattern by its start.
  const names = calls.map(({ target }) => (/[\s*|]/.test(target) ? shortCommand(project, target) : baseName(target)));
  return (
    <div
      className={`flex h-7 cursor-pointer items-center gap-2 pr-3 ${depth > 0 ? "border-source-agent/40 border-l" : ""}`}
      style={{ marginLeft: depth && LABEL_PX + 6 + (depth - 1) * INDENT_PX }}
    >
      <span
        className="shrink-0 text-right text-faint text-xs tabular-nums"
        style={{ minWidth: depth ? LABEL_PX : LABEL_PX - 8 }}
      >
        {rounds[0]?.label}
      </span>
      <span className="flex shrink-0 items-center gap-0.5 text-soft">
        <Chevron isFolded />
        {plural(calls.length, "read")} in {plural(rounds.length, "round")}
      </span>
      <span className="min-w-0 flex-1 truncate font-mono text-faint text-xs">
        {[...new Set(names)].slice(0, NAMED_READS).join(" · ")}
      </span>
      <Duration ms={lengthOf(rounds)} />
    </div>
  );
}
