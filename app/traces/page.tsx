import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TraceList } from "@/components/traces/trace-list";
import { hasBacklog } from "@/db/evidence/waiting";
import { looseTraces } from "@/db/queries/traces";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../live";
import { store } from "../store";

export const metadata: Metadata = { title: "Other traces" };

const SHOWN = 500;

export default function TracesPage(): ReactNode {
  const revision = currentRevision(store());
  const traces = looseTraces(store(), SHOWN);
  return (
    <RefreshAfter revision={revision}>
      <TraceList traces={traces} hasMore={traces.length === SHOWN} isPartial={hasBacklog(store())} />
    </RefreshAfter>
  );
}
