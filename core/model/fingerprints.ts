// What a call does and what its result says, in a few bytes. Detectors compare these, and need none of the texts.

import type { Action } from "./actions";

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
}

export interface CallFingerprint extends Purpose {
  /** Equal for calls that ask for the same thing. */
  digest: string;
  kind: Action["kind"];
  /** The file that it reads or changes, where that is not the call's target. */
  path?: string;
  /** Digests of the text that it takes out and puts in. A whole file's text replaces whatever was there. */
  change?: { before?: string; after: string };
  /** The breakpoints that an edit adds, less those that it removes; or all those in a whole file. */
  breakpoints?: number;
}

export interface ResultFingerprint {
  /** Equal for results that differ only in times, ids and temporary paths. */
  digest: string;
  /** `failed` and `passed` are a runner's own report. An `error` is only worded like one. */
  verdict?: "failed" | "passed" | "error";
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
