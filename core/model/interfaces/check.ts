import { uniqueBy } from "../../util/collections";
import { formatDay, localDay } from "../../util/days";
import { digest } from "../../util/digest";
import { plural } from "../../util/format";
import { isWithin } from "../../util/recorded-paths";
import type { HarnessFile } from "../evidence";
import type { Finding, Part, Recurrence, Window } from "../health";
import type { JudgedRule } from "../rules";
import type { SessionUse, Sighting } from "../session-use";

/** The latest commit that took a path away. */
export interface Removal {
  commit: string;
  at: number;
  /** Where git saw it go, from the project's folder. */
  to?: string;
  /** It is a folder that had lost most of its files before. */
  wasEmptied?: boolean;
}

/** The disk, read only. Paths are whole and have slashes, unless said otherwise. */
export interface Tree {
  /** From the project's folder. What git ignores by folder, and installed packages, are left out. */
  files: readonly string[];
  folders: readonly string[];
  /** False where the project was too large to list, so that a file may be missing from `files`. */
  isWhole: boolean;
  /** With links followed. Undefined where nothing is there. */
  kindOf(path: string): "file" | "folder" | undefined;
  /** When it was last changed. */
  savedAt(path: string): number | undefined;
  /** Always true on Windows. */
  isExecutable(path: string): boolean;
  /** Whether git would ignore it, which marks what is made at run time. It need not exist. */
  isIgnored(path: string): boolean;
  /** With secrets masked. Undefined where it is missing, binary or large. */
  read(path: string): string | undefined;
  /** Of paths from the project's folder. It runs git, so ask for all at once. Undefined where git cannot tell. */
  removalsOf(paths: string[]): Map<string, Removal> | undefined;
  /** The texts of such paths just before those commits, not masked. Undefined for one that was not there. */
  textsBefore(asked: { commit: string; path: string }[]): (string | undefined)[];
}

/** `name` is from the checkout's root. The user's own files start with `~/`. */
export interface HarnessEdit {
  name: string;
  at: number;
  commit?: string;
  before(): string;
  after(): string;
}

export interface HarnessRecord {
  edits: HarnessEdit[];
  /** By name, the latest copy of each file. `isLater` where all copies are from after their sessions. */
  copies: Map<string, { at: number; isLater?: boolean; text(): string }>;
}

/** What a check looks at. Its paths are whole and have slashes. */
export interface Subject {
  project: string;
  /** Its folder is not on this machine. There are then no files, and that one is missing says nothing. */
  isAway?: boolean;
  home: string;
  /** The client's own folder, `~/.claude` as a rule. */
  config: string;
  /** The harness files. A file that is reached by several links is listed once. */
  files: HarnessFile[];
  /** Harness files that are there but could not be read. */
  unreadable: { path: string; reason: string }[];
  /** Those whose lines end in CR alone. In `files` they end in LF. */
  endInCr?: string[];
  parts: Part[];
  tree: Tree;
  /** The project's recorded sessions of every harness, the earliest first. */
  history?: {
    window: Window;
    sessions: SessionUse[];
    masked(finding: Finding): Finding;
    /** The harness files as git and the sessions show them. It is costly, so ask only where there is a finding. */
    harness(): HarnessRecord;
    /** The instructions that have a check, judged on these sessions. */
    rules?(subject: Subject): JudgedRule[];
  };
}

/** A finding as a check reports it: `path` is whole. `about` tells it from the check's others in that file. */
export type Detection = Omit<Finding, "id" | "check">;

export interface Check {
  name: string;
  /** A few words, for headings. */
  title: string;
  /** When it fires, and when it keeps silent, for the manual. */
  description: string;
  /** One that reads files runs before the sessions are known, so it sees no history and no part's use. */
  reads: "files" | "sessions";
  /** What it needs and does not have, as `Unchecked` words it. A check with nothing to judge lacks nothing. */
  lacks?(subject: Subject): string | undefined;
  /** A check that tells what the same fault costs. Its finding for the same file is merged into this one's. */
  pricedBy?: string;
  /** Where a finding also goes when its line is reworded: what the files show to be dealt with, as parts of an `about`. */
  settled?(subject: Subject): string[];
  /** Where the places of one fault share a snippet: that of only these places. */
  snippetOf?(places: Detection[]): string;
  run(subject: Subject): Detection[];
}

