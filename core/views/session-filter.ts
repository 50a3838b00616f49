import type { Summary } from "../model/vocabulary";
import { groupBy } from "../util/collections";
import { baseName } from "../util/text";
import type { Overview } from "./start-page/vocabulary";

/** `from` and `to` are days in local time, as `2026-03-09`. Both count. */
export type SessionFilter = Partial<Record<"q" | "project" | "harness" | "from" | "to", string>>;

/** A filter with its days as times, since the browser may be in another time zone than the server. */
export type SessionQuery = Partial<Record<"q" | "project" | "harness" | "earliest" | "latest" | "zone", string>>;

export const SESSIONS_PER_PAGE = 100;

export interface SessionListing {
  revision: number;
  /** Of all sessions: how many there are to see, and what there is to filter by, the latest first. */
  listed: number;
  projects: string[];
  harnesses: string[];
  /** Of those that match. */
  totals: Record<
    "sessions" | "projects" | "rounds" | "tokens" | "cost" | "unpriced" | "undercounted" | "estimated",
    number
  >;
  latest: Summary[];
}

export interface StartPage {
  listing: SessionListing;
  /** Of the listed sessions that have any. */
  openAlerts: { session: string; open: number }[];
  overview: Overview;
  hasTraces: boolean;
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

export function queryOf({ q = "", project = "", harness = "", from, to }: SessionFilter): Required<SessionQuery> {
  const time = (local: string): string => String(new Date(local).getTime() || "");
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return { q, project, harness, zone, earliest: time(`${from}T00:00`), latest: time(`${to}T23:59:59.999`) };
}
