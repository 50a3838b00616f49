// What a session's record shows of its repository, for when its folder is gone or was on another machine.

import { type Fact, factsOf } from "../../model/facts";
import { type Reported, reportedIn } from "../../model/projects";
import type { Session } from "../../model/session";
import { compareText, maxBy } from "../../util/collections";
import { foldersUp, pathBelow, resolveFrom } from "../../util/recorded-paths";
import { baseName } from "../../util/text";

export interface Clues extends Reported {
  session: string;
  startedAt: number;
  /** The commits that the client said it was on, and those that its calls made. */
  heads: string[];
  commits: string[];
  branches: string[];
  /** Whole paths that its calls were aimed at. */
  files: string[];
}

/** A repository of this machine. Each answer may cost a git process, so it is asked only where needed. */
export interface Repository {
  path: string;
  /** As `remoteName` spells them. */
  remotes(): string[];
  hasCommit(start: string): boolean;
  hasBranch(name: string): boolean;
  /** A file or a folder, from the root. */
  hasPath(path: string): boolean;
}

const MAX_FILES = 200;
const HASH = /^[\da-f]{7,64}$/;
const FILE = /^((\/|\w:[\\/]).*|[\w.-]+[\\/]\S*)\.\w+$/;

const distinct = (values: (string | undefined)[]): string[] => [...new Set(values.flatMap((value) => value || []))];

export function cluesOf(session: Session, facts: readonly Fact[]): Clues | undefined {
  const reported = reportedIn(facts, session.project ?? undefined);
  if (!reported) return undefined;
  const about = factsOf(facts, "session");
  const calls = session.rounds.flatMap(({ toolCalls }) => toolCalls).filter((call) => call.outcome === "ran");
  const files = calls.flatMap(({ target, failed }) =>
    !failed && FILE.test(target) ? resolveFrom(reported.folder, target) : [],
  );
  const heads = about.map(({ project, head }) => (project === reported.folder ? head : undefined));
  return {
    ...reported,
    session: session.id,
    startedAt: session.startedAt,
    heads: distinct(heads).filter((hash) => HASH.test(hash)),
    commits: distinct(calls.flatMap(({ commits = [] }) => commits.map(({ hash }) => hash))).filter((hash) =>
      HASH.test(hash),
    ),
    branches: distinct(about.map(({ branch }) => branch)).sort(compareText),
    files: distinct(files).slice(0, MAX_FILES),
  };
}

/** The files that the sessions touched below a root, from there. */
export function filesBelow(root: string, all: Clues[]): string[] {
  return distinct(all.flatMap(({ files }) => files.map((file) => pathBelow(root, file))));
}

/**
 * The root of the checkout, for sessions that share a working folder: that folder or one above it, whichever makes the
 * most of their files the repository's. Without files, the folder's own path has to tell. `enclosing` is
 * the checkout of this machine in which the folder was.
 */
export function rootIn(repository: Repository, folder: string, all: Clues[], enclosing?: string): string {
  const reported = all.find(({ root }) => root)?.root;
  if (reported) return reported;
  if (enclosing && repository.hasPath(pathBelow(enclosing, folder) ?? "")) return enclosing;
  const names = namesOf(repository);
  const score = (root: string): number => {
    const below = pathBelow(root, folder) ?? "";
    const isFolder = below !== "" && repository.hasPath(below);
    const isLikely = isFolder && (below.includes("/") || names.includes(baseName(root).toLowerCase()));
    // A name such as package.json is in many folders, so a longer path says more.
    const matched = filesBelow(root, all).filter((path) => repository.hasPath(path));
    const depth = matched.reduce((total, path) => total + path.split("/").length, 0);
    return depth + (isLikely ? 0.5 : 0) + (root === enclosing ? 0.25 : 0);
  };
  return maxBy(foldersUp(folder), score) ?? folder;
}

/** Of those roots, the one from which the session's worktree was made, or of which its folder is a known subfolder. */
export function rootAround(repository: Repository, { folder, addedTo }: Clues, roots: Set<string>): string | undefined {
  const isPlace = (root: string, path: string): boolean =>
    root === path || repository.hasPath(pathBelow(root, path) ?? "");
  const start = addedTo ?? folder;
  return foldersUp(start).find((root) => roots.has(root) && root !== folder && isPlace(root, start));
}

/** In lower case: that of its folder, and those that its remotes give it. */
export function namesOf({ path, remotes }: Repository): string[] {
  return distinct(
    [path, ...remotes()].map((name) =>
      baseName(name)
        .replace(/\.git$/, "")
        .toLowerCase(),
    ),
  );
}
