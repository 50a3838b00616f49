// What a session's calls came to. It reads no texts, so assembly can afford it.

import type { OutcomeCounts, PullRequest } from "../../model/effects";
import type { MadeCommit } from "../../model/vocabulary";
import { uniqueBy } from "../../util/collections";
import { lastVerdicts, type Verdict } from "./checks";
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
    verdicts: lastVerdicts(session, calls),
  };
}

export function countWork({ files, commits, pulls, verdicts }: Work): OutcomeCounts {
  const [latest] = verdicts;
  return {
    files: files.filter(({ isOutside }) => !isOutside).length,
    commits: commits.length,
    pulls: pulls.length,
    ...(latest && {
      check: verdicts.some(({ verdict }) => verdict === "failed") ? "failed" : "passed",
      unchecked: changedAfter(files, latest.last.position).length,
    }),
  };
}
