import type { Certainty } from "../../model/sources";
import type { Write } from "../../model/writes";

export interface GitCommit {
  hash: string;
  parents: string[];
  /** When it was committed. A rebase changes this, and leaves `authoredAt`. */
  at: number;
  authoredAt: number;
  subject: string;
  message: string;
}

/** Git counts in seconds, and clocks differ a little. */
export const SLACK_MS = 2000;

export type Owned<Kind extends Write = Write> = Kind & { session: string };

/**
 * How it is known, the strongest first: git printed the commit's `hash`, an `edit` of the file succeeded, a commit with
 * the same `subject` was made, git was told to commit at that `time`, or the `content` is what an edit wrote.
 */
export const BASES = ["hash", "edit", "subject", "time", "content"] as const;
export type Basis = (typeof BASES)[number];

/** One call's part in what was asked about. */
export interface Credit {
  write: Owned;
  basis: Basis;
  /** From the repository's root. */
  path?: string;
  /** How many of the changed lines it wrote. */
  lines?: number;
}

/** What a session did about it after one prompt. */
export interface BlameStep {
  round: string;
  at: number;
  /** The start of the prompt, and of what a person last typed during its turn. */
  prompt: string;
  steer?: string;
  files: string[];
  lines?: number;
  committed?: true;
}

export interface Author extends Pick<BlameStep, "round" | "at" | "prompt" | "steer"> {
  session: string;
  title: string;
  harness: string;
  certainty: Certainty;
  basis: Basis;
  /** The earliest first. */
  steps: BlameStep[];
}

export interface Target {
  kind: "commit" | "file" | "line";
  /** From the repository's root. */
  path?: string;
  line?: number;
  /** The line as it reads now. */
  text?: string;
  /** Of a line: the last to have changed it. Only its hash is known of one that the repository lacks. */
  commit?: Pick<GitCommit, "hash"> & Partial<Pick<GitCommit, "subject" | "at">> & { isMerge?: true };
  /** The line is not in the last commit. */
  isUncommitted?: true;
}

export interface Blame {
  /** The root of the repository, or the folder that was asked in. */
  project: string;
  target: Target;
  answer: string;
  /** The latest first. */
  authors: Author[];
}
