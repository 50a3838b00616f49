// The words for a replay's turns, threads, rounds and calls, the same in the terminal and in the browser.

import { formatDuration, plural, withoutMarks } from "../util/format";
import type { ToolCall } from "./calls";
import type { Mark, Round } from "./rounds";
import type { Thread, Turn, TurnOrigin } from "./session";
import type { Source } from "./sources";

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

export const REWOUND = "Rewound: later turns were sent without this one";

/** Undefined for a call that simply ran. */
export function callStatus({
  outcome,
  failed,
  check,
}: Pick<ToolCall, "outcome" | "failed" | "check">): string | undefined {
  if (outcome === "ran") return failed ? "failed" : check === "failed" ? "check failed" : undefined;
  return { denied: "denied", invalid: "invalid", never_ran: "never ran", pending: "no result" }[outcome];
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

/** What mods did to a call besides deciding it, as short phrases. */
export function modNotes({ madeBy, inputBy, resultBy, decision }: ToolCall): string[] {
  const name = ({ plugin }: Source): string => (plugin ? `the ${plugin} mod` : "a mod");
  return [
    madeBy && `made by ${name(madeBy)}`,
    inputBy && `input rewritten by ${name(inputBy)}`,
    resultBy && decision.mechanism !== "mod" && `result given by ${name(resultBy)}`,
  ].filter((note) => typeof note === "string");
}

export const CORRECTS = "Corrects the work before it";

/** Apart, as the timeline numbers a subagent's rounds under the round that started it. */
export function describeRounds(rounds: Round[]): string {
  const delegated = rounds.filter(({ kind }) => kind === "subagent");
  const main = rounds.filter(({ kind }) => kind === "main").length;
  if (main === 0 || delegated.length === 0) return plural(main + delegated.length, "round");
  const agents = new Set(delegated.map(({ thread }) => thread)).size;
  return `${plural(main, "round")} + ${delegated.length} in ${plural(agents, "subagent")}`;
}

/** What a round said, or what it was for. */
export function roundTitle({ kind, purpose, state, error, text, toolCalls }: Round): string {
  if (kind === "compaction") return "Summarised the conversation";
  if (kind === "auxiliary") return `Side request${purpose ? `: ${purpose}` : ""}`;
  if (text || toolCalls.length > 0) return withoutMarks(text);
  return state === "waiting" ? "No response yet" : (error ?? "No text");
}

/** What a call waited for, where that is worth a word beside its own time. */
export function describeWait({ waitedMs = 0, heldMs }: ToolCall): string | undefined {
  if (waitedMs >= 1000) return `waited ${formatDuration(waitedMs)}`;
  return heldMs === undefined ? undefined : `held up ${formatDuration(heldMs)}`;
}
