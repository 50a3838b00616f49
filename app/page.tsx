import type { ReactNode } from "react";
import { queryOf, SESSIONS_PER_PAGE } from "@/core/views/session-filter";
import { loadStartPage } from "@/db/queries/start-page";
import { LiveSessions } from "./live-sessions";
import { firstValues, type SearchParams } from "./search-params";
import { store } from "./store";

export default async function SessionsPage({ searchParams }: SearchParams): Promise<ReactNode> {
  const query = queryOf(await firstValues(searchParams));
  return <LiveSessions initial={loadStartPage(store(), query, SESSIONS_PER_PAGE)} initialQuery={query} />;
}
