"use client";

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { ReplayScreen } from "@/components/replay/replay-screen";
import { type ReplaySource, SourceContext } from "@/components/replay/source";
import { sessionPath } from "@/core/paths";
import { applyUpdate, type SessionUpdate } from "@/core/session-update";
import { useRevision } from "../../live";

async function getJson<Body>(path: string, signal: AbortSignal): Promise<Body> {
  const response = await fetch(path, { signal });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  return response.json();
}

function sourceAt(api: string): ReplaySource {
  const round = (id: string, view: string): string => `${api}/rounds/${encodeURIComponent(id)}/${view}`;
  return {
    detail: (id, signal) => getJson(round(id, "detail"), signal),
    context: (id, signal) => getJson(round(id, "context"), signal),
    raw: (id, signal) => getJson(round(id, "raw"), signal),
    turn: (id, signal) => getJson(`${api}/turns/${encodeURIComponent(id)}`, signal),
  };
}

export function LiveReplay({ initial }: { initial: SessionUpdate }): ReactNode {
  const api = `/api${sessionPath(initial.head.id)}`;
  const source = useMemo(() => sourceAt(api), [api]);
  const [{ session, revision }, setShown] = useState(() => ({
    session: applyUpdate([], initial),
    revision: initial.revision,
  }));
  const latest = useRevision();
  useEffect(() => {
    if (latest <= revision) return;
    const request = new AbortController();
    getJson<SessionUpdate | null>(`${api}?since=${revision}`, request.signal).then(
      (update) =>
        update &&
        setShown((shown) => ({ session: applyUpdate(shown.session.rounds, update), revision: update.revision })),
      // The next revision asks again, and the bar already shows when the server is gone.
      () => undefined,
    );
    return () => request.abort();
  }, [api, latest, revision]);
  return (
    <SourceContext value={source}>
      <ReplayScreen session={session} />
    </SourceContext>
  );
}
