"use client";

import { type ReactNode, useCallback, useState } from "react";
import { SessionsScreen } from "@/components/sessions/sessions-screen";
import { useUrlState } from "@/components/ui/use-url-state";
import { DEMO_ROUTE } from "@/core/paths";
import { queryOf, SESSIONS_PER_PAGE, type SessionListing, type SessionQuery } from "@/core/session-filter";
import { getJson, postJson } from "./get-json";
import { useFollowing } from "./live";

interface LiveSessionsProps {
  listing: SessionListing;
  hasTraces: boolean;
}

const startDemo = async (): Promise<string> => (await postJson<{ link: string }>(DEMO_ROUTE, {})).link;

function pathOf(query: Required<SessionQuery>, rows: number): string {
  const limit = Math.max(1, Math.ceil(rows / SESSIONS_PER_PAGE)) * SESSIONS_PER_PAGE;
  return `/api/sessions?${new URLSearchParams({ ...query, limit: String(limit) })}`;
}

/** What was shown stays until the next list has loaded, so that typing does not flicker. */
export function LiveSessions({ listing, hasTraces }: LiveSessionsProps): ReactNode {
  const [filter, changeFilter] = useUrlState();
  const [rows, setRows] = useState(0);
  const [shown, setShown] = useState({ listing, hasTraces });
  const path = pathOf(queryOf(filter), rows);
  const loadListing = useCallback(
    async (signal: AbortSignal) => {
      const loaded = await getJson<typeof shown>(path, signal);
      setShown(loaded);
      return loaded.listing.revision;
    },
    [path],
  );
  useFollowing(loadListing);
  return (
    <SessionsScreen
      listing={shown.listing}
      hasTraces={shown.hasTraces}
      filter={filter}
      onFilter={changeFilter}
      onReach={setRows}
      startDemo={startDemo}
    />
  );
}
