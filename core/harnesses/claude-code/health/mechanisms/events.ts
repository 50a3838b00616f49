// The events and tools of Claude Code 2.1.328.

import { names } from "../../permissions/shell-programs";

/** The last two are known to later versions only. */
export const EVENTS = names(`PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit
  UserPromptExpansion SessionStart SessionEnd Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact
  PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted
  Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged
  DirectoryAdded MessageDisplay Interrupt PreSkillShellCommand`);

export const TOOL_EVENTS = names("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied");

/** Here exit code 2 stops something, or sends the error stream to the model. */
export const BLOCKING_EVENTS = names(`PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit
  UserPromptExpansion Stop SubagentStop PreCompact TeammateIdle TaskCreated TaskCompleted ConfigChange`);

/** With former names. Other tools exist, so a name that is not here is no fault by itself. */
export const TOOLS = [
  ...names(`Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree
  ExitPlanMode ExitWorktree Glob Grep KillShell LS LSP Monitor MultiEdit NotebookEdit NotebookRead PowerShell Read
  SendMessage Skill SlashCommand Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoRead TodoWrite
  ToolSearch WebFetch WebSearch Workflow Write`),
];

/** The name that differs from the written one only in case and separators. */
export function respelt(written: string, known: Iterable<string>): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  return [...known].find((name) => bare(name) === bare(written));
}
