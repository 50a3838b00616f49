import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { Placeholder } from "@/components/ui/placeholder";
import { askFor, backlogProgress } from "@/db/derive/backlog";
import { loadSummary, matchSessions } from "@/db/sessions";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "./live";
import { store } from "./store";

/** Has these sessions derived next. Returns what their page shows until then, or nothing if they need not be waited for. */
export function whileBeingRead(...prefixes: (string | undefined)[]): ReactNode {
  const revision = currentRevision(store());
  const backlog = backlogProgress(store());
  const [first] = prefixes.flatMap((prefix) => {
    if (!prefix) return [];
    const [id = prefix, other] = matchSessions(store(), prefix);
    if (other !== undefined) return [];
    askFor(store(), id);
    const summary = loadSummary(store(), id);
    const isAwaited = summary ? summary.pending : backlog !== null && backlog.stage !== "deriving";
    return isAwaited ? { title: summary?.title } : [];
  });
  return (
    first && (
      <RefreshAfter revision={revision}>
        <Placeholder isPage icon={Hourglass} title={first.title ? "Reading this session" : "Looking for this session"}>
          {first.title ?? "Not all sessions are listed yet. It opens here once it is found."}
        </Placeholder>
      </RefreshAfter>
    )
  );
}
