import type { ReactNode } from "react";
import { sessionPath } from "@/core/model/paths";
import { sessionUpdate } from "@/db/sessions";
import { whileBeingRead } from "../../being-read";
import { EarlyFetch } from "../../early-fetch";
import { sessionAt } from "../../session-at";
import { store } from "../../store";
import { LiveReplay } from "./live-replay";

/** More are fetched as plain JSON while the scripts load, which is much cheaper than rendering them into the page. */
const MAX_INLINE_ROUNDS = 150;

export default async function ReplayPage({ params }: { params: Promise<{ session: string }> }): Promise<ReactNode> {
  const prefix = decodeURIComponent((await params).session);
  const waiting = whileBeingRead(prefix);
  if (waiting) return waiting;
  const summary = sessionAt(prefix);
  const api = `/api${sessionPath(summary.id)}`;
  const isLong = summary.counts.rounds > MAX_INLINE_ROUNDS;
  return (
    <>
      {isLong && <EarlyFetch path={`${api}?since=0`} />}
      <LiveReplay key={summary.id} api={api} initial={isLong ? undefined : sessionUpdate(store(), summary.id)} />
    </>
  );
}
