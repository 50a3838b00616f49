// A repository's commits and the files that each changed. A few git processes read it all, however much is asked later.

import { LRUCache } from "lru-cache";
import { append } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { gitLines, readGit } from "./run";

export interface Commit {
  hash: string;
  parents: string[];
  /** When it was committed. A rebase changes this, and leaves `authoredAt`. */
  at: number;
  authoredAt: number;
  subject: string;
  /** Against its first parent. */
  changes: Version[];
}

/** A file as one commit left it. */
export interface Version {
  commit: string;
  /** From the repository's root, with slashes. */
  path: string;
  /** Left out where the commit removed the file. */
  blob?: string;
  isLink: boolean;
}

/** Gives each path's version in one commit. */
export type Tree = (path: string) => Version | undefined;

/** Read beyond what was asked for, so that ever older sessions seldom need another reading. */
const MARGIN_MS = 90 * 24 * 3_600_000;
const LINK_MODE = "120000";
const FILE_MODE = /^1[02]0\d{3}$/;

function versionOf(commit: string, path: string, mode = "", blob = ""): Version {
  return { commit, path, blob: FILE_MODE.test(mode) ? blob : undefined, isLink: mode === LINK_MODE };
}

function readCommits(repository: string, since: number): Map<string, Commit> {
  const format = "--format=%H%x00%P%x00%ct%x00%at%x00%s";
  const age = `--max-age=${Math.max(0, Math.floor(since / 1000))}`;
  const lines = gitLines(repository, ["rev-list", "--exclude=refs/stash", "--all", "--reflog", age, format]);
  const commits = lines.flatMap((line): Commit[] => {
    const [hash = "", parents = "", at, authoredAt, subject] = line.split("\0");
    if (subject === undefined) return [];
    const times = { at: Number(at) * 1000, authoredAt: Number(authoredAt) * 1000 };
    return [{ hash, parents: parents.split(" ").filter(Boolean), ...times, subject, changes: [] }];
  });
  return new Map(commits.map((commit) => [commit.hash, commit]));
}

/** Returns the commits whose changes git could not tell, as it stops at a missing tree. */
function addChanges(repository: string, commits: Map<string, Commit>): Set<string> {
  const pairs = [...commits.values()].map(({ hash, parents }) => `${[hash, ...parents.slice(0, 1)].join(" ")}\n`);
  const args = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--no-renames", "--ignore-submodules"];
  const fields = readGit(repository, args, pairs.join(""))?.toString().split("\0") ?? [];
  const unread = new Set(commits.keys());
  let commit: Commit | undefined;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? "";
    if (field.startsWith(":")) {
      const [, mode, , blob] = field.split(" ");
      commit?.changes.push(versionOf(commit.hash, fields[++at] ?? "", mode, blob));
    } else {
      commit = commits.get(field);
      unread.delete(field);
    }
  }
  return unread;
}

export class History {
  /** The latest first. An older commit is known only by its hash. */
  readonly commits: Map<string, Commit>;
  /** Every version of each path, in any branch. */
  readonly versions = new Map<string, Version[]>();
  private readonly unread: Set<string>;
  private readonly trees = new LRUCache<string, { tree?: Tree }>({ max: 20 });
  private readonly wholeTrees = new Map<string, boolean>();

  constructor(
    readonly repository: string,
    /** The commit at each ref, by the ref's full name. */
    readonly refs: ReadonlyMap<string, string>,
    readonly since: number,
  ) {
    this.commits = readCommits(repository, since);
    this.unread = addChanges(repository, this.commits);
    for (const { changes } of this.commits.values())
      for (const version of changes) append(this.versions, version.path, version);
  }

  /** Undefined where no commit's hash starts so, or several do. */
  find(start: string): Commit | undefined {
    const [only, second] = [...this.commits.values()].filter(({ hash }) => hash.startsWith(start));
    return second ? undefined : only;
  }

  /** The commit and its first parents. The last may be older than those that were read. */
  *lineOf(hash: string): Generator<string> {
    for (let next: string | undefined = hash; next; next = this.commits.get(next)?.parents[0]) yield next;
  }

  /** Undefined where git lacks a part of it. */
  treeOf(hash: string): Tree | undefined {
    return remembered(this.trees, hash, () => ({ tree: this.readTree(hash) })).tree;
  }

  private readTree(hash: string): Tree | undefined {
    const line = [...this.lineOf(hash)];
    if (line.some((commit) => this.unread.has(commit))) return undefined;
    const oldest = line.at(-1) ?? hash;
    if (!this.commits.has(oldest) && !remembered(this.wholeTrees, oldest, () => this.addWholeTree(oldest)))
      return undefined;
    const distances = new Map(line.map((commit, distance) => [commit, distance]));
    return (path) => {
      let [nearest, least]: [Version | undefined, number] = [undefined, Infinity];
      for (const version of this.versions.get(path) ?? []) {
        const distance = distances.get(version.commit) ?? Infinity;
        if (distance < least) [nearest, least] = [version, distance];
      }
      return nearest?.blob ? nearest : undefined;
    };
  }

  /** A merge only brings in what an earlier commit wrote. */
  authorOf({ commit, path, blob }: Version): string {
    if ((this.commits.get(commit)?.parents.length ?? 0) < 2) return commit;
    const mergedAt = this.commits.get(commit)?.at ?? 0;
    const writer = this.versions.get(path)?.find((other) => {
      const { parents, at = Infinity } = this.commits.get(other.commit) ?? {};
      return other.blob === blob && parents?.length === 1 && at <= mergedAt;
    });
    return writer?.commit ?? commit;
  }

  private addWholeTree(commit: string): boolean {
    const entries = readGit(this.repository, ["ls-tree", "-r", "-z", "--full-tree", commit])?.toString().split("\0");
    for (const entry of entries ?? []) {
      const [, mode, blob, path] = entry.match(/^(\d+) \w+ (\w+)\t(.+)$/s) ?? [];
      if (path) append(this.versions, path, versionOf(commit, path, mode, blob));
    }
    return entries !== undefined;
  }
}

function readRefs(repository: string): Map<string, string> {
  const lines = gitLines(repository, ["show-ref", "--head"]);
  return new Map(lines.map((line) => [line.slice(line.indexOf(" ") + 1), line.slice(0, line.indexOf(" "))]));
}

const recent = new LRUCache<string, History>({ max: 8, ttl: 10 * 60_000, ttlAutopurge: true, updateAgeOnGet: true });

/** From that time on, as it is now. Undefined where there is no git, no repository or no commit. */
export function historyOf(repository: string, since: number): History | undefined {
  const refs = readRefs(repository);
  if (refs.size === 0) return undefined;
  const known = recent.get(repository);
  if (known && known.since <= since && [...known.refs].join() === [...refs].join()) return known;
  const history = new History(repository, refs, since - MARGIN_MS);
  recent.set(repository, history);
  return history;
}
