import { Hourglass, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { whyPath } from "@/core/model/paths";
import { describeCost, describeTokens } from "@/core/model/usage";
import { plural } from "@/core/util/format";
import { projectNamer, type SessionFilter, type SessionListing, type StartPage } from "@/core/views/session-filter";
import { Link } from "../ui/link";
import { Failed, Placeholder } from "../ui/placeholder";
import { soFar } from "../ui/so-far";
import { Attention } from "./attention";
import { ColumnHeads } from "./column-heads";
import { Filters } from "./filters";
import { NoSessions } from "./no-sessions";
import { SessionList } from "./session-list";
import { SpendingChart } from "./spending-chart";
import { type FindingsState, TopFindingsPanel } from "./top-findings";

interface SessionsProps {
  page: StartPage;
  findings: FindingsState;
  /** Names the filter that is asked for. */
  asked: string;
  /** `page` is still that of an earlier filter. */
  isLoading: boolean;
  /** Why the last request for a page failed. */
  problem?: string;
  onRetry(): void;
  filter: SessionFilter;
  onFilter(change: SessionFilter): void;
  /** How many rows the list needs by now. */
  onReach(rows: number): void;
  startDemo(): Promise<string>;
}

function totalsOf({ totals: { projects, rounds, tokens, cost, ...counts } }: SessionListing): string {
  return `${plural(projects, "project")} · ${plural(rounds, "round")} · ${describeTokens(tokens, counts.undercounted)} tokens · ${describeCost({ cost, counts })} at list prices`;
}

/** Whoever looks for certain sessions needs the room for them. */
function isSeeking({ q, branch, file, notable }: SessionFilter): boolean {
  return Boolean(q || branch || file || notable);
}

function isListing({ backlog }: StartPage): boolean {
  return backlog !== undefined && backlog !== "deriving";
}

/** A session's prompts, files and outcome are known only once it has been read in full. */
function mayMatchMore(page: StartPage, { q, file, notable }: SessionFilter): boolean {
  return isListing(page) || (page.backlog !== undefined && Boolean(q || file || notable));
}

/** The panels stand above the list, or beside it on a wide screen. */
function Results({ page, findings, asked, isLoading, filter, onFilter, onReach }: SessionsProps): ReactNode {
  const { listing, overview } = page;
  // "All quiet" would belie the findings above it. For chosen days it is still an answer.
  const hasOpenFindings = findings.top?.projects.some(({ open, fileErrors }) => open.length + fileErrors > 0);
  const hasAttention = overview.concerns.length > 0 || !hasOpenFindings || filter.from || filter.to;
  const grid = hasAttention
    ? "auto-rows-[13.5rem] sm:max-md:grid-cols-[minmax(0,2fr)_minmax(0,3fr)] md:max-[112rem]:grid-cols-[minmax(0,6fr)_minmax(0,5fr)] min-[112rem]:grid-rows-[minmax(0,1fr)_minmax(0,22rem)]"
    : "auto-rows-[11rem] min-[112rem]:grid-rows-[minmax(0,22rem)]";
  return (
    <div
      aria-busy={isLoading}
      className="flex flex-1 flex-col transition-opacity aria-busy:opacity-40 aria-busy:delay-300 min-[112rem]:min-h-0 min-[112rem]:flex-row-reverse"
    >
      <div
        className={`grid shrink-0 gap-3 px-4 pb-3 min-[112rem]:w-9/25 min-[112rem]:max-w-5xl ${grid} ${isSeeking(filter) ? "max-[112rem]:hidden" : ""}`}
      >
        {hasAttention && (
          <Attention overview={overview} isListing={isListing(page)} filter={filter} onFilter={onFilter} />
        )}
        <SpendingChart
          spending={overview.spending}
          isPartial={mayMatchMore(page, filter)}
          nameOf={projectNamer(listing.projects)}
          filter={filter}
          onFilter={onFilter}
        />
      </div>
      <div className="@container flex min-h-[min(26rem,70dvh)] min-w-0 flex-[1_1_0px] flex-col border-t min-[112rem]:border-r">
        {listing.latest.length > 0 ? (
          <>
            <ColumnHeads filter={filter} onFilter={onFilter} />
            <SessionList page={page} shown={isLoading ? undefined : asked} onReach={onReach} />
          </>
        ) : (
          <Placeholder icon={SearchX} title={`No session matches these filters${soFar(mayMatchMore(page, filter))}`}>
            {filter.q && (
              <p>
                Titles, prompts, projects, branches and ids were searched.{" "}
                <Link href={whyPath(filter.q)} className="block text-accent underline">
                  Search all that the model saw
                </Link>
              </p>
            )}
          </Placeholder>
        )}
      </div>
    </div>
  );
}

export function SessionsScreen(props: SessionsProps): ReactNode {
  const { page, findings, problem, onRetry, filter, onFilter, startDemo } = props;
  const { listing, hasTraces } = page;
  const traces = hasTraces && (
    <Link href="/traces" className="block text-accent hover:underline">
      Other traces
    </Link>
  );
  const { listed, totals } = listing;
  if (listing.harnesses.length === 0 && page.backlog)
    return <Placeholder isPage icon={Hourglass} title="Your sessions are being read" />;
  if (listing.harnesses.length === 0) return <NoSessions startDemo={startDemo}>{traces}</NoSessions>;
  return (
    <main className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-3">
        <div className="flex grow flex-wrap items-baseline gap-x-3 basis-full">
          <h1 className="font-semibold text-lg">
            {totals.sessions < listed && `${totals.sessions.toLocaleString("en-US")} of `}
            {plural(listed, "session")}
            {soFar(mayMatchMore(page, filter))}
          </h1>
          <p className="grow text-soft">{totalsOf(listing) + soFar(mayMatchMore(page, filter))}</p>
          {traces}
        </div>
        <Filters listing={listing} filter={filter} onChange={onFilter} />
      </div>
      {!isSeeking(filter) && <TopFindingsPanel {...findings} nameOf={projectNamer(listing.projects)} />}
      {problem ? (
        <Failed title="The sessions could not be loaded" reason={problem} onRetry={onRetry} />
      ) : (
        <Results {...props} />
      )}
    </main>
  );
}
