// What a call does and what its result says, in a few bytes. Detectors compare these, and need none of the texts.

import type { Action } from "./actions";
import type { MadeCommit } from "./calls";
import type { CheckRun } from "./effects";

export interface Purpose {
  /** It runs tests, a build or a linter. */
  checks?: boolean;
  /** It is meant to be repeated until something else has happened. */
  waits?: boolean;
  sleeps?: boolean;
  /** A command that changes a file, or one that shows the changes so far. */
  edits?: boolean;
  showsEdits?: boolean;
  /** It asks only whether something is there, so an error is an answer. */
  probes?: boolean;
  /** It only reads, lists or searches. */
  reads?: boolean;
  /** It does nothing, or only prints what it was given. */
  idles?: boolean;
}

/** One test, build or lint run in a command line. */
export interface CheckStep {
  /** What pipes and redirections leave of its output. `limit` counts the lines of its `start` or `end`. */
  shows: "all" | "end" | "start" | "some";
  limit?: number;
  /** It is filtered for the lines that count passes and failures. */
  keepsCounts?: true;
  /** The line exits with 0 only if this passed. */
  vouched?: true;
  /** Where it fails, it surely `prints` something, or even `announces` that in its last line. */
  onFailure?: "prints" | "announces";
  repeats?: true;
}

export interface CheckLine {
  steps: CheckStep[];
  /** An exit code other than 0 can only be a check's. */
  ownsFailure?: true;
  /** It prints the exit code, as this line of its output. */
  echoesExit?: "first" | "last";
  /** Digests of what it prints last, as in `&& echo OK || echo BROKEN`. */
  echoes?: { onError: string; onZero?: string };
  /** The digest of its result if only its own `echo` commands print. */
  whenSilent?: string;
  /** It prints only how many lines name a fault. */
  countsFaults?: true;
  /** The tool may not flag a command that fails. */
  hidesExit?: true;
  /** It was started in the background. */
  detached?: true;
}

/** What runners say in an output. */
export interface RunSummary {
  /** A report of failure, which is made `finally` where it is a summary and none of a pass follows. */
  failed?: "finally" | "somewhere";
  /** A report names failures, as test runners do. Linters and compilers speak of errors. */
  ofTests?: true;
  /** A line reads like a failed test, but a later summary does not say so. */
  overruled?: true;
  /** How many lines say that nothing failed, and how many only that a run came to its end. */
  passed?: number;
  finished?: number;
  /** The last of them speaks for one package of a workspace. */
  ofPackage?: true;
  /** These three come after the last such line. */
  unstarted?: true;
  stopped?: true;
  crashed?: true;
  /** The command printed nothing of its own. */
  silent?: true;
}

/** Digests of the text that a call takes out and puts in. A whole file's text replaces whatever was there. */
export interface Change {
  before?: string;
  after: string;
  /** Of the unchanged lines next to it, where the edit quotes them. */
  above?: string;
  below?: string;
  everywhere?: true;
}

/** The marks of the lines that went into a file and out of it, with spaces between them. */
export interface WrittenLines {
  added?: string;
  removed?: string;
  /** It replaced the whole file, and so some of the lines may have been there before. */
  isWhole?: true;
  /** A program wrote it, and its lines are not on record. */
  isOpaque?: true;
}

export type PatchFingerprint = { file: "new" | "unchanged" } | { file: "changed"; lines: WrittenLines };

export interface CallFingerprint extends Purpose {
  /** Equal for calls that ask for the same thing. */
  digest: string;
  kind: Action["kind"];
  /** The file that it reads or changes, where that is not the call's target. */
  path?: string;
  /** Set where it changes several. */
  paths?: string[];
  change?: Change;
  /** The breakpoints that an edit adds, less those that it removes; or all those in a whole file. */
  breakpoints?: number;
  checkLine?: CheckLine;
  /** The commands of that line's steps. */
  runs?: CheckRun[];
  /** It tells git to make a commit, or runs a script or an alias that may. */
  commits?: "surely" | "perhaps";
  /** Of the messages that it gives to git. */
  subjects?: string[];
  writes?: (WrittenLines & { path: string })[];
  /** The files that it deletes by name. */
  removes?: string[];
  /** It asks for a new pull request. */
  pull?: { title?: string };
  /** The background job that it asks about. */
  job?: string;
}

export interface ResultFingerprint {
  /** Equal for results that differ only in times, ids and temporary paths. */
  digest: string;
  /** `failed` and `passed` are a runner's own report. An `error` is only worded like one. */
  verdict?: "failed" | "passed" | "error";
  summary?: RunSummary;
  lines?: number;
  /** An exit code that the tool states in its text, and those that the output's first and last lines may give. */
  exitCode?: number;
  echoedExit?: { first?: number; last?: number };
  /** A digest. */
  lastLine?: string;
  /** The command had not ended by itself. `job` is its name in the background, and `ending` what a later call got. */
  running?: true;
  job?: string;
  ending?: ResultFingerprint;
  /** The lines that read like git's report of a new commit, and whether an indented line follows. */
  commits?: (MadeCommit & { hasDetails: boolean })[];
  /** The address of a pull request. */
  pull?: string;
  opensWithError?: true;
  /** A short error whole, or the one line of a long one that names it. */
  gist?: string;
  /** It holds no more than an exit code. */
  blank?: true;
  refused?: true;
  /** It says that something is still under way. */
  pending?: true;
  /** It says that part of the output was left out. */
  cut?: true;
}

/** The stretch at the end of an answer or a thought in which it only repeats itself. */
export interface OutputFingerprint {
  /** The block's position in the output. */
  block: number;
  from: number;
  length: number;
}
