// The words of a health scan. `Finding` and `Scan` are the `--json` output.

export const SEVERITIES = ["error", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A repair that needs no judgement, so that `--fix` may make it. `path` is a whole path. */
export type Repair =
  | { kind: "replace"; path: string; line: number; before: string; after: string }
  | { kind: "make_executable"; path: string };

export const BEHAVIORS = ["deny", "ask", "allow"] as const;
export type Behavior = (typeof BEHAVIORS)[number];

export interface Example {
  session: string;
  round: string;
  text: string;
}

/** Sessions that had the occasion, and those of them in which it went wrong. */
export interface Tally {
  failed: number;
  of: number;
}

/** Whether a fault still occurs. `changed` is not yet confirmed by later sessions. */
export interface Progress {
  state: "open" | "changed" | "fixed" | "reopened";
  before: Tally;
  since?: Tally;
  /** Of the change to the harness, where one is known. */
  changedAt?: number;
  commit?: string;
}

/** The line of the harness that told the agent to do what fails. */
export interface Cause {
  text: string;
  /** When it was written, where that is known, and whether the failure began then. */
  since?: number;
  commit?: string;
  began?: boolean;
}

/** What the agent keeps doing or leaving undone, from which a fix is drafted. */
export interface Habit {
  kind: "command" | "path" | "skill" | "agent" | "tool" | "hook" | "omission";
  /** The start of a command, a path, a name, or what people ask for. */
  did: string;
  /** What worked in its place, in the same form. */
  instead?: string;
  /** A command that worked in the place of what is none, such as a skill. */
  command?: string;
  /** What it fails with. */
  error?: string;
  /** The instruction that would prevent it, where `did` and `instead` do not say it all. */
  advice?: string;
  /** The tool of the calls, and the harnesses whose sessions made them. */
  tool?: string;
  harnesses: string[];
  /** It was a person who stopped it. */
  isRefused?: boolean;
  /** A rule or a hook stops it already. */
  isBlocked?: boolean;
}

/** What sessions show of a finding. All that it quotes comes from the sessions of its examples, whose secrets are masked. */
export interface Recurrence {
  sessions: number;
  times: number;
  /** What it wasted: rounds, US dollars, and time spent waiting. */
  rounds?: number;
  cost?: number;
  waitedMs?: number;
  /** At most three, the latest first. */
  examples: Example[];
  cause?: Cause;
  /** What the agent did next that worked, as a sentence. */
  wayOut?: string;
  habit?: Habit;
  progress?: Progress;
}

export interface Finding extends Partial<Recurrence> {
  /** It stays the same while the fault does, wherever its line moves. */
  id: string;
  check: string;
  /** An error does not work as written. A warning works badly, or may not. Info is an offer. */
  severity: Severity;
  /** From the project's folder, with slashes. The user's own files start with `~/`. */
  path: string;
  line?: number;
  /** What is at fault, such as the dead path or the hook's command. */
  about: string;
  message: string;
  /** What shows it: the line as written, or what the sessions did. */
  evidence: string;
  fix: string;
  /** Text to paste, such as a permission rule or a hook. */
  snippet?: string;
  repair?: Repair;
  /** The permission rules that would fix it. `file` is from the project's folder, where it is not the usual one. */
  rules?: { behavior: Behavior; texts: string[]; file?: string };
  /** The latest of the alerts that it sums up, from which its lesson is drafted. */
  alert?: string;
  /** Some of the sessions that `cost` is worked out from are priced as a related model's. */
  isCostEstimated?: true;
  /** Set where it is about waste: its `cost` or `waitedMs` is what a change would save. `tokens` are of models with no known price. */
  waste?: { label: string; tokens?: number };
  /** The rule that is broken, and its `FILE:LINE`. Its id is another in `reins rules` where only an earlier session had its first wording. */
  rule?: { id: string; place: string; canEnforce: boolean };
  /** Equal for the findings of one check that are one mistake in several places. */
  fault?: string;
  /** The same mistake in its other places. */
  also?: Finding[];
  /** Until the sessions are asked: the path that is not there, from the project's folder, and whether only they can tell that it matters. */
  missing?: { path: string; isDoubtful: boolean };
  /** Until duplicates are joined: the file that a hook could not find, as its error names it. */
  unfound?: string;
  /** The fault keeps the rest of its file from being checked. */
  isUnread?: true;
  /** It is from an earlier scan, and stands until this file can be read again. */
  waitsFor?: string;
  /** A round that shows it. */
  seenIn?: { session: string; round?: string };
}

export interface IgnoredFinding extends Finding {
  reason: string;
}

/** Upper layers call lower ones. */
export const LAYERS = ["evolution", "orchestration", "policy", "knowledge", "capability"] as const;
export type Layer = (typeof LAYERS)[number];

export type PartKind =
  | "instructions"
  | "rule"
  | "memory"
  | "output_style"
  | "skill"
  | "command"
  | "agent"
  | "mcp"
  | "hook"
  | "permissions"
  | "lint_rules"
  | "pitfalls"
  | "evals";

/** One thing in a harness. Its paths are whole until the scan is reported. */
export interface Part {
  kind: PartKind;
  name: string;
  path: string;
  line?: number;
  /** Other files that belong to it, such as a hook's scripts. */
  files?: string[];
  /** A hook's command and event. */
  hook?: { command: string; event: string };
  scope: "managed" | "user" | "project" | "flag";
  /** The name of the plugin that brings it. */
  plugin?: string;
  layer: Layer;
  nature: "text" | "mechanism" | "mixed";
  /** When it loads or runs, as a phrase. */
  loads: string;
  /** Estimates: what it adds to every request, and what it adds once it is loaded. */
  tokens: { always: number; whenLoaded: number };
  lastUse?: { at: number; session: string };
}

export const STANDARD_DAYS = 30;

/** The recorded sessions that a scan drew on. */
export interface Window {
  days: number;
  from: number;
  to: number;
  sessions: number;
  rounds: number;
  /** The project's sessions from before it, and the days back from today that would take them all in. */
  earlier?: { sessions: number; days: number };
}

/** A check that lacked the data to run, so that its silence says nothing. */
export interface Unchecked {
  check: string;
  /** What would let it run, as a phrase that follows "It needs". */
  needs: string;
}

export interface Scan {
  project: string;
  /** Its folder is not on this machine, so only its sessions were checked. */
  isAway?: boolean;
  /** Some sessions were still to be read, so only the files were checked. It is shown until the next scan, and nothing is compared with it. */
  isPartial?: true;
  at: number;
  /** The gravest first. */
  findings: Finding[];
  ignored: IgnoredFinding[];
  /** Those from history that later sessions show to have stopped. */
  fixed?: Finding[];
  /** By check, where a finding that is gone is fixed only if this has each part of its `about`. */
  settled?: Record<string, string[]>;
  parts: Part[];
  window?: Window;
  /** By the sessions of the window: US dollars, and the tokens of models with no known price. */
  spent?: { cost: number; tokens: number; isLowerBound: boolean; isEstimated?: true };
  unchecked?: Unchecked[];
  /** What the scan could not do, as sentences. */
  gaps: string[];
  /** The checks that threw. */
  failed?: string[];
}
