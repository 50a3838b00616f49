import type { Excerpt } from "../analysis/why/query";
import type { Summary } from "../model/session";
import { groupBy } from "../util/collections";
import { ownZone } from "../util/days";
import { baseName } from "../util/text";
import type { BacklogProgress } from "./backlog";
import type { Overview } from "./start-page/vocabulary";

/** What a session can be picked out by, and what the list calls that. */
export const NOTABLE = {
  failing: "A check last failed",
  unchecked: "Edits after the last check",
  alerts: "Open alerts",
  denied: "Denied calls",
  commits: "Made commits",
  pulls: "Opened a pull request",
  subagents: "Used subagents",
  compacted: "Was compacted",
};
export type Notable = keyof typeof NOTABLE;

/** Whether an alert is open changes without its session, so that is not among these. */
export function notableIn({ counts, outcome }: Summary): string[] {
  const holds: Record<Exclude<Notable, "alerts">, unknown> = {
    failing: outcome?.check === "failed",
    unchecked: outcome?.unchecked,
    denied: counts.denied,
    commits: outcome?.commits,
    pulls: outcome?.pulls,
    subagents: counts.subagents,
    compacted: counts.compactions,
  };
  return Object.entries(holds).flatMap(([name, value]) => (value ? name : []));
}

export const SORTS = ["title", "files", "rounds", "length", "tokens", "cost", "active"] as const;
export type Sort = (typeof SORTS)[number];

/** Titles run from A, and figures from the largest, unless `reverse` is set. */
export function orderOf({ sort, reverse }: SessionQuery): { by: Sort; isAscending: boolean } {
  const by = SORTS.find((name) => name === sort) ?? "active";
  return { by, isAscending: (by === "title") !== Boolean(reverse) };
}

type Choice = "q" | "project" | "harness" | "branch" | "file" | "notable" | "sort" | "reverse";

/** `from` and `to` are days in local time, as `2026-03-09`. Both count. */
export type SessionFilter = Partial<Record<Choice | "from" | "to", string>>;

/** A filter with its days as times, since the browser may be in another time zone than the server. */
export type SessionQuery = Partial<Record<Choice | "earliest" | "latest" | "zone", string>>;

export const SESSIONS_PER_PAGE = 100;

export interface SessionListing {
  revision: number;
  /** Of all sessions: how many there are to see, and what there is to filter by, the latest first. */
  listed: number;
  projects: string[];
  harnesses: string[];
  /** Of the chosen project, if there is one. */
  branches: string[];
  /** Of those that match. */
  totals: Record<
    "sessions" | "projects" | "rounds" | "tokens" | "cost" | "unpriced" | "undercounted" | "estimated",
    number
  >;
  /** The first of them, in the order that was asked for. */
  latest: Summary[];
}

export interface StartPage {
  listing: SessionListing;
  /** Of the listed sessions that have any. */
  openAlerts: { session: string; open: number }[];
  /** For those that were found by a word which their title lacks: the place in a prompt that has it. */
  excerpts: (Excerpt & { session: string })[];
  overview: Overview;
  hasTraces: boolean;
  /** Set while some sessions wait their turn. */
  backlog?: BacklogProgress["stage"];
}

/** A project is named by its folder. Where another has the same, what tells their paths apart follows it. */
export function projectNamer(projects: string[]): (project: string) => string {
  const namesakes = groupBy(projects, baseName);
  const foldersOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);
  return (project) => {
    const name = baseName(project);
    const others = (namesakes.get(name) ?? []).filter((other) => other !== project).flatMap(foldersOf);
    if (others.length === 0) return name;
    return `${name} (${foldersOf(project).findLast((folder) => !others.includes(folder)) ?? project})`;
  };
}

export function foldCase(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

export function wordsOf(q = ""): string[] {
  return [...new Set(foldCase(q).split(/\s+/).filter(Boolean))];
}

export function queryOf(filter: SessionFilter): Required<SessionQuery> {
  const { q = "", project = "", harness = "", branch = "", file = "", notable = "", sort = "", reverse = "" } = filter;
  const time = (local: string): string => String(new Date(local).getTime() || "");
  const [earliest, latest] = [time(`${filter.from}T00:00`), time(`${filter.to}T23:59:59.999`)];
  return { q, project, harness, branch, file, notable, sort, reverse, zone: ownZone(), earliest, latest };
}
