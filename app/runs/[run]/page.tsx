import { Radio } from "lucide-react";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Placeholder } from "@/components/ui/placeholder";
import { sessionPath } from "@/core/model/paths";
import { sessionsOfRun } from "@/db/sessions";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../../live";
import { store } from "../../store";

/** `reins run` prints this address before its session has an id. */
export default async function RunPage({ params }: { params: Promise<{ run: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const [latest] = sessionsOfRun(store(), (await params).run);
  if (latest) redirect(sessionPath(latest.id));
  return (
    <RefreshAfter revision={revision}>
      <Placeholder isPage icon={Radio} title="Waiting for the first prompt">
        The session opens here as soon as the agent gets to work.
      </Placeholder>
    </RefreshAfter>
  );
}
