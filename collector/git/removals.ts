// What became of paths that a checkout no longer has. It follows the first parents of HEAD, so a merge is one change.

import { LRUCache } from "lru-cache";
import type { Removal } from "../../core/model/interfaces/check";
import { groupBy, maxBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { foldersUp } from "../../core/util/recorded-paths";
import { readBlobs } from "./blobs";
import { gitLines, readGit } from "./run";

const MAX_COMMITS = 2000;
/** Git compares every removed file with every added one, unless there are more than this. */
const MAX_RENAMES = 300;
const EMPTY_BLOB = /^(?:e69de29bb2d1|473a0f4c3be8)/;

interface Commit {
  hash: string;
  at: number;
  /** Its hash and its first parent's, as `diff-tree` reads them. */
  pair: string;
}

interface Deletion {
  commit: Commit;
  /** The file itself, or those of the folder. */
  files: string[];
  /** How many files earlier commits took from there. */
  earlier: number;
}

function changesIn(folder: string, commits: Iterable<Commit>, flags: string[]): string[] {
  const pairs = [...commits].map(({ pair }) => `${pair}\n`).join("");
  const args = ["diff-tree", "--stdin", "-r", "-z", "--relative", "--ignore-submodules", ...flags];
  return readGit(folder, args, pairs)?.toString().split("\0") ?? [];
}

/** The latest of every path. To name the paths would take longer, as git tries each on every entry. */
function readDeletions(folder: string, lines: string[]): Map<string, Deletion> {
  const commits = new Map(
    lines.map((line): [string, Commit] => {
      const [seconds, hash = "", parent = hash] = line.split(" ");
      return [hash, { hash, at: Number(seconds) * 1000, pair: `${hash} ${parent}` }];
    }),
  );
  const found = new Map<string, Deletion>();
  let commit: Commit | undefined;
  for (const field of changesIn(folder, commits.values(), ["--no-renames", "--diff-filter=D", "--name-only"])) {
    commit = commits.get(field) ?? commit;
    if (!commit || field === commit.hash) continue;
    for (const path of foldersUp(field)) {
      const deletion: Deletion = found.get(path) ?? { commit, files: [], earlier: 0 };
      found.set(path, deletion);
      if (deletion.commit === commit) deletion.files.push(field);
      else if (field !== path) deletion.earlier++;
    }
  }
  return found;
}

const recent = new LRUCache<string, Map<string, Deletion>>({ max: 8, ttl: 10 * 60_000, ttlAutopurge: true });

function deletionsIn(folder: string): Map<string, Deletion> | undefined {
  const line = ["--first-parent", "--parents", "--timestamp", `--max-count=${MAX_COMMITS}`];
  const lines = gitLines(folder, ["rev-list", ...line, "HEAD", "--"]);
  // A single commit, as of a shallow clone, shows no past.
  if (lines.length < 2) return undefined;
  return remembered(recent, `${folder} ${lines.length} ${lines[0]}`, () => readDeletions(folder, lines));
}

/** By commit and old path, with a space between. */
function renamesIn(folder: string, commits: Set<Commit>): Map<string, string> {
  const fields = commits.size > 0 ? changesIn(folder, commits, ["-M", `-l${MAX_RENAMES}`, "--diff-filter=R"]) : [];
  const renames = new Map<string, string>();
  for (let [at, commit] = [0, ""]; at < fields.length; at++) {
    const field = fields[at] ?? "";
    if (!field.startsWith(":")) commit = field;
    else {
      const [from, to] = [fields[++at], fields[++at]];
      if (to && !EMPTY_BLOB.test(field.split(" ")[2] ?? "")) renames.set(`${commit} ${from}`, to);
    }
  }
  return renames;
}

/** A folder has gone where most of its files have. */
function destinationOf(path: string, { commit, files }: Deletion, renames: Map<string, string>): string | undefined {
  const places = groupBy(files, (file) => {
    const [to, rest] = [renames.get(`${commit.hash} ${file}`), file.slice(path.length)];
    return to?.endsWith(rest) ? to.slice(0, to.length - rest.length) : undefined;
  });
  const [place, moved = []] = maxBy(places, ([, own]) => own.length) ?? [];
  return moved.length * 2 > files.length ? place : undefined;
}

/** Paths are from `folder`, and lie within it. Undefined where git cannot tell. */
export function removalsOf(folder: string, paths: string[]): Map<string, Removal> | undefined {
  const all = paths.length > 0 ? deletionsIn(folder) : new Map<string, Deletion>();
  if (!all) return undefined;
  const deletions = [...new Set(paths)].flatMap((path) => {
    const deletion = all.get(path);
    return deletion ? { path, ...deletion } : [];
  });
  const renames = renamesIn(folder, new Set(deletions.map(({ commit }) => commit)));
  return new Map(
    deletions.map(({ path, ...own }) => {
      const { commit, files, earlier } = own;
      const to = destinationOf(path, own, renames);
      return [path, { commit: commit.hash, at: commit.at, to, wasEmptied: earlier > files.length }];
    }),
  );
}

/** Each file's text just before its commit, in the order asked. Undefined where it was not there. */
export function textsBefore(
  folder: string,
  asked: { commit: string; path: string }[],
  maxBytes: number,
): (string | undefined)[] {
  const names = asked.map(({ commit, path }) => `${commit}^:./${path.replaceAll("\n", " ")}\n`).join("");
  const ids = names ? gitLines(folder, ["cat-file", "--batch-check=%(objectname)"], names) : [];
  const texts = readBlobs(folder, new Set(ids.filter((id) => !id.includes(" "))), maxBytes);
  return asked.map((_, index) => texts.get(ids[index] ?? ""));
}
