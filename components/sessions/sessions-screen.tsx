"use client";

import Link from "next/link";
import { type ReactNode, useMemo } from "react";
import { sum } from "@/core/collections";
import { formatCost, formatTokens, plural } from "@/core/format";
import { filterSessions } from "@/core/session-filter";
import { allTokens } from "@/core/usage";
import type { Summary } from "@/core/vocabulary";
import { CommandLine } from "../ui/command-line";
import { Placeholder } from "../ui/placeholder";
import { useUrlState } from "../ui/use-url-state";
import { Filters } from "./filters";
import { SessionList } from "./session-list";

function totalsOf(sessions: Summary[]): string {
  const cost = formatCost(
    sum(sessions, (session) => session.cost ?? 0),
    sum(sessions, (session) => session.counts.unpriced),
  );
  const projects = new Set(sessions.flatMap((session) => session.project ?? [])).size;
  const tokens = formatTokens(sum(sessions, (session) => allTokens(session.usage)));
  return `${plural(projects, "project")} · ${plural(
    sum(sessions, (session) => session.counts.rounds),
    "round",
  )} · ${tokens} tokens · ${cost} at list prices`;
}

export function SessionsScreen({ sessions, hasTraces }: { sessions: Summary[]; hasTraces: boolean }): ReactNode {
  const traces = hasTraces && (
    <Link href="/traces" prefetch={false} className="ml-auto block text-accent hover:underline">
      Other traces
    </Link>
  );
  const [filter, changeFilter] = useUrlState();
  const matching = useMemo(() => filterSessions(sessions, filter), [sessions, filter]);
  // Older clients warm their cache in a session of its own. It counts in the totals, but there is nothing to see in it.
  const worked = ({ counts }: Summary): boolean => counts.turns + counts.rounds > 0;
  const [shown, listed] = [matching.filter(worked), sessions.filter(worked).length];
  if (sessions.length === 0) {
    return (
      <Placeholder title="No sessions yet">
        <p>
          Your agents&apos; past sessions appear here by themselves. To record a new one with everything the model saw:
        </p>
        <CommandLine command="reins run -- claude" />
        <Link href="/setup" className="text-accent underline">
          Other ways to record
        </Link>
        {traces}
      </Placeholder>
    );
  }
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-baseline gap-x-3">
          <h1 className="font-semibold text-lg">
            {shown.length < listed && `${shown.length} of `}
            {plural(listed, "session")}
          </h1>
          <p className="text-soft">{totalsOf(matching)}</p>
          {traces}
        </div>
        <Filters sessions={sessions} filter={filter} onChange={changeFilter} />
      </div>
      {shown.length > 0 ? <SessionList sessions={shown} /> : <Placeholder title="No session matches these filters" />}
    </main>
  );
}
