import type { ReactNode } from "react";
import { SessionsScreen } from "@/components/sessions/sessions-screen";
import { currentRevision } from "@/db/counters";
import { listSessions } from "@/db/sessions";
import { looseTraces } from "@/db/traces";
import { RefreshAfter } from "./live";
import { store } from "./store";

export default function SessionsPage(): ReactNode {
  const revision = currentRevision(store());
  return (
    <>
      <RefreshAfter revision={revision} />
      <SessionsScreen sessions={listSessions(store())} hasTraces={looseTraces(store(), 1).length > 0} />
    </>
  );
}
