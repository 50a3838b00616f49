// The words for things, the same in the terminal and in the browser.

import { formatCost, formatDuration, formatTokens, plural, relativeTo } from "../util/format";
import type { Team } from "./team";
import type {
  Alert,
  Breach,
  Channel,
  CitedRule,
  Decider,
  Decision,
  Fidelity,
  HookOutcome,
  HookRun,
  Mark,
  Piece,
  Round,
  Source,
  SourceKind,
  Summary,
  Thread,
  ToolCall,
  Turn,
  TurnOrigin,
} from "./vocabulary";

export const DECIDER_NAMES: Record<Decider, string> = {
  model: "model",
  rule: "rule",
  human: "person",
  mixed: "model-backed rule",
  host: "SDK host",
  api: "API",
  unknown: "unknown",
};

export const ORIGIN_NAMES: Record<TurnOrigin, string> = {
  human: "You",
  host: "Program",
  task: "Task",
  command: "Command",
  agent: "Agent",
  timer: "Timer",
  plugin: "Plugin",
  unknown: "Prompt",
};

/** Who a turn's prompt is from. */
export function senderOf({ origin, from }: Pick<Turn, "origin" | "from">): string {
  return from ? `${ORIGIN_NAMES[origin]} ${from}` : ORIGIN_NAMES[origin];
}

const ROLE_NAMES = { teammate: "teammate", fork: "fork", workflow: "workflow agent" };

export function roleOf({ role }: Pick<Thread, "role">): string {
  return role ? ROLE_NAMES[role] : "subagent";
}

/** What a subagent is called: a teammate by its name, a workflow's agent by its phase, any other by its type. */
export function threadName({ role, agent, phase }: Thread): string | undefined {
  return role === "fork" ? undefined : role === "workflow" ? phase && `(${phase})` : agent;
}

/** A session's place in its team, and what the team cost. */
export function describeTeam(session: string, { members, cost }: Team): string {
  const own = members.find((member) => member.session === session)?.name;
  const place = own ? `This is the teammate ${own} in` : "This session leads";
  const spent = formatCost(cost, members.filter((member) => member.cost === null).length);
  return `${place} a team of ${members.length} sessions${cost === null ? "" : `, which cost ${spent} in all`}.`;
}

export const REWOUND = "Rewound: later turns were sent without this one";

export const SOURCE_NAMES: Record<SourceKind, string> = {
  unknown: "Not recorded",
  system_prompt: "System prompt",
  tool_definition: "Tools",
  mcp: "MCP",
  instructions: "Instructions",
  memory: "Memory",
  output_style: "Output style",
  skill: "Skills",
  agent: "Agents",
  harness: "Reminders",
  hook: "Hook output",
  summary: "Summary",
  user: "User",
  message: "Messages",
  model: "Model",
  tool_result: "Tool results",
};

export const FIDELITY_NOTES: Record<Fidelity, string> = {
  exact: "The request as it passed the proxy.",
  verified: "Rebuilt from the transcript, and checked against the hashes that the client logged.",
  partial: "Parts of the request were not recorded.",
};

export const HOOK_OUTCOME_NAMES: Record<HookOutcome, string> = {
  passed: "passed",
  blocked: "blocked",
  failed: "failed",
  timed_out: "timed out",
  unknown: "ran",
};

const MECHANISM_NAMES: Record<string, string> = {
  hook: "a hook",
  prompt_hook: "a prompt hook",
  permission_rule: "a permission rule",
  permission_mode: "the permission mode",
  permission_prompt: "the user",
  classifier: "the classifier",
  classifier_unavailable: "auto mode",
  reviewer: "the reviewer model",
  sandbox: "the sandbox",
  can_use_tool: "the SDK host",
  intervention: "an intervention",
  graph_node: "a node of the graph",
  plugin: "a plugin",
  mod: "a mod",
  setting: "a setting",
  no_approver: "the lack of an approver",
};

/** What stopped a call, as a noun phrase. */
export function stopperOf({ mechanism }: Decision): string {
  return MECHANISM_NAMES[mechanism] ?? "something";
}

const END_NAMES: Record<string, string> = {
  end_turn: "The model ended the turn",
  refusal: "The model declined",
  interrupt: "The user interrupted",
  api_error: "An API error ended the turn",
  max_turns: "The round limit ended the turn",
  max_tokens: "The response reached its token limit",
  plugin: "A plugin ended the turn",
  max_budget: "The budget ended the turn",
  unknown: "The turn ended",
  graph_edge: "An edge of the graph ended the turn",
  hook: "A hook ended the turn",
  prompt_hook: "A prompt hook ended the turn",
};

