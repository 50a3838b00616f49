import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { StillReading } from "@/components/ui/so-far";
import { hasBacklog } from "@/db/evidence/waiting";
import { traceWaterfall } from "@/db/queries/traces";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../../live";
import { store } from "../../store";
import { Waterfall } from "../waterfall";

export default async function TracePage({ params }: { params: Promise<{ trace: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const rows = traceWaterfall(store(), decodeURIComponent((await params).trace).toLowerCase());
  if (!rows[0] && hasBacklog(store()))
    return (
      <RefreshAfter revision={revision}>
        <StillReading isPage>The trace opens here once it is found.</StillReading>
      </RefreshAfter>
    );
  if (!rows[0]) notFound();
  return (
    <Waterfall revision={revision} title={rows[0].name} back={{ href: "/traces", label: "Other traces" }} rows={rows} />
  );
}
