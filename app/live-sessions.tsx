"use client";

import { type ReactNode, useCallback, useState } from "react";
import { useUrlState } from "@/components/hooks/use-url-state";
import { SessionsScreen } from "@/components/sessions/sessions-screen";
import { DEMO_ROUTE } from "@/core/model/paths";
import { errorMessage } from "@/core/util/text";
import { queryOf, SESSIONS_PER_PAGE, type SessionQuery, type StartPage } from "@/core/views/session-filter";
import { getJson, postJson } from "./get-json";
import { useFollowing } from "./live";
import { useTopFindings } from "./use-top-findings";

const startDemo = async (): Promise<string> => (await postJson<{ link: string }>(DEMO_ROUTE, {})).link;

function pathOf(query: Required<SessionQuery>, rows: number): string {
  const limit = Math.max(1, Math.ceil(rows / SESSIONS_PER_PAGE)) * SESSIONS_PER_PAGE;
  return `/api/sessions?${new URLSearchParams({ ...query, limit: String(limit) })}`;
}

interface LiveSessionsProps {
  initial: StartPage;
  /** Not always that of the address: Back brings the page as it was first sent, whatever was filtered afterwards. */
  initialQuery: SessionQuery;
}

/** The zone is left out, as it changes none of the rows. */
const nameOf = (query: SessionQuery): string => JSON.stringify({ ...query, zone: undefined });

/** What was shown stays until the next list has loaded, so that typing does not flicker. */
export function LiveSessions({ initial, initialQuery }: LiveSessionsProps): ReactNode {
  const [filter, changeFilter] = useUrlState();
  const [rows, setRows] = useState(0);
  const query = queryOf(filter);
  const [asked, path] = [nameOf(query), pathOf(query, rows)];
  const [shown, setShown] = useState({ page: initial, asked: nameOf(initialQuery) });
  const [problem, setProblem] = useState<string>();
  // Each attempt makes a new `loadListing`, which is then run.
  const [attempt, setAttempt] = useState(0);
  const loadListing = useCallback(
    async (signal: AbortSignal, since: number) => {
      try {
        const page = await getJson<StartPage>(path, signal);
        setShown({ page, asked });
        setProblem(undefined);
        return page.listing.revision;
      } catch (error) {
        if (!signal.aborted) setProblem(errorMessage(error));
        return since;
      }
    },
    [asked, path, attempt],
  );
  useFollowing(loadListing);
  const findings = useTopFindings(query.project);
  return (
    <SessionsScreen
      page={shown.page}
      findings={findings}
      asked={asked}
      isLoading={shown.asked !== asked}
      problem={problem}
      onRetry={() => setAttempt(attempt + 1)}
      filter={filter}
      onFilter={changeFilter}
      onReach={setRows}
      startDemo={startDemo}
    />
  );
}
