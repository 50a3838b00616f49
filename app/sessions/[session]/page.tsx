import { Hourglass } from "lucide-react";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Placeholder } from "@/components/ui/placeholder";
import { sessionPath } from "@/core/model/paths";
import { backlogPercent } from "@/db/derive/backlog";
import { loadSummary, matchSessions, sessionUpdate } from "@/db/sessions";
import { currentRevision } from "@/db/store/counters";
import { EarlyFetch } from "../../early-fetch";
import { RefreshAfter } from "../../live";
import { store } from "../../store";
import { LiveReplay } from "./live-replay";

/** More are fetched as plain JSON while the scripts load, which is much cheaper than rendering them into the page. */
const MAX_INLINE_ROUNDS = 150;

export default async function ReplayPage({ params }: { params: Promise<{ session: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const [id, ...others] = matchSessions(store(), decodeURIComponent((await params).session));
  const summary = id !== undefined && others.length === 0 ? loadSummary(store(), id) : undefined;
  if (!summary && backlogPercent(store()) !== null)
    return (
      <RefreshAfter revision={revision}>
        <Placeholder isPage icon={Hourglass} title="Earlier sessions are being read again">
          Reins does that once after an upgrade. This one opens here when its turn has come.
        </Placeholder>
      </RefreshAfter>
    );
  if (!summary) notFound();
  const api = `/api${sessionPath(summary.id)}`;
  const isLong = summary.counts.rounds > MAX_INLINE_ROUNDS;
  return (
    <>
      {isLong && <EarlyFetch path={`${api}?since=0`} />}
      <LiveReplay key={id} api={api} initial={isLong ? undefined : sessionUpdate(store(), summary.id)} />
    </>
  );
}
