"use client";

import { type ReactNode, useCallback, useState } from "react";
import { SessionsScreen } from "@/components/sessions/sessions-screen";
import { useUrlState } from "@/components/ui/use-url-state";
import { DEMO_ROUTE } from "@/core/paths";
import { queryOf, SESSIONS_PER_PAGE, type SessionQuery, type StartPage } from "@/core/session-filter";
import { getJson, postJson } from "./get-json";
import { useFollowing } from "./live";

const startDemo = async (): Promise<string> => (await postJson<{ link: string }>(DEMO_ROUTE, {})).link;

function pathOf(query: Required<SessionQuery>, rows: number): string {
  const limit = Math.max(1, Math.ceil(rows / SESSIONS_PER_PAGE)) * SESSIONS_PER_PAGE;
  return `/api/sessions?${new URLSearchParams({ ...query, limit: String(limit) })}`;
}

/** What was shown stays until the next list has loaded, so that typing does not flicker. */
export function LiveSessions({ initial }: { initial: StartPage }): ReactNode {
  const [filter, changeFilter] = useUrlState();
  const [rows, setRows] = useState(0);
  const [shown, setShown] = useState(initial);
  const path = pathOf(queryOf(filter), rows);
  const loadListing = useCallback(
    async (signal: AbortSignal) => {
      const loaded = await getJson<StartPage>(path, signal);
      setShown(loaded);
      return loaded.listing.revision;
    },
    [path],
  );
  useFollowing(loadListing);
  return (
    <SessionsScreen page={shown} filter={filter} onFilter={changeFilter} onReach={setRows} startDemo={startDemo} />
  );
}
