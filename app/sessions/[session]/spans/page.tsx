import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { store } from "@/app/store";
import { Waterfall } from "@/app/traces/waterfall";
import { sessionPath } from "@/core/model/paths";
import { sessionWaterfall } from "@/db/queries/traces";
import { loadSummary, matchSessions } from "@/db/sessions";
import { currentRevision } from "@/db/store/counters";

export default async function SpansPage({ params }: { params: Promise<{ session: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const [id, ...others] = matchSessions(store(), decodeURIComponent((await params).session));
  const session = id !== undefined && others.length === 0 ? loadSummary(store(), id) : undefined;
  if (!session) notFound();
  const back = { href: sessionPath(session.id), label: "Replay" };
  return <Waterfall revision={revision} title={session.title} back={back} rows={sessionWaterfall(store(), session)} />;
}
