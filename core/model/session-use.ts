// What one session did with its harness. It is kept as JSON, so that a scan need not open the session again.

import type { JsonObject } from "../util/json";
import type { Alert } from "./alerts";
import type { Ref } from "./evidence";
import type { FailureUse } from "./failures";
import type { HookOutcome } from "./hook-runs";
import type { Remarks } from "./remarks";
import type { RuleCheck } from "./rules";
import type { WasteUse } from "./waste";

export interface Sighting {
  at: number;
  round?: string;
}

export interface LoggedRun extends Sighting {
  /** The start of its round, by which it is compared with occasions. */
  stepAt: number;
  outcome: HookOutcome;
  exitCode?: number;
  durationMs?: number;
}

/** The latest runs of one version of a hook. */
export interface HookUse {
  event: string;
  command: string;
  /** The fingerprints of its entry in the settings and of its scripts, as far as they are on record as they were. */
  version: { entry?: string; scripts: string[] };
  runs: LoggedRun[];
  /** The end of what it printed when it last failed. */
  complaint?: string;
  unheard?: Sighting & { text: string; advice: string };
}

export interface Answer extends Sighting {
  tool: string;
  /** The widest subject that a rule may have: the start of a command, a host, or nothing for a whole tool. */
  stem: string;
  /** The command within the line, word by word. */
  words?: string[];
  /** Left out where the person refused. */
  approved?: JsonObject;
}

export interface Breach extends Sighting {
  /** The red line's file, and the one command or glob of it that the call fits. */
  path: string;
  ban: RuleCheck;
  tool: string;
  target: string;
  /** What rules look at, where it is short and holds no secret. */
  input?: JsonObject;
}

export interface Pitfall extends Sighting, Pick<Alert, "id" | "kind" | "message" | "advice" | "known"> {
  path?: string;
  line?: number;
}

/** What the checks of one harness need. Paths are whole and have slashes, unless said otherwise. */
export interface HarnessUse {
  /** What its channels could have shown. */
  hasTranscript: boolean;
  hasAllInputs: boolean;
  logsLoads: boolean;
  listsServers: boolean;
  /** The fingerprints of the hooks, allow rules and rules' globs that it is known to have begun with. */
  inPlace: string[];

  /** By path, when a text was last loaded or read, and when a settings file's rule last decided a call. */
  loaded: Record<string, number>;
  ruledAt: Record<string, number>;
  /** From the project's folder. */
  edited: (Sighting & { path: string })[];
  /** By `capabilityKey`: the tokens of its entry in a request, and when it was last called. */
  listed: Record<string, number>;
  called: Record<string, number>;
  projectServers: string[];
  hooks: HookUse[];
  occasions: Record<string, number[]>;
  matchedRules: string[];
  answers: Answer[];
}

/** A harness that has no checks of its own leaves `HarnessUse` empty, but for the texts of its first request. */
export interface SessionUse extends HarnessUse, FailureUse {
  session: string;
  harness: string;
  /** Equal for a session and its forks. */
  root: string;
  project: string;
  startedAt: number;
  endedAt: number;
  rounds: number;
  calls: number;
  tools: string[];
  remarks: Remarks;
  pitfalls: Pitfall[];
  breaches: Breach[];
  waste: WasteUse;
}

/** A harness file as a session had it. With only its name, it is not known what it then said. */
export interface FileVersion {
  /** From the checkout's root. The user's own files start with `~/`. */
  name: string;
  digest?: string;
  savedAt?: number;
  commit?: string;
  /** Its snapshot, and its place there. */
  source?: { ref: Ref; index: number };
}

/** Rounds of one turn that ran with the same harness files. */
export interface Stretch {
  at: number;
  /** An index into `fileSets`. Left out where no files are on record. */
  files?: number;
  /** Set where there are none: when the client had last read its instructions. */
  readAt?: number;
  /** By name, the digests of the instruction files that its requests held, where the client does not log its loads. */
  sent?: Record<string, string>;
  /** The client's. */
  version?: string;
  rounds: number;
  /** Its share of the turn. */
  turns: number;
  /** Left out where the session's cost is not known whole. */
  cost?: number;
  loops: number;
  denials: number;
  /** Left out where no channel would have shown one. */
  hookFailures?: number;
  /** Of the session's first request. */
  fixedTokens?: number;
}

export interface Vitals {
  session: string;
  startedAt: number;
  endedAt: number;
  folder: string | null;
  branches: string[];
  stretches: Stretch[];
  versions: FileVersion[];
  /** Each lists indices into `versions`. */
  fileSets: number[][];
  /** The files on disk, each time that they were copied while it ran. `files` is an index into `fileSets`. */
  copies: { at: number; branch?: string; home?: string; files: number }[];
  /** What the client itself sent. Two sessions can be compared if their `setUp` is the same. */
  client?: { title: string; version: string; setUp: string; digests: Record<string, string> };
}

export interface SessionHealth {
  use: SessionUse;
  vitals: Vitals;
}
