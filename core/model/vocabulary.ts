// The words that every harness is translated into. Screens, queries and the `--json` output know only these.

import type { Action } from "./actions";
import type { Effects, OutcomeCounts } from "./effects";
import type { Team } from "./team";

export const CHANNELS = ["wire", "otel", "hooks", "transcript"] as const;
export type Channel = (typeof CHANNELS)[number];

export type Certainty = "reported" | "inferred";

/** `input` leaves out cached tokens. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** In the order in which a window is drawn: what stays put first, what grows last. */
export const SOURCE_KINDS = [
  "unknown",
  "system_prompt",
  "tool_definition",
  "mcp",
  "instructions",
  "memory",
  "output_style",
  "skill",
  "agent",
  "harness",
  "hook",
  "summary",
  "user",
  "message",
  "model",
  "tool_result",
] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];
export type SourceSizes = Partial<Record<SourceKind, number>>;

/** Text that the harness puts before the model, as opposed to the conversation itself. */
export function isStanding(kind: SourceKind): boolean {
  return !["user", "message", "model", "tool_result", "summary", "unknown"].includes(kind);
}

export interface Source {
  kind: SourceKind;
  path?: string;
  /** In the file as it was then, unless `lineIn` says otherwise. */
  line?: number;
  /** No copy was taken at the time: the line is counted in git's version, in a later copy, or in the text that was sent. */
  lineIn?: "git" | "later_copy" | "sent_text";
  /** With `git`: the last commit to have changed the file by then. */
  commit?: string;
  /** The hook's command. */
  hook?: string;
  /** The name of the plugin that it comes from. */
  plugin?: string;
}

export type Decider = "model" | "rule" | "human" | "mixed" | "host" | "api" | "unknown";

export interface CitedRule {
  /** As written. */
  rule: string;
  behavior: "allow" | "ask" | "deny";
  source: Source;
  /** The part of a compound command that it matched. */
  part?: string;
}

export interface Decision {
  by: Decider;
  mechanism: string;
  /** Of its least certain part. Which rule matched is always inferred. */
  certainty: Certainty;
  /** The first of `rules`. */
  rule?: string;
  /** Where that rule, or the deciding hook, is defined. */
  source?: Source;
  /** What is known about it, as a sentence. */
  detail?: string;
  /** What the client itself said, where only the rule or hook is inferred. */
  reported?: string;
  /** Why no rule is named, or why the one that is may not be it. */
  doubt?: string;
  /** The settings of the time are on record, and by them the client would have decided otherwise. */
  contradicted?: true;
  /** The rules that matched, and those that matched too but lost. */
  rules?: CitedRule[];
  overrode?: CitedRule[];
  /** The hooks of which it was one. */
  candidates?: Source[];
  /** What a person typed when refusing, approving or answering the call. */
  said?: string;
  /** Why approval was needed. */
  asked?: string;
  /** The permission mode at the time. */
  mode?: string;
  /** What the sandbox did, as a sentence. */
  sandbox?: string;
  /** Who sent the model back to work after it had ended its turn. */
  overruledBy?: Decision;
}

export const UNKNOWN_DECISION: Decision = { by: "unknown", mechanism: "unknown", certainty: "inferred" };

/** One fact within one piece of evidence. Large texts are kept only there, and read when someone looks. */
export type Ref = [evidence: number, fact: number];

export type Outcome = "ran" | "denied" | "invalid" | "never_ran" | "pending";

/** A commit that a call made, as its result tells of it. */
export interface MadeCommit {
  /** Or its start. */
  hash: string;
  branch?: string;
  subject?: string;
}

export interface ToolCall {
  id: string;
  tool: string;
  /** The command, path or query, on one line. */
  target: string;
  outcome: Outcome;
  /** It ran and reported an error. */
  failed: boolean;
  /** Of a test, build or lint run, whatever its exit code. Left out where that cannot be told. */
  check?: "passed" | "failed";
  commits?: MadeCommit[];
  effects?: Effects;
  /** It only reads, lists or searches. */
  reads?: true;
  decision: Decision;
  /** The tool's own time, less the waits that the records show. Left out where they leave it open. */
  durationMs?: number;
  /** The call that made it, such as a script. It follows that call in its round's list. */
  parent?: string;
  /** Set where a mod made the call, changed its input, or gave the result that the model got. */
  madeBy?: Source;
  inputBy?: Source;
  resultBy?: Source;
  /** The subagent thread that it started, or the first of several. */
  thread?: string;
  /** How long it waited for a person. */
  waitedMs?: number;
  /** How long it was held up before it ran, where no record says by what. */
  heldMs?: number;
  /** `rewrittenInput` is set where it ran with other input than the model's, `ownOutput` where a hook saw its output. */
  refs: { input?: Ref; result?: Ref; fullOutput?: Ref; rewrittenInput?: Ref; ownOutput?: Ref; patch?: Ref };
}

