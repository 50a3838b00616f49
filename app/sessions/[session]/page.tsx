import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { matchSessions, sessionUpdate } from "@/db/sessions";
import { store } from "../../store";
import { LiveReplay } from "./live-replay";

export default async function ReplayPage({ params }: { params: Promise<{ session: string }> }): Promise<ReactNode> {
  const [id, ...others] = matchSessions(store(), decodeURIComponent((await params).session));
  const update = id !== undefined && others.length === 0 ? sessionUpdate(store(), id) : undefined;
  if (!update) notFound();
  return <LiveReplay key={id} initial={update} />;
}
