// What calls left behind them: changed files, commits, pull requests and the verdicts of checks.

/** A test, build or lint command, without its wrappers and pipes. */
export interface CheckRun {
  command: string;
  /** Where its line changed to first, as written. */
  folder?: string;
}

export interface PullRequest {
  url: string;
  title?: string;
}

/** Of one call that ran, besides its `commits` and `check`. Paths are as it wrote them. */
export interface Effects {
  wrote?: string[];
  removed?: string[];
  checks?: CheckRun[];
  /** The subjects of commits that it made without git printing their hashes. */
  quietCommits?: string[];
  pull?: PullRequest;
}

/** A session's outcome in a few figures, for lists. */
export interface OutcomeCounts {
  /** Those of its project that it changed or deleted. */
  files: number;
  commits: number;
  pulls: number;
  /** `failed` if the last verdict of any check is. Left out where no check has a verdict. */
  check?: "passed" | "failed";
  /** The files that it changed after the last check of all. */
  unchecked?: number;
}