export type HookOutcome = "passed" | "blocked" | "failed" | "timed_out" | "unknown";

export interface HookRun {
  event: string;
  /** The event alone, where `event` also names what the hook matched. */
  occasion?: string;
  /** It ran after its call, not before. */
  followsCall?: boolean;
  command?: string;
  call?: string;
  outcome: HookOutcome;
  exitCode?: number;
  durationMs?: number;
  /** Set where the channel gives one result for several hooks. */
  count?: number;
  /** What it said about its call, and what of the call it replaced. */
  verdict?: "allow" | "ask" | "deny";
  rewrites?: "input" | "output";
  /** It told the client to end the turn. */
  halts?: boolean;
  /** It ran before its round's request, not after. */
  leads: boolean;
  ref: Ref;
}

/**
 * A `steer` was typed during the turn, and so was a `queued` one, but no record shows that the model got it. `stdout` and
 * `stderr` are of a command that a person ran. A `step` is one that a program took, such as an edge in a graph. A
 * `message` came from another agent, and a `goal` is a model's verdict on whether the session's goal is met.
 */
export const MARK_KINDS = [
  "compaction",
  "steer",
  "queued",
  "stdout",
  "stderr",
  "mode",
  "notice",
  "step",
  "message",
  "goal",
] as const;

/** Something that happened between rounds. */
export interface Mark {
  kind: (typeof MARK_KINDS)[number];
  /** Whole, but for a notice. */
  text: string;
  /** Who started a compaction, or decided a step or a goal. */
  start?: Decision;
  /** Who sent a message. */
  from?: string;
  goal?: { condition: string; met: boolean };
}

/** A failed attempt at the request that a round then repeated. */
export interface Retry {
  id: string;
  status?: number;
  error?: string;
  usage?: Usage;
  refs: { request?: Ref };
}

export type RoundKind = "main" | "subagent" | "compaction" | "auxiliary";
/** As opposed to a compaction or a side request. */
export function inAgentLoop({ kind }: { kind: RoundKind }): boolean {
  return kind === "main" || kind === "subagent";
}

/** The purpose of a request that only fills the cache. */
export const WARM_UP = "cache warm-up";

export type Fidelity = "exact" | "verified" | "partial";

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

/** A price for each kind of token. */
export interface Rates extends Usage {
  longCacheWrite: number;
}

/** How tokens are priced, where that is not at their model's list price. */
export interface Pricing {
  /** At this model's list price, or at these US dollars a million. */
  like?: string;
  rates?: Rates;
  /** And then so many times that, as in fast mode. */
  factor?: number;
  estimated?: true;
}

export interface Round {
  id: string;
  kind: RoundKind;
  /** What a side request was for. */
  purpose?: string;
  fidelity: Fidelity;
  thread: string;
  turn?: string;
  model?: string;
  startedAt: number;
  durationMs?: number;
  state: "answered" | "failed" | "waiting";
  stopReason?: string;
  status?: number;
  error?: string;
  usage?: Usage;
  /** The client logged a placeholder for `usage.output`, so that and `cost` are lower bounds. */
  undercounted?: true;
  /** US dollars, retries included. Null where the model has no known price. */
  cost: number | null;
  /** `cost` rests on the price of a related model. */
  estimated?: true;
  /** What the client says that the last attempt cost. */
  reportedCost?: number;
  /** What Reins makes of the same from list prices. Set only where the two should agree. */
  computedCost?: number;
  pricing?: Pricing;
  /** The part of `usage.cacheWrite` that is kept for an hour. */
  longCacheWrite?: number;
  /** How many messages its request had, and whether they only add to those of the round before it in its thread. */
  history?: { length: number; extends: boolean };
  /** Set where its record lacks the instruction files: they are inferred from the files as they were at this time. */
  instructionsAt?: number;
  /** Estimated input tokens by source. */
  window: SourceSizes;
  /** The start of what the model said. */
  text: string;
  toolCalls: ToolCall[];
  hooks: HookRun[];
  retries: Retry[];
  /** What happened after this round and before the next. */
  marks: Mark[];
  /** The project's rules that it broke. They are never stored, but added by `withBreaches` when someone looks. */
  breaches?: Breach[];
  /** Who started a compaction. */
  start?: Decision;
  end?: Decision;
  channels: Channel[];
  /** `logged` are the transcript's records of its request. */
  refs: { request?: Ref; logged: Ref[]; output: Ref[]; evidence: Ref[] };
}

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

