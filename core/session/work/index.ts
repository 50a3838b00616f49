// What a session's calls came to. It reads no texts, so assembly can afford it.

import type { MadeCommit } from "../../model/calls";
import type { CheckRun, OutcomeCounts, PullRequest } from "../../model/effects";
import { uniqueBy } from "../../util/collections";
import { type Checking, lastVerdicts, type Verdict } from "./checks";
import { callsOf, changedAfter, type TouchedFile, touchedFiles, type Worked } from "./files";

export interface Work {
  files: TouchedFile[];
  commits: (Partial<MadeCommit> & { round: string })[];
  pulls: (PullRequest & { round: string })[];
  verdicts: Verdict[];
}

export function workOf(session: Worked): Work {
  const calls = callsOf(session);
  const commits = calls.flatMap(({ round, call }): Work["commits"] =>
    (call.commits ?? call.effects?.quietCommits?.map((subject) => ({ subject })) ?? []).map((commit) => ({
      ...commit,
      round: round.id,
    })),
  );
  const pulls = calls.flatMap(({ round, call: { effects } }) =>
    effects?.pull ? { ...effects.pull, round: round.id } : [],
  );
  return {
    files: touchedFiles(session, calls),
    commits: uniqueBy(commits, (commit) => commit.hash ?? commit),
    pulls: uniqueBy(pulls, ({ url }) => url),
    verdicts: lastVerdicts(session.project, calls),
  };
}

/** As much of the work as its counts need, so that later rounds can be added to it. */
export interface WorkSoFar {
  files: string[];
  /** By hash. Null for one whose hash is not on record. */
  commits: (string | null)[];
  pulls: string[];
  /** The failed checks that nothing has replaced, the earliest first. Left out until a check has come to a verdict. */
  failures?: CheckRun[][];
  /** The files that were changed after the last verdict. */
  unchecked: string[];
}

const NO_WORK: WorkSoFar = { files: [], commits: [], pulls: [], unchecked: [] };

export function addWork(session: Worked, earlier = NO_WORK, work = workOf(session)): WorkSoFar {
  const { files, commits, pulls, verdicts } = work;
  const joined = (known: string[], more: string[]): string[] =>
    more.length > 0 ? [...new Set([...known, ...more])] : known;
  const pathsOf = (own: TouchedFile[]): string[] => own.flatMap(({ whole, isOutside }) => (isOutside ? [] : whole));
  const failing = earlier.failures?.map((checks): Checking => ({ call: { check: "failed", effects: { checks } } }));
  const [latest] = verdicts;
  const standing = latest && failing ? lastVerdicts(session.project, [...failing, ...callsOf(session)]) : verdicts;
  const failures = standing.flatMap(({ verdict, unreplaced }) => (verdict === "failed" ? [unreplaced] : []));
  return {
    files: joined(earlier.files, pathsOf(files)),
    commits: [
      ...earlier.commits,
      ...commits.map(({ hash }) => hash ?? null).filter((hash) => !hash || !earlier.commits.includes(hash)),
    ],
    pulls: joined(
      earlier.pulls,
      pulls.map(({ url }) => url),
    ),
    failures: latest ? failures.reverse() : earlier.failures,
    unchecked: latest ? pathsOf(changedAfter(files, latest.last.position)) : joined(earlier.unchecked, pathsOf(files)),
  };
}

export function countWork({ files, commits, pulls, failures, unchecked }: WorkSoFar): OutcomeCounts {
  return {
    files: files.length,
    commits: commits.length,
    pulls: pulls.length,
    ...(failures && { check: failures.length > 0 ? "failed" : "passed", unchecked: unchecked.length }),
  };
}
