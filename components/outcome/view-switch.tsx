// A session opens on its outcome, unless the address names something in the replay or the agent is still at work.

import { type ReactNode, useState } from "react";
import type { Session } from "@/core/model/session";
import { useKeys } from "../hooks/use-keys";
import { ACTIVE_MS } from "../hooks/use-now";
import { type ReplayQuery, useReplay } from "../replay/replay-context";
import { Button } from "../ui/button";

const OF_REPLAY = ["round", "turn", "thread", "tab", "find", "base", "by"] as const;

export function useShowsOutcome({ endedAt }: Session, query: ReplayQuery, canGrow: boolean): boolean {
  const [wasActive] = useState(() => canGrow && Date.now() - endedAt < ACTIVE_MS);
  if (OF_REPLAY.some((name) => query[name])) return false;
  return query.view ? query.view === "outcome" : !wasActive;
}

export function ViewSwitch({ showsOutcome }: { showsOutcome: boolean }): ReactNode {
  const { query, change } = useReplay();
  // The replay opens again where it was left.
  const [left, setLeft] = useState<ReplayQuery>({});
  const toggle = (): void => {
    if (!showsOutcome) setLeft(query);
    const cleared = Object.fromEntries(OF_REPLAY.map((name) => [name, undefined]));
    change(showsOutcome ? { ...left, view: "rounds" } : { ...cleared, view: "outcome" });
  };
  useKeys({ o: toggle });
  return (
    <fieldset aria-label="View" className="flex">
      <Button
        aria-pressed={showsOutcome}
        onClick={showsOutcome ? undefined : toggle}
        title="What it came to (o)"
        className="control rounded-r-none aria-pressed:z-10"
      >
        Outcome
      </Button>
      <Button
        aria-pressed={!showsOutcome}
        onClick={showsOutcome ? toggle : undefined}
        title="Round by round (o)"
        className="control -ml-px rounded-l-none"
      >
        Rounds
      </Button>
    </fieldset>
  );
}