export interface Alert {
  /** It stays the same while the alert grows, and when the session is derived again. */
  id: string;
  family: "loop" | "pitfall";
  kind: string;
  /** A note is for what is normal most of the time. */
  level: "note" | "alert";
  /** What happened, as one sentence. */
  message: string;
  /** What to do about it. */
  advice: string;
  /** The round at which there was first enough to raise it, and that round's start. */
  round: string;
  at: number;
  /** All the rounds and tool calls that it covers. */
  rounds: string[];
  calls?: string[];
  /** What was repeated or found, in short excerpts. */
  evidence: { label: string; text: string }[];
  /** The file or hook that it is about. */
  source?: Source;
  /** Of a loop: what its rounds used, and whether the agent got out of it. */
  spent?: { tokens: number; cost: number | null; estimated?: true };
  ended?: boolean;
  /** Of a pitfall that the project has written down. `wasInWindow` is left out where that cannot be told. */
  known?: { name: string; wasInWindow?: boolean };
  /** The user has put it, or its whole kind, aside. */
  silenced?: "dismissed" | "muted";
}

/** An alert as it is listed beside those of other sessions. */
export interface ListedAlert extends Alert {
  session: Pick<Summary, "id" | "title" | "project" | "repository">;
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

/** Something that a session's replay lacks. */
export interface Gap {
  cause: "too_large" | "dropped" | "crashed" | "unsaved" | "killed" | "unreadable" | "detector_failed";
  channel?: Channel;
  count: number;
  /** What is missing and why, as a sentence. */
  message: string;
  /** Of its being this session's. */
  certainty: Certainty;
  at?: number;
  /** The last numbered round that started before it. */
  after?: string;
}

export type DriftKind = "message" | "hash" | "decision" | "cost" | "text" | "row";

/** One way in which a client's records differ from what Reins expects. */
export interface DriftSign {
  kind: DriftKind;
  /** The kind of row or reminder, or the model. */
  name?: string;
  count: number;
  /** Of the client at the time. */
  version?: string;
  /** Where it first shows. */
  round?: string;
}

export interface Drift {
  client: string;
  /** The last that worked on the session. */
  version?: string;
  /** The last version that Reins was tested with, where this one is newer. */
  newerThan?: string;
  signs: DriftSign[];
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

export interface Piece {
  text: string;
  source: Source;
  certainty: Certainty;
  /** Where in the request it stands. */
  part: "system" | "tools" | "messages";
  /** Its message's position. */
  message?: number;
  /** A tool's name, or the kind of block or reminder. */
  label?: string;
  /** Set where the piece is a tool call by the model. */
  action?: Action;
  /** The call that it is, or is the result of, or was appended to the result of. */
  call?: string;
  /** Equal for neighbouring pieces of one file, list or block. */
  group: number;
  /** Why it was loaded, as a phrase. */
  reason?: string;
  /** The round in which it entered the window. */
  entered?: string;
}

export interface Context {
  fidelity: Fidelity;
  /** What a `partial` context lacks. */
  missing?: string;
  system: unknown;
  tools: unknown[];
  /** In the wire protocol's shape. */
  messages: unknown[];
  pieces: Piece[];
}

export type TracedContext = Context & { isWhole: boolean };

export function decided(by: Decider, mechanism: string, certainty: Certainty, detail?: string): Decision {
  return { by, mechanism, certainty, detail };
}

export function interruption(certainty: Certainty): Decision {
  return decided("human", "interrupt", certainty, "The user interrupted.");
}

export function apiError(certainty: Certainty, detail: string | undefined): Decision {
  return decided("api", "api_error", certainty, detail);
}

export function compactionStart(trigger: unknown): Decision | undefined {
  if (trigger === "auto") return { by: "rule", mechanism: "auto_compact", certainty: "reported" };
  return trigger === "manual" ? { by: "human", mechanism: "slash_command", certainty: "reported" } : undefined;
}
