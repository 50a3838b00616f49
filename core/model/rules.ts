// The words of instruction coverage. `RuleCheck` is the form in `reins.json`, and `Rules` is the `--json` output.

import { times } from "../util/format";
import type { Enforced } from "./enforcement";
import type { Example, Progress } from "./health";
import type { Amount } from "./waste";

/** Commands are words, with `*` for any words and a last `$` for no more. Files are globs, and `!` takes some out. */
export type RuleCheck =
  /** `before` is `commit`, `push`, `end` (of a turn) or a command. */
  | { kind: "run-before"; run: string[]; before: string; files?: string[]; pass?: boolean }
  | { kind: "never-run"; commands: string[]; instead?: string[] }
  | { kind: "never-read" | "never-edit"; files: string[] }
  | { kind: "run-with"; commands: string[]; flag?: string; prefix?: string; match?: string }
  | { kind: "added-lines"; files?: string[]; never?: string; must?: string; where?: string }
  | { kind: "change-together"; files: string[]; with: string[]; before?: string }
  | { kind: "read-first"; read: string[]; files: string[] }
  | { kind: "never-match"; on: "command" | "output"; pattern: string };

/** One simple command of a line. */
export interface Command {
  words: string[];
  /** It filters the output of another, or gives another an argument. */
  isInner?: true;
  /** The line failed, perhaps before it came to this. */
  isDoubtful?: true;
}

/** What a call added to a file, and the stretches of its text that are known, which may be the whole. */
export interface AddedLines {
  added: string[];
  file: { parts: string[]; isWhole: boolean };
}

/** What checks are judged on. Paths are from the repository's root, with slashes. */
export type RuleEvent =
  | {
      on: "run";
      commands: Command[];
      /** Left out where it is not known, as before the call. */
      result?: "passed" | "failed" | "unstarted";
      /** The branch that a push with no refspec goes to. */
      branch?: string;
    }
  | { on: "edit"; path: string; change?: AddedLines }
  | { on: "read"; path: string }
  /** The lines of a command as it was typed, or of what a call printed. */
  | { on: "command" | "output"; lines: string[] }
  /** The agent ends its turn. */
  | { on: "end" };

/** A round's events, as they are kept. Long texts are left out, and read from the call when a check needs them. */
export interface RoundEvents {
  round: string;
  at: number;
  /** Indices into `windows` and `prompts`. */
  window: number;
  prompt?: number;
  /** The last message that a person typed before it, as an index into `prompts`. */
  lastSaid?: number;
  /** It counts in another session, of which this one is a fork. */
  isCopied?: true;
  isSubagent?: true;
  isAfterCompaction?: true;
  events: (RuleEvent & { call?: string; isApproved?: true })[];
}

/** The instruction files that some requests held. */
export interface InstructionWindow {
  /** By name, their digests and their sizes as they were sent. */
  files: Record<string, string>;
  tokens: Record<string, number>;
  /** One of the requests, how many there were, and what one token in all of them cost. Those that a fork copied do not count. */
  round: string;
  requests: number;
  perToken: Amount;
}

export interface SessionEvents {
  rounds: RoundEvents[];
  windows: InstructionWindow[];
  /** What people typed, unmasked. It is searched and never shown. */
  prompts: string[];
  /** What was stopped, `by` these permission rules or by the hook for the rules with these ids. */
  stops?: { round: string; at: number; call?: string; by: string[] }[];
  /** What the last health scan made of the events, by a digest of each check. `text` is that of a breach. */
  verdicts?: Record<string, { round: number; call?: string; text?: string; isExcused?: true }[]>;
}

export interface RuleBreach extends Example, Omit<Breach, "rule"> {
  at: number;
}

/** How a rule fared in one wording, or before it was written. */
export interface RulePeriod {
  /** Null before it was written. */
  text: string | null;
  since?: number;
  commit?: string;
  kept: number;
  broken: number;
  /** False where the rule was not there or named other things, so that the figures are only for comparing. */
  counts: boolean;
  /** The 95% interval of the share that was kept. */
  interval: [number, number];
  /** Against the period before it. */
  change?: "better" | "worse" | "same" | "too_few";
}

