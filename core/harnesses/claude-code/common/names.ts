import type { ClaimOf } from "../../../model/claims";
import type { HookRun } from "../../../model/hook-runs";
import type { RoundKind } from "../../../model/rounds";
import type { Thread } from "../../../model/session";

export const CLAUDE_CODE = "claude-code";
export const HOOK_PATH = `/hooks/${CLAUDE_CODE}`;

/** The exit code with which a hook blocks. */
export const BLOCKING_EXIT = 2;

/** Both kinds of hook that Reins installs name its path. They are no part of the user's harness. */
export function isReinsHook(command: string | undefined): boolean {
  return command?.includes(HOOK_PATH) ?? false;
}

/** When a hook runs, by its event, which may be written `Event:Tool`. */
export function hookTiming(event: string): Pick<HookRun, "occasion" | "leads" | "followsCall"> {
  return {
    occasion: event.split(":", 1).join(),
    leads: /^(SessionStart|Setup|UserPrompt|SubagentStart|InstructionsLoaded|prompt\.)/.test(event),
    followsCall: event.startsWith("Post") || undefined,
  };
}

/** Making one takes 9 ms, which the hook of enforced rules would pay at every call. */
let byNumber: Intl.Collator | undefined;

export function isFromVersion(version: unknown, first: string): boolean {
  byNumber ??= new Intl.Collator("en", { numeric: true });
  return typeof version === "string" && byNumber.compare(version, first) >= 0;
}

/** A call that a mod made, and not the model. */
export const isModsCall = (id: string | undefined): boolean => id?.startsWith("toolu_plugin_") ?? false;

/** A mod's events have a dot in their names, as `tool.call` has. */
export const isModEvent = (event: unknown): boolean => /^[a-z]+\.\w+$/.test(String(event));

export function changesFiles(tool: string): boolean {
  return /Edit$|^Write$/.test(tool);
}

/** Their `prompt` starts a turn later. */
export const SCHEDULING_TOOLS = ["CronCreate", "ScheduleWakeup"];

/** A workflow's run, in the path of its agents' logs. */
export const runIn = (path: string | undefined): string | undefined =>
  path?.match(/[\\/]subagents[\\/]workflows[\\/]([^\\/\s]+)/)?.[1];

const ROLES: Record<string, Thread["role"]> = { teammate: "teammate", fork: "fork", "workflow-subagent": "workflow" };

/** What a subagent's type says of it. A teammate's id is NAME@TEAM. */
export function threadClaim(type: string | undefined, id?: string): ClaimOf<"thread"> {
  const name = nameInId(id);
  if (name) return { type: "thread", agent: name, role: "teammate" };
  return { type: "thread", agent: type === "custom" ? undefined : type, role: ROLES[type ?? ""] };
}

export const nameInId = (id: string | undefined): string | undefined => id?.match(/^(.+)@[^@]+$/)?.[1];

const PURPOSES: Record<string, string> = {
  auto_mode: "permission classifier",
  hook_prompt: "prompt hook",
  plugin_model_complete: "a mod's own request",
  prompt_suggestion: "prompt suggestion",
  rename_generate_name: "session title",
  generate_session_title: "session title",
};

/** What a request was for, by the client's `query_source`. */
export function kindOfQuery(source: string | undefined): { kind?: RoundKind; purpose?: string } {
  if (source === undefined) return {};
  if (source === "sdk" || source.startsWith("repl_main_thread")) return { kind: "main" };
  if (/^agent[:.]/.test(source)) return { kind: "subagent" };
  if (source === "compact") return { kind: "compaction" };
  return { kind: "auxiliary", purpose: PURPOSES[source] ?? source.replaceAll("_", " ") };
}

/** The paths under which the client's flags, and settings given as a flag's value, are recorded. */
export const COMMAND_LINE = "command line";
export const INLINE_SETTINGS = "--settings";
