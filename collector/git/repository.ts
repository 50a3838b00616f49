// What a repository can tell of whether a session was in it. Git is asked each kind of question once, at most.

import type { Repository } from "../../core/analysis/projects/clues";
import { once } from "../../core/util/collections";
import { foldersUp } from "../../core/util/recorded-paths";
import { remotesOf } from "../../db/exclusions/repository";
import { historyOf } from "./history";
import { gitLines, readGit } from "./run";

/** A branch that was deleted lives on in the reflog, and in the merge that names it. */
function branchesOf(path: string): Set<string> {
  const refs = gitLines(path, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const moves = gitLines(path, ["log", "--walk-reflogs", "--format=%gs", "HEAD", "--"]);
  const merges = gitLines(path, ["log", "--all", "--merges", "--max-count=5000", "--format=%s", "--"]);
  const named =
    /^(?:checkout: moving from \S+ to (\S+)|merge (\S+):|Merge branch '([^']+)'|Merge pull request #\d+ from [^/\s]+\/(\S+))/;
  return new Set([
    ...refs.map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "")),
    ...[...moves, ...merges].flatMap((line) => line.match(named)?.slice(1).filter(Boolean) ?? []),
  ]);
}

/** Those of the checked-out commit and all that any commit has changed since that time, with their folders. */
function pathsOf(path: string, since: number): Set<string> {
  const files = readGit(path, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", "HEAD"])?.toString().split("\0");
  return new Set([...(files ?? []), ...(historyOf(path, since)?.versions.keys() ?? [])].flatMap(foldersUp));
}

/** `hashes` are all that may be asked about. */
export function repositoryAt(path: string, hashes: string[], since: number): Repository {
  const remotes = once(() => remotesOf(path));
  const commits = once(() => {
    const types = gitLines(
      path,
      ["cat-file", "--batch-check=%(objecttype)"],
      hashes.map((hash) => `${hash}\n`).join(""),
    );
    return new Set(hashes.filter((_hash, index) => types[index] === "commit"));
  });
  const [branches, paths] = [once(() => branchesOf(path)), once(() => pathsOf(path, since))];
  return {
    path,
    remotes,
    hasCommit: (start) => commits().has(start),
    hasBranch: (name) => branches().has(name),
    hasPath: (file) => paths().has(file),
  };
}
