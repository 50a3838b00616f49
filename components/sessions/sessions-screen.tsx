import Link from "next/link";
import type { ReactNode } from "react";
import { formatCost, formatTokens, plural } from "@/core/format";
import type { SessionFilter, SessionListing } from "@/core/session-filter";
import { Placeholder } from "../ui/placeholder";
import { Filters } from "./filters";
import { NoSessions } from "./no-sessions";
import { SessionList } from "./session-list";

interface SessionsProps {
  listing: SessionListing;
  hasTraces: boolean;
  filter: SessionFilter;
  onFilter(change: SessionFilter): void;
  /** How many rows the list needs by now. */
  onReach(rows: number): void;
  startDemo(): Promise<string>;
}

function totalsOf({ totals: { projects, rounds, tokens, cost, unpriced } }: SessionListing): string {
  return `${plural(projects, "project")} · ${plural(rounds, "round")} · ${formatTokens(tokens)} tokens · ${formatCost(cost, unpriced)} at list prices`;
}

export function SessionsScreen({ listing, hasTraces, filter, onFilter, onReach, startDemo }: SessionsProps): ReactNode {
  const traces = hasTraces && (
    <Link href="/traces" prefetch={false} className="ml-auto block text-accent hover:underline">
      Other traces
    </Link>
  );
  const { listed, latest, totals } = listing;
  if (listing.harnesses.length === 0) return <NoSessions startDemo={startDemo}>{traces}</NoSessions>;
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-baseline gap-x-3">
          <h1 className="font-semibold text-lg">
            {totals.sessions < listed && `${totals.sessions} of `}
            {plural(listed, "session")}
          </h1>
          <p className="text-soft">{totalsOf(listing)}</p>
          {traces}
        </div>
        <Filters listing={listing} filter={filter} onChange={onFilter} />
      </div>
      {latest.length > 0 ? (
        <SessionList sessions={latest} count={totals.sessions} onReach={onReach} />
      ) : (
        <Placeholder title="No session matches these filters" />
      )}
    </main>
  );
}
