import type { ReactNode } from "react";
import { store } from "@/app/store";
import { Waterfall } from "@/app/traces/waterfall";
import { sessionPath } from "@/core/model/paths";
import { sessionWaterfall } from "@/db/queries/traces";
import { currentRevision } from "@/db/store/counters";
import { whileBeingRead } from "../../../being-read";
import { sessionAt } from "../../../session-at";

export default async function SpansPage({ params }: { params: Promise<{ session: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const prefix = decodeURIComponent((await params).session);
  const waiting = whileBeingRead(prefix);
  if (waiting) return waiting;
  const session = sessionAt(prefix);
  const back = { href: sessionPath(session.id), label: "Replay" };
  return <Waterfall revision={revision} title={session.title} back={back} rows={sessionWaterfall(store(), session)} />;
}