export function describeEnd({ mechanism, overruledBy }: Decision): string {
  if (overruledBy?.mechanism === "goal") return "The model stopped, but the goal's judge sent it back";
  if (overruledBy) return "The model stopped, but a hook sent it back";
  return END_NAMES[mechanism] ?? `Ended by ${mechanism.replaceAll("_", " ")}`;
}

const STARTER_NAMES: Record<string, string> = {
  background_task: "A background task",
  slash_command: "A command",
  auto_compact: "The context limit",
  tool_call: "The model",
  client: "The client",
  message: "Another agent's message",
  timer: "A timer",
  plugin: "A plugin",
  workflow: "A workflow's script",
};

export function describeStart({ by, mechanism }: Decision, what: string): string {
  if (by === "unknown") return `No record says who started ${what}`;
  return `${STARTER_NAMES[mechanism] ?? (by === "host" ? "A program" : "A person")} started ${what}`;
}

export function describeCallDecision({ decision: { by, mechanism }, outcome }: ToolCall): string {
  if (mechanism === "mod" && outcome === "never_ran") return `${DECIDER_NAMES[by]} answered it`;
  if (outcome === "invalid") return "the client found it invalid";
  return by === "unknown"
    ? "unknown"
    : `${DECIDER_NAMES[by]} ${outcome === "ran" || outcome === "pending" ? "allowed" : "stopped"} it`;
}

/** Undefined for a call that simply ran. */
export function callStatus({
  outcome,
  failed,
  check,
}: Pick<ToolCall, "outcome" | "failed" | "check">): string | undefined {
  if (outcome === "ran") return failed ? "failed" : check === "failed" ? "check failed" : undefined;
  return { denied: "denied", invalid: "invalid", never_ran: "never ran", pending: "no result" }[outcome];
}

/** A test, build or lint run that failed, though its command reported no error. */
export function failedQuietly({ check, failed }: ToolCall): boolean {
  return check === "failed" && !failed;
}

/** The marks that hold somebody's words or a command's output, which are shown whole. */
const MARK_LABELS: Partial<Record<Mark["kind"], string>> = {
  steer: "You added",
  queued: "You queued (not seen to be sent)",
  stdout: "Output",
  stderr: "Errors",
  goal: "Goal check",
};

export function markLabel({ kind, from }: Mark): string | undefined {
  return kind === "message" ? `Message from ${from ?? "another agent"}` : MARK_LABELS[kind];
}

/** Older clients warm their cache under a session id of its own. That counts in the totals, but is not listed. */
export function hasWork({ counts }: Pick<Summary, "counts">): boolean {
  return counts.turns + counts.rounds > 0;
}

/** Nobody was asked and nothing stood in the way. */
export function isRoutine({ outcome, decision }: ToolCall): boolean {
  if (decision.by === "unknown") return true;
  return outcome === "ran" && decision.by === "rule" && decision.mechanism !== "hook" && decision.mechanism !== "mod";
}

/** The deny rule that a call ran in spite of. */
export function brokenDenial({ outcome, decision }: ToolCall): CitedRule | undefined {
  return outcome === "ran" ? decision.overrode?.find(({ behavior }) => behavior === "deny") : undefined;
}

/** What mods did to a call besides deciding it, as short phrases. */
export function modNotes({ madeBy, inputBy, resultBy, decision }: ToolCall): string[] {
  const name = ({ plugin }: Source): string => (plugin ? `the ${plugin} mod` : "a mod");
  return [
    madeBy && `made by ${name(madeBy)}`,
    inputBy && `input rewritten by ${name(inputBy)}`,
    resultBy && decision.mechanism !== "mod" && `result given by ${name(resultBy)}`,
  ].filter((note) => typeof note === "string");
}

export function succeeded({ outcome, failed }: ToolCall): boolean {
  return outcome === "ran" && !failed;
}

/** An interruption cancels the hooks that are running, which is logged like a timeout. `end` is that of its round or turn. */
export function hookBroke({ outcome }: HookRun, end: Decision | undefined): boolean {
  return outcome === "failed" || (outcome === "timed_out" && end?.by !== "human");
}

export function hookWentWrong({ outcome }: HookRun): boolean {
  return outcome === "blocked" || outcome === "failed" || outcome === "timed_out";
}

/** Worth a reader's attention. */
export function isNotable(round: Round): boolean {
  return (
    round.state === "failed" ||
    round.kind === "compaction" ||
    round.retries.length > 0 ||
    round.breaches?.some(({ isRepeat }) => !isRepeat) ||
    round.toolCalls.some(
      (call) =>
        call.failed ||
        call.check === "failed" ||
        call.decision.said ||
        brokenDenial(call) ||
        (call.outcome !== "ran" && call.outcome !== "pending"),
    ) ||
    round.hooks.some(hookWentWrong) ||
    round.marks.some(isNotableMark) ||
    (round.end !== undefined && (round.end.overruledBy !== undefined || !isPlainEnd(round.end)))
  );
}

