import type { ReactNode } from "react";
import type { SessionOutcome, TimeUse } from "@/core/model/outcome";
import { costShare, timeShare } from "@/core/model/outcome-words";
import { useReplay } from "../replay/replay-context";
import { Button } from "../ui/button";
import { Part, useOpen } from "./parts";

const COLOURS: Record<TimeUse, string> = {
  model: "bg-source-model",
  tools: "bg-source-tool_result",
  hooks: "bg-source-hook",
  agents: "bg-source-agent",
  approval: "bg-source-instructions",
  person: "bg-source-user",
  other: "bg-source-unknown",
};

function Figure({ round, children }: { round?: string; children: ReactNode }): ReactNode {
  const open = useOpen();
  const look = "flex items-center gap-1.5";
  if (!round) return <span className={look}>{children}</span>;
  return (
    <Button
      onClick={() => open({ round })}
      title="Open the round with the most of it"
      className={`${look} hover:underline`}
    >
      {children}
    </Button>
  );
}

export function Spent({ outcome: { time, cost } }: { outcome: SessionOutcome }): ReactNode {
  const { counts } = useReplay().session;
  if (time.length + cost.length === 0) return null;
  return (
    <Part title="Time and money">
      <div aria-hidden className="flex h-2 gap-px overflow-hidden rounded-full empty:hidden">
        {time.map(({ use, amount }) => (
          <span key={use} className={`min-w-0.5 ${COLOURS[use]}`} style={{ flex: `${amount} 1 0` }} />
        ))}
      </div>
      <div className="flex flex-wrap gap-x-4 text-soft text-xs tabular-nums leading-5">
        {time.map((share) => (
          <Figure key={share.use} round={share.round}>
            <span className={`size-2 rounded-xs ${COLOURS[share.use]}`} />
            {timeShare(share)}
          </Figure>
        ))}
        <span className="basis-full" />
        {cost.map((share) => (
          <Figure key={share.use} round={share.round}>
            {costShare(share, counts)}
          </Figure>
        ))}
      </div>
    </Part>
  );
}
