// Which calls made a commit that has another hash than they saw, after a rebase or a squash, or that they made quietly.

import type { CommitWrite } from "../../model/writes";
import { groupBy, once } from "../../util/collections";
import { type Credit, type GitCommit, type Owned, SLACK_MS } from "./vocabulary";

/** A shorter subject, such as "wip", is anybody's. */
const TELLING_SUBJECT = 12;
/** Before that, a call may have been waiting for approval. */
const RUNS_FOR_MS = 60_000;

export interface Circumstances {
  /** The sessions whose edits are in the commit. */
  writers: Set<string>;
  /** A result shows the commit's own hash. */
  isReported: boolean;
  /** Whether the commit with that hash is in this one's history, or changed none of its files. False where git lacks it. */
  cameBefore(hash: string): boolean;
  isApart(hash: string): boolean;
  /** Whether a commit that came before this one has that subject too. */
  isReused(subject: string): boolean;
}

/** Its own, also without the number that a forge adds, and those that a squash lists. */
export function subjectsIn({ subject, message }: GitCommit): string[] {
  const listed = message.split("\n").map((line) => line.trim().replace(/^[*-] /, ""));
  return [...new Set([subject, subject.replace(/ \([#!]\d+\)$/, ""), ...listed])].filter(Boolean);
}

export function commitMakers(commit: GitCommit, calls: Owned<CommitWrite>[], known: Circumstances): Credit[] {
  const { authoredAt } = commit;
  const subjects = new Set<string | undefined>(subjectsIn(commit));
  const wasUnderWay = ({ at, endedAt }: CommitWrite): boolean =>
    at - SLACK_MS <= authoredAt && authoredAt <= endedAt + SLACK_MS;
  const earlier = calls.filter(({ at }) => at <= commit.at + SLACK_MS);
  const bySubject = groupBy(earlier, ({ subject }) => (subjects.has(subject) ? subject : undefined));
  const named = [...bySubject].flatMap(([subject, alike]): Credit[] => {
    const latestFirst = alike.toSorted((a, b) => b.at - a.at);
    const isNew = ({ hash }: CommitWrite): boolean => !hash || !known.cameBefore(hash);
    const isTelling = once(() => !known.isReported && subject.length >= TELLING_SUBJECT && !known.isReused(subject));
    const fits = ({ at, hash }: CommitWrite): boolean =>
      at <= authoredAt + SLACK_MS && isTelling() && !(hash && known.isApart(hash));
    const write =
      latestFirst.find((call) => wasUnderWay(call) && isNew(call)) ??
      latestFirst.find((call) => !call.failed && known.writers.has(call.session) && isNew(call)) ??
      latestFirst.find((call) => !call.failed && fits(call));
    return write ? [{ write, basis: "subject" }] : [];
  });
  if (named.length > 0 || known.isReported || commit.at !== authoredAt) return named;
  const silent = earlier.filter(
    (call) =>
      !call.hash && !call.subject && !call.failed && wasUnderWay(call) && call.endedAt - authoredAt < RUNS_FOR_MS,
  );
  return silent.length === 1 ? silent.map((write) => ({ write, basis: "time" })) : [];
}