/** From the project's folder, or from `~` for what is in one of the user's hidden folders. All have slashes. */
export function shownPath(path: string, { project, home }: { project: string; home: string }): string {
  if (path === project) return ".";
  if (isWithin(project, path)) return path.slice(project.length + 1);
  if (path.startsWith(`${home}/.`)) return `~${path.slice(home.length)}`;
  const [from, to] = [project.split("/"), path.split("/")];
  const shared = from.findIndex((name, index) => name !== to[index]);
  return shared < 2 ? path : [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}

export type History = NonNullable<Subject["history"]>;

export type Lacks = (subject: Subject, history: History) => string | undefined;

/** Masks a text that is quoted from a session, knowing all the secrets of that session. */
export type Mask = (text: string) => string;

export type Seen<Item> = Item & { use: SessionUse };

/** Fewer than this do not show that something is never needed. */
export const ENOUGH_SESSIONS = 10;

export const NEEDS_FOLDER = "the project's folder, which is not on this machine";
export const NEEDS_SESSIONS = "sessions of this project, which `reins import` reads and `reins run` records";

/** `kind` names the sessions that count, as in "sessions with tool calls". */
export function tooFew(least: number, sessions: SessionUse[], kind = "sessions"): string | undefined {
  const count = countSessions(sessions);
  return count < least
    ? `${least} ${kind}, of which there ${count === 1 ? "is" : "are"} ${count || "none"}`
    : undefined;
}

export function recordedCheck(
  { lacks, ...about }: Pick<Check, "name" | "title" | "description"> & { lacks?: Lacks },
  run: (subject: Subject, history: History) => Detection[],
): Check {
  return {
    ...about,
    reads: "sessions",
    lacks: (subject) => (subject.history ? lacks?.(subject, subject.history) : NEEDS_SESSIONS),
    run: (subject) => (subject.history ? run(subject, subject.history) : []),
  };
}

/** The earliest first. A round that several sessions hold counts once. */
export function across<Item extends Sighting>(sessions: SessionUse[], pick: (use: SessionUse) => Item[]): Seen<Item>[] {
  const holders = new Map<string, SessionUse>();
  const isHolder = (use: SessionUse, { round, at }: Item): boolean => {
    const key = `${use.root}\0${round ?? at}`;
    if (!holders.has(key)) holders.set(key, use);
    return holders.get(key) === use;
  };
  return sessions
    .flatMap((use) => pick(use).flatMap((item) => (isHolder(use, item) ? [{ ...item, use }] : [])))
    .sort((a, b) => a.at - b.at);
}

/** A session and its forks count as one. */
export function countSessions(among: (SessionUse | { use: SessionUse })[]): number {
  return new Set(among.map((item) => ("use" in item ? item.use : item).root)).size;
}

export function inSessions(among: Parameters<typeof countSessions>[0], { window }: History): string {
  const span = window.days === 1 ? "day" : plural(window.days, "day");
  return `in ${plural(countSessions(among), "session")} of the ${span} up to ${formatDay(localDay(window.to), true)}`;
}

export function seenIn({ use, round }: Seen<Sighting>): Detection["seenIn"] {
  return { session: use.session, round };
}

/** `all` have the earliest first. */
export function recurrenceOf<Item extends Seen<Sighting>>(all: Item[], textOf: (item: Item) => string): Recurrence {
  const latest = uniqueBy(all.toReversed(), ({ use }) => use.root);
  const examples = latest.flatMap((item) =>
    item.round ? { session: item.use.session, round: item.round, text: textOf(item) } : [],
  );
  return { sessions: latest.length, times: all.length, examples: examples.slice(0, 3) };
}

/** Stands for a thing as it was written, in few bytes. */
export function fingerprint(...written: unknown[]): string {
  return digest(JSON.stringify(written)).slice(0, 10);
}

export function isUntouchedSince(at: number, { modifiedAt }: HarnessFile): boolean {
  return modifiedAt !== undefined && modifiedAt <= at;
}

/** Whether something that `file` holds today was already there when the session began. */
export function wasInPlace({ inPlace, startedAt }: SessionUse, file: HarnessFile, key: string): boolean {
  return inPlace.includes(key) || isUntouchedSince(startedAt, file);
}
