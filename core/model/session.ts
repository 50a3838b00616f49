// A session, its turns and its threads. Every harness is translated into these, and `--json` prints them.

import type { Alert } from "./alerts";
import type { Channel } from "./channels";
import type { Decision } from "./decisions";
import type { Drift } from "./drift";
import type { OutcomeCounts } from "./effects";
import type { Ref } from "./evidence";
import type { Gap } from "./gaps";
import type { HookRun } from "./hook-runs";
import type { Mark, Round } from "./rounds";
import type { Team } from "./team";
import type { Usage } from "./usage";

export const TURN_ORIGINS = ["human", "host", "task", "command", "agent", "timer", "plugin", "unknown"] as const;

export type TurnOrigin = (typeof TURN_ORIGINS)[number];

/** Nobody asked for it: neither a person, nor the program that stands in for one. */
export function isAutomatic({ origin }: { origin: TurnOrigin }): boolean {
  return origin === "task" || origin === "agent" || origin === "timer" || origin === "plugin";
}

export interface Turn {
  id: string;
  startedAt: number;
  origin: TurnOrigin;
  /** The agent or plugin that sent its prompt. */
  from?: string;
  /** It was taken out of the conversation, so later turns were sent without it. */
  rewound?: true;
  /** Its prompt found fault with the work before it. Never stored, but added by `withCorrections`. */
  corrects?: true;
  start: Decision;
  /** The start of the prompt. */
  prompt: string;
  /** The git branch and commit that the client said it was on. */
  branch?: string;
  head?: string;
  /** What happened before its first round. */
  marks: Mark[];
  /** The hooks that ran in a turn with no request. Otherwise they are its first round's. */
  hooks: HookRun[];
  /** Set where the turn ended with no request. */
  end?: Decision;
  ref?: Ref;
}

export const MAIN_THREAD = "main";

export interface Thread {
  id: string;
  agent?: string;
  description?: string;
  /** Left out for a plain subagent. A fork starts with its parent's conversation. */
  role?: "teammate" | "fork" | "workflow";
  /** The part of its workflow that it ran in. */
  phase?: string;
  parentCall?: string;
  start: Decision;
}

/** A teammate that runs as a session of its own. `brief` is the digest of the task that it was started with. */
export interface Teammate {
  name?: string;
  team?: string;
  brief?: string;
}

export interface Counts {
  turns: number;
  /** Rounds of the main thread and of subagents; side requests are not counted. */
  rounds: number;
  toolCalls: number;
  denied: number;
  failed: number;
  subagents: number;
  compactions: number;
  /** Rounds that used tokens of a model with no known price. */
  unpriced: number;
  /** Rounds whose output count is a placeholder. With any, the output tokens and the cost are lower bounds. */
  undercounted: number;
  /** Rounds whose cost rests on the price of a related model. */
  estimated: number;
  /** Rounds that it shares with another session, such as the one it was forked from, and that count there. */
  copied: number;
}

export interface Summary {
  id: string;
  harness: string;
  /** The working folder. */
  project: string | null;
  /** The root of the main checkout on this machine. Null where the folder is not known to be in a repository. */
  repository: string | null;
  /** The root of the checkout or worktree that the session ran in, spelt as its own paths are. */
  root?: string;
  /** The roots of the worktrees that the client made for it, of which it may have entered one midway. */
  worktrees?: string[];
  /** The last git branch that it was on. */
  branch?: string;
  title: string;
  model: string | null;
  version: string | null;
  startedAt: number;
  endedAt: number;
  usage: Usage;
  cost: number | null;
  counts: Counts;
  /** Left out until a session that an older release stored has been derived again. */
  outcome?: OutcomeCounts;
  channels: Channel[];
  /** Left out where there are none. */
  gaps?: Gap[];
  /** Left out where the client is not newer than Reins knows, and nothing in its records is unfamiliar. */
  drift?: Drift;
  /** It came in a bundle. Its project is no folder of this machine, whatever its path. */
  imported?: true;
  /** It is listed, and yet to be derived: its calls, outcome and alerts are not known. No command gives such a one. */
  pending?: true;
  /** Set where it is another session's teammate. */
  teammate?: Teammate;
  /** Its own teammates that are other sessions, each with the call that started it. */
  spawned?: (Teammate & { call: string })[];
}

/** A session as it is replayed. `threads` lists the subagents. */
export interface Session extends Summary {
  turns: Turn[];
  threads: Thread[];
  rounds: Round[];
  alerts: Alert[];
  team?: Team;
}

/** Older clients warm their cache under a session id of its own. That counts in the totals, but is not listed. */
export function hasWork({ counts }: Pick<Summary, "counts">): boolean {
  return counts.turns + counts.rounds > 0;
}