export interface Rule {
  /** It stays the same when the rule moves or is reworded. */
  id: string;
  /** From the repository's root. The user's own files start with `~/`. */
  path: string;
  line: number;
  endLine: number;
  text: string;
  /** The first of `checks`. Null where Reins cannot judge the rule yet. */
  check: RuleCheck | null;
  checks: RuleCheck[];
  checkFrom?: "text" | "reins.json" | "lint_rules" | "pitfalls";
  enforced?: Enforced;
  /** Why it cannot be enforced. */
  obstacle?: string;
  /** `unknown`: no breach is sure, but some calls may have been. */
  status: "unchecked" | "never_applied" | "never_broken" | "unknown" | "broken";
  /** The occasions on which it applied since it was written, and those left out as a person asked or approved, or may have. */
  kept: number;
  broken: number;
  excused: number;
  /** Of those left out, the calls that the rule allows on request, where no record tells whether they were asked for. */
  unknown: number;
  unknownExamples: RuleBreach[];
  /** Of the breaches, those with the rule in the window and those without. */
  ignored: number;
  neverSent: number;
  /** The sessions that ran while it existed. */
  sessions: number;
  /** The latest few breaches, with what happened. */
  examples: RuleBreach[];
  /** All of them, the latest first. They quote nothing, so they need no masking. */
  breaches: Omit<RuleBreach, "text">[];
  /** The earliest first. */
  periods: RulePeriod[];
  /** An estimate, and what that many tokens cost in the requests that held it, in US dollars. */
  tokens: number;
  cost: number;
}

/** A rule with each occasion that counts, for a health scan. Its path is whole, and the texts of its occasions are not masked yet. */
export interface JudgedRule extends Pick<Rule, "id" | "path" | "line" | "text" | "checks" | "enforced" | "obstacle"> {
  /** As `FILE:LINE`, from the repository's root. */
  place: string;
  /** The latest first. `isOutdated` where it had an earlier wording. */
  occasions: (RuleBreach & { isKept: boolean; isOutdated: boolean })[];
  /** The sessions that ran while it existed. */
  sessions: { session: string; isOutdated: boolean }[];
  /** When it was enforced, or else last reworded. */
  change?: Pick<Progress, "changedAt" | "commit">;
}

export interface RuleSection {
  title: string;
  line: number;
  endLine: number;
  tokens: number;
  cost: number;
  /** It names commands or paths, and none of the sessions that were sent it ran or touched any. */
  isUntouched: boolean;
}

export interface RuleFile {
  path: string;
  /** With secrets masked. */
  text: string;
  /** Its size today, and what it cost in the sizes in which it was sent. */
  tokens: number;
  cost: number;
  /** The requests that held it. */
  requests: number;
  sections: RuleSection[];
}

export interface RuleProblem {
  path: string;
  line: number;
  message: string;
}

export interface Rules {
  project: string;
  sessions: number;
  from?: number;
  to?: number;
  files: RuleFile[];
  rules: Rule[];
  /** The checks that are off, each with its cause. */
  problems: RuleProblem[];
}

/** What a draft would have made of history. */
export interface RuleTrial extends Pick<Rule, "kept" | "broken" | "excused" | "unknown" | "periods"> {
  /** Why the draft cannot be used. With any, nothing is counted. */
  problems: string[];
  keptExamples: Example[];
  brokenExamples: RuleBreach[];
}

export interface Breach {
  /** As it is today. `path` is from the repository's root, and `kind` is that of its first check. */
  rule: { id: string; path: string; line: number; text: string; kind?: string };
  round: string;
  call?: string;
  /** What happened. */
  text: string;
  /** Whether the rule was in that round's request. Left out where the record does not tell. */
  wasInWindow?: boolean;
  unsent?: "subagent" | "compaction" | "not_loaded";
  /** Of a rule that the session keeps breaking, the first breach tells how many `times`, and the others are repeats. */
  times?: number;
  isRepeat?: true;
}

export function describeBreach({ rule: { path, line }, times: count }: Breach): string {
  return `Broke ${path}:${line}${count ? ` ${times(count)}, first here` : ""}`;
}
