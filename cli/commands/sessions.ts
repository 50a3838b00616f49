import { and } from "drizzle-orm";
import { projectName } from "../../core/model/projects";
import type { Summary } from "../../core/model/session";
import { hasWork } from "../../core/model/session";
import { allTokens, describeCost, describeTokens } from "../../core/model/usage";
import { DAY_MS, startOfDay } from "../../core/util/days";
import { formatDate, formatDuration, plural, shortId } from "../../core/util/format";
import { withSlashes } from "../../core/util/recorded-paths";
import { preview } from "../../core/util/text";
import { outcomeTags } from "../../core/views/outcome-tags";
import type { Notable, Sort } from "../../core/views/session-filter";
import { inPeriod, matching } from "../../db/queries/session-filter";
import { sortedSessions } from "../../db/queries/session-list";
import { countSessions, WITH_WORK } from "../../db/sessions/list";
import { ofLocalProject } from "../../db/sessions/projects";
import type { Store } from "../../db/store/connection";
import { projectOnRecord } from "../input/project-folder";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

const FIRST = 30;
const MIN_TITLE = 30;

interface SessionsOptions extends JsonOption {
  all?: boolean;
  search?: string;
  project?: string;
  harness?: string;
  branch?: string;
  file?: string;
  notable?: Notable;
  since?: number | string;
  sort?: Sort;
  reverse?: boolean;
}

interface Column {
  name: string;
  cell(session: Summary): string;
  isFigure?: true;
  /** It is shown only while the list is sorted by it. */
  onlyFor?: Sort;
}

const COLUMNS: Column[] = [
  { name: "ID", cell: ({ id }) => shortId(preview(id)) },
  { name: "LAST ACTIVE", cell: ({ endedAt }) => formatDate(endedAt) },
  { name: "PROJECT", cell: (session) => preview(projectName(session) ?? "-", 18) },
  { name: "ROUNDS", isFigure: true, cell: ({ counts }) => String(counts.rounds) },
  { name: "LENGTH", isFigure: true, onlyFor: "length", cell: (own) => formatDuration(own.endedAt - own.startedAt) },
  {
    name: "TOKENS",
    isFigure: true,
    onlyFor: "tokens",
    cell: ({ usage, counts }) => describeTokens(allTokens(usage), counts.undercounted),
  },
  { name: "COST", isFigure: true, cell: describeCost },
  {
    name: "OUTCOME",
    cell: ({ outcome }) =>
      outcomeTags(outcome)
        .map(({ label }) => label)
        .join(", ") || "-",
  },
];

function table(shown: Summary[], sort: Sort | undefined): string[] {
  const columns = COLUMNS.filter(({ onlyFor }) => !onlyFor || onlyFor === sort).map(({ name, cell, isFigure }) => {
    const cells = [name, ...shown.map(cell)];
    const width = cells.reduce((widest, { length }) => Math.max(widest, length), 0);
    return cells.map((text) => (isFigure ? text.padStart(width) : text.padEnd(width)));
  });
  return ["TITLE", ...shown.map(({ title }) => title)].map((title, row) => {
    const start = columns.map((cells) => `${cells[row]}  `).join("");
    const line = harmless(start + preview(title, Math.max(MIN_TITLE, (process.stdout.columns ?? 200) - start.length)));
    return row === 0 ? paint("dim", line) : line;
  });
}

export async function sessions({ project, ...options }: SessionsOptions): Promise<void> {
  const folder = project === undefined ? undefined : withSlashes(await projectOnRecord(project));
  printSessions(await openCaughtUp({ search: Boolean(options.search) }), options, folder);
}

export function printSessions(store: Store, options: Omit<SessionsOptions, "project">, folder?: string): void {
  const { json, all, search, since, reverse, ...choices } = options;
  const earliest = typeof since === "number" ? Date.now() - since * DAY_MS : since && startOfDay(since);
  const query = { ...choices, q: search, earliest: String(earliest ?? ""), reverse: reverse ? "1" : "" };
  const where = and(matching(store, query), inPeriod(query), folder ? ofLocalProject(store, folder) : undefined);
  // What warm-ups used is part of the totals that programs add up.
  if (json)
    return printJson(
      sortedSessions(store, where, query, -1).map((own) => (hasWork(own) ? own : { ...own, sideRequestsOnly: true })),
    );
  const shown = sortedSessions(store, and(where, WITH_WORK), query, all ? -1 : FIRST);
  if (shown.length === 0)
    return tell(
      countSessions(store) > 0
        ? "No session matches these filters."
        : "No sessions yet. Start reins to read your past ones, record one with reins run -- claude, or try reins demo.",
    );
  print(table(shown, query.sort));
  const rest = countSessions(store, where) - shown.length;
  if (rest > 0) tell(`${plural(rest, query.sort || reverse ? "more session" : "older session")} not shown. Use --all.`);
}
