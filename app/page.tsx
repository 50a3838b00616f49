import type { ReactNode } from "react";
import { queryOf, SESSIONS_PER_PAGE } from "@/core/session-filter";
import { sessionListing } from "@/db/session-list";
import { looseTraces } from "@/db/traces";
import { LiveSessions } from "./live-sessions";
import { firstValues, type SearchParams } from "./search-params";
import { store } from "./store";

export default async function SessionsPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const query = queryOf(await firstValues(searchParams));
  const listing = sessionListing(store(), query, SESSIONS_PER_PAGE);
  return <LiveSessions listing={listing} hasTraces={looseTraces(store(), 1).length > 0} />;
}