export function isNotableMark({ kind }: Mark): boolean {
  return kind === "compaction" || kind === "steer";
}

export function isPlainEnd({ mechanism }: Decision): boolean {
  return mechanism === "end_turn" || mechanism === "unknown";
}

/** For its prompt, or for what came before its first round. */
export function isNotableTurn({ end, rewound, corrects, marks, hooks }: Turn): boolean {
  return Boolean(
    (end && !isPlainEnd(end)) || rewound || corrects || marks.some(isNotableMark) || hooks.some(hookWentWrong),
  );
}

export const CORRECTS = "Corrects the work before it";

export function describeBreach({ rule: { path, line }, times: count }: Breach): string {
  return `Broke ${path}:${line}${count ? ` ${times(count)}, first here` : ""}`;
}

/** Apart, as the timeline numbers a subagent's rounds under the round that started it. */
export function describeRounds(rounds: Round[]): string {
  const delegated = rounds.filter(({ kind }) => kind === "subagent");
  const main = rounds.filter(({ kind }) => kind === "main").length;
  if (main === 0 || delegated.length === 0) return plural(main + delegated.length, "round");
  const agents = new Set(delegated.map(({ thread }) => thread)).size;
  return `${plural(main, "round")} + ${delegated.length} in ${plural(agents, "subagent")}`;
}

/** One line has no room for Markdown's marks. */
export function withoutMarks(text: string): string {
  return text.replace(/\*\*|`|(?<=^| )#{1,4} /g, "");
}

/** What a round said, or what it was for. */
export function roundTitle({ kind, purpose, state, error, text, toolCalls }: Round): string {
  if (kind === "compaction") return "Summarised the conversation";
  if (kind === "auxiliary") return `Side request${purpose ? `: ${purpose}` : ""}`;
  if (text || toolCalls.length > 0) return withoutMarks(text);
  return state === "waiting" ? "No response yet" : (error ?? "No text");
}

/** The file and line, or else the hook's command. */
export function placeOf(
  { path, line, lineIn, hook }: Omit<Source, "kind">,
  project: string | null,
): string | undefined {
  if (!path) return hook;
  return relativeTo(project, path) + (line === undefined ? "" : `:${lineIn === "sent_text" ? "~" : ""}${line}`);
}

export function pieceTitle({ source, label, reason }: Piece, project: string | null): string {
  return [SOURCE_NAMES[source.kind], placeOf(source, project) ?? label, reason].filter(Boolean).join(" · ");
}

const CHANNEL_NAMES: Record<Channel, string> = {
  wire: "proxy",
  otel: "telemetry",
  hooks: "hooks",
  transcript: "transcripts",
};

/** What a channel is called within a line of text. */
export const channelName = (channel: Channel): string => CHANNEL_NAMES[channel];

/** The label of evidence that is only another detector's account of the same loop. */
export const ALSO = "Also";

export function isOpen({ level, silenced }: Alert): boolean {
  return level === "alert" && !silenced;
}

/** What it cost and how it stands, as short phrases. */
export function figuresOf({ rounds, spent, ended, known }: Alert): string[] {
  return [
    rounds.length > 1 && plural(rounds.length, "round"),
    spent && spent.tokens > 0 && `${formatTokens(spent.tokens)} tokens`,
    spent && spent.cost !== null && formatCost(spent.cost, 0, spent.estimated),
    ended !== undefined && (ended ? "it ended" : "it had not ended by the last round"),
    known?.wasInWindow !== undefined && `its text was ${known.wasInWindow ? "" : "not "}in the window`,
  ].filter((phrase) => typeof phrase === "string");
}

/** By this opening, the replay knows the text for Reins' own. */
export const GUARD_OPENING = "Reins loop guard:";

export const GUARD_SOURCE: Source = { kind: "hook", hook: "reins run --guard" };

/** The kinds of alert that health checks or lessons take up too. */
export const HOOK_OUTPUT_UNSEEN = "hook-output-unseen";
export const HOOK_BLOCKS_ALL = "hook-blocks-all";

/** What a call waited for, where that is worth a word beside its own time. */
export function describeWait({ waitedMs = 0, heldMs }: ToolCall): string | undefined {
  if (waitedMs >= 1000) return `waited ${formatDuration(waitedMs)}`;
  return heldMs === undefined ? undefined : `held up ${formatDuration(heldMs)}`;
}

/** How a text's source is known. A line that was taken from git is that commit's, and may have moved since. */
export function basisOf({ certainty, source: { commit } }: { certainty: string; source: Source }): string {
  return certainty === "inferred" && commit ? `inferred from commit ${commit.slice(0, 7)}` : certainty;
}

export function times(count: number): string {
  return count === 1 ? "once" : count === 2 ? "twice" : `${count} times`;
}
