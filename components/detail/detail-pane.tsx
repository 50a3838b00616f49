import type { ReactNode } from "react";
import type { Round } from "@/core/model/rounds";
import type { RoundStep } from "@/core/model/timeline";
import { describeUsage } from "@/core/model/usage";
import { formatCost, formatDuration, shortModel } from "@/core/util/format";
import type { Player } from "../replay/use-player";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { ChangedTab } from "./changed-tab";
import { DecidedTab } from "./decided-tab";
import { DidTab } from "./did-tab";
import { ThreadPane, TurnPane } from "./group-panes";
import { HooksTab } from "./hooks-tab";
import { RawTab } from "./raw-tab";
import { SawTab } from "./saw-tab";

export const TABS = ["did", "saw", "changed", "decided", "hooks", "raw"] as const;
type Tab = (typeof TABS)[number];

const PANELS: Record<Tab, (props: { round: Round }) => ReactNode> = {
  did: DidTab,
  saw: SawTab,
  changed: ChangedTab,
  decided: DecidedTab,
  hooks: HooksTab,
  raw: RawTab,
};

interface TabProps {
  tab: Tab;
  onTab(tab: Tab): void;
}

function figuresOf({ model, usage, cost, estimated, durationMs }: Round): string {
  const tokens = usage && describeUsage(usage);
  return [
    model && shortModel(model),
    tokens,
    usage && formatCost(cost, 0, estimated),
    durationMs && formatDuration(durationMs),
  ]
    .filter(Boolean)
    .join(" · ");
}

function RoundPane({ step: { round, label }, tab, onTab }: TabProps & { step: RoundStep }): ReactNode {
  const Panel = PANELS[tab];
  return (
    <>
      <div className="flex shrink-0 @max-3xl:flex-wrap items-center gap-x-3 border-b px-4">
        <h2 className="min-w-17 shrink-0 font-semibold">
          {label ? `Round ${label}` : round.kind === "compaction" ? "Compaction" : "Side request"}
        </h2>
        <div role="tablist" className="relative flex h-9.75">
          {TABS.map((name) => (
            <Button
              key={name}
              role="tab"
              aria-selected={name === tab}
              onClick={() => onTab(name)}
              className="-mb-px whitespace-nowrap border-transparent border-b-2 px-2 text-soft capitalize outline-none hover:text-ink focus-visible:bg-hover aria-selected:border-accent aria-selected:text-ink"
            >
              {name}
              {name === "hooks" && round.hooks.length > 0 && (
                <span className="ml-1 text-faint text-xs">{round.hooks.length}</span>
              )}
            </Button>
          ))}
        </div>
        <CopyButton text={round.id} label="Copy the round's id" className="@3xl:order-last ml-auto @3xl:ml-0" />
        <span className="@max-3xl:-mx-4 @3xl:flex-1 @max-3xl:grow @max-3xl:basis-full truncate @max-3xl:border-t @max-3xl:bg-panel @max-3xl:px-4 @max-3xl:py-0.5 @3xl:text-right text-faint text-xs tabular-nums empty:hidden">
          {figuresOf(round)}
        </span>
      </div>
      <div role="tabpanel" className="flex min-h-0 flex-1 flex-col">
        <Panel round={round} />
      </div>
    </>
  );
}

export function DetailPane({ player: { current }, tab, onTab }: TabProps & { player: Player }): ReactNode {
  return (
    <section aria-label="Detail" tabIndex={-1} className="@container flex min-h-0 min-w-0 flex-col">
      {current?.kind === "round" && <RoundPane step={current} tab={tab} onTab={onTab} />}
      {current?.kind === "turn" && <TurnPane turn={current.turn} />}
      {current?.kind === "thread" && <ThreadPane thread={current.thread} rounds={current.rounds} />}
    </section>
  );
}
