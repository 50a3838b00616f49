"use client";

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { ReplayScreen } from "@/components/replay/replay-screen";
import { type ReplaySource, SourceContext } from "@/components/replay/source";
import { sessionPath } from "@/core/paths";
import { applyUpdate, type SessionUpdate } from "@/core/session-update";
import { getJson } from "../../get-json";
import { useRevision } from "../../live";

function sourceAt(api: string): ReplaySource {
  return (view, id, about, signal) => {
    const path = view === "turn" ? `turns/${encodeURIComponent(id)}` : `rounds/${encodeURIComponent(id)}/${view}`;
    return getJson(`${api}/${path}${about ? `?${new URLSearchParams({ about })}` : ""}`, signal);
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
