import { type ReactNode, useMemo } from "react";
import { labelsOf } from "@/core/timeline";
import type { Session } from "@/core/vocabulary";
import { DetailPane, TABS } from "../detail/detail-pane";
import { Split } from "../ui/split";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { Controls } from "./controls";
import { ReplayContext } from "./replay-context";
import { RoundBars } from "./round-bars";
import { SessionHeader } from "./session-header";
import { Timeline } from "./timeline";
import { usePlayer } from "./use-player";

/** `links` and `actions` are what needs a server, which an exported page has not. */
export function ReplayScreen({
  session,
  links,
  actions,
}: {
  session: Session;
  links?: ReactNode;
  actions?: ReactNode;
}): ReactNode {
  const [query, changeQuery] = useUrlState();
  const player = usePlayer(session, query, changeQuery);
  const tab = TABS.find((name) => name === query.tab) ?? TABS[0];
  useKeys(Object.fromEntries(TABS.map((name, index) => [index + 1, () => changeQuery({ tab: name })])));
  const labels = useMemo(() => labelsOf(player.steps), [player.steps]);
  return (
    <ReplayContext value={{ session, labels, query, change: changeQuery }}>
      <main className="flex min-h-0 flex-1 flex-col">
        <title>{`${session.title} · Reins`}</title>
        <SessionHeader session={session} links={links}>
          <div className="flex items-center gap-2">
            <Controls player={player} />
            {actions}
          </div>
        </SessionHeader>
        {player.isLost && <p className="px-4 pt-1 text-warn">The step that this link names is not in the session.</p>}
        <RoundBars player={player} />
        <Split share={44}>
          <Timeline player={player} project={session.project} />
          <DetailPane player={player} session={session} tab={tab} onTab={(name) => changeQuery({ tab: name })} />
        </Split>
      </main>
    </ReplayContext>
  );
}
