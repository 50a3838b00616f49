import type { HookRun, RoundKind } from "../../../model/vocabulary";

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
    leads: /^(SessionStart|Setup|UserPrompt|SubagentStart|InstructionsLoaded)/.test(event),
    followsCall: event.startsWith("Post") || undefined,
  };
}

export function changesFiles(tool: string): boolean {
  return /Edit$|^Write$/.test(tool);
}

const PURPOSES: Record<string, string> = {
  auto_mode: "permission classifier",
  hook_prompt: "prompt hook",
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
