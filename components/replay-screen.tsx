import { type ReactNode, useMemo } from "react";
import type { Session } from "@/core/model/session";
import { labelsOf } from "@/core/model/timeline";
import { hanStyleOf } from "@/core/util/han";
import { DetailPane, TABS } from "./detail/detail-pane";
import { useKeys } from "./hooks/use-keys";
import { useUrlState } from "./hooks/use-url-state";
import { OutcomeView } from "./outcome/outcome-view";
import { useShowsOutcome, ViewSwitch } from "./outcome/view-switch";
import { AgentLanes } from "./replay/agent-lanes";
import { Controls } from "./replay/controls";
import { ReplayContext } from "./replay/replay-context";
import { RoundBars } from "./replay/round-bars";
import { SessionHeader } from "./replay/session-header";
import { Timeline } from "./replay/timeline";
import { usePlayer } from "./replay/use-player";
import { Split } from "./ui/split";

interface ReplayScreenProps {
  session: Session;
  links?: ReactNode;
  actions?: ReactNode;
  isExported?: boolean;
}

/** `links` and `actions` are what needs a server, which an exported page has not. */
export function ReplayScreen({ session, links, actions, isExported }: ReplayScreenProps): ReactNode {
  const [query, changeQuery] = useUrlState();
  const player = usePlayer(session, query, changeQuery);
  const tab = TABS.find((name) => name === query.tab) ?? TABS[0];
  useKeys(Object.fromEntries(TABS.map((name, index) => [index + 1, () => changeQuery({ tab: name })])));
  const showsOutcome = useShowsOutcome(session, query, !isExported);
  const labels = useMemo(() => labelsOf(player.steps), [player.steps]);
  const han = useMemo(() => hanStyleOf(session.turns.map(({ prompt }) => prompt).join()), [session.turns]);
  return (
    <ReplayContext value={{ session, labels, query, change: changeQuery }}>
      <main data-han={han} className="flex min-h-0 flex-1 flex-col">
        <title>{`${session.title} · Reins`}</title>
        <SessionHeader links={links}>
          <div className="flex items-center gap-2">
            <ViewSwitch showsOutcome={showsOutcome} />
            <Controls player={player} />
            {actions}
          </div>
        </SessionHeader>
        {player.isLost && <p className="px-4 pt-1 text-warn">The step that this link names is not in the session.</p>}
        {showsOutcome ? (
          <OutcomeView />
        ) : (
          <>
            <RoundBars player={player} />
            <AgentLanes player={player} />
            <Split share={44}>
              <Timeline player={player} />
              <DetailPane player={player} tab={tab} onTab={(name) => changeQuery({ tab: name })} />
            </Split>
          </>
        )}
      </main>
    </ReplayContext>
  );
}
