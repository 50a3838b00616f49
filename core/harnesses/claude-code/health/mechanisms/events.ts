// The events and tools of Claude Code 2.1.358.

import { names } from "../../permissions/shell-programs";

const COMMON_FIELDS = `session_id transcript_path cwd hook_event_name prompt_id permission_mode agent_id agent_type effort
  model context_window`;
const CALL = "tool_name tool_input tool_use_id mcp_server";
const STOP = "stop_hook_active last_assistant_message background_tasks session_crons";
const TASK = "task_id task_subject task_description teammate_name team_name";

/** What each event's input may hold besides the common fields. Undefined where that is not known. */
const OWN_FIELDS: Record<string, string | undefined> = {
  PreToolUse: CALL,
  PostToolUse: `${CALL} tool_response duration_ms`,
  PostToolUseFailure: `${CALL} error is_interrupt duration_ms`,
  PostToolBatch: "tool_calls",
  Notification: "message title notification_type",
  UserPromptSubmit: "prompt source session_title attachments",
  UserPromptExpansion: "expansion_type command_name command_args command_source prompt",
  SessionStart: `source session_title seconds_since_last_response context_tokens prompt_cache_likely_expired
    estimated_cache_write_usd`,
  SessionEnd: "reason",
  Stop: STOP,
  StopFailure: "error error_details last_assistant_message",
  Interrupt: "source reason via",
  SubagentStart: "agent_id agent_type",
  SubagentStop: `${STOP} agent_id agent_type agent_transcript_path`,
  PreCompact: "trigger custom_instructions",
  PostCompact: "trigger compact_summary",
  PreModelSwitch: undefined,
  PostModelSwitch: undefined,
  PermissionRequest: "tool_name tool_input mcp_server permission_suggestions",
  PermissionDenied: `${CALL} reason`,
  Setup: "trigger",
  TeammateIdle: "teammate_name team_name",
  TaskCreated: TASK,
  TaskCompleted: TASK,
  Elicitation: "mcp_server_name message mode url elicitation_id requested_schema",
  ElicitationResult: "mcp_server_name elicitation_id mode action content",
  ConfigChange: "source file_path",
  WorktreeCreate: "name",
  WorktreeRemove: "worktree_path",
  InstructionsLoaded: "file_path memory_type load_reason globs trigger_file_path parent_file_path",
  CwdChanged: "old_cwd new_cwd",
  FileChanged: "file_path event",
  DirectoryAdded: "directory source",
  MessageDisplay: "turn_id message_id index final delta",
  PreSkillShellCommand: "tool_name tool_input tool_use_id command_name command_source invoked_by",
};

export const EVENTS = new Set(Object.keys(OWN_FIELDS));

/** The fields that an event's input may hold. */
export function fieldsOf(event: string): Set<string> | undefined {
  const own = OWN_FIELDS[event];
  return own === undefined ? undefined : names(`${COMMON_FIELDS} ${own}`);
}

export const TOOL_EVENTS = names("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied");

/** Here exit code 2 stops something, or sends the error stream to the model. */
export const BLOCKING_EVENTS = names(`PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit
  UserPromptExpansion Stop SubagentStop PreCompact TeammateIdle TaskCreated TaskCompleted ConfigChange`);

/** With former names. Other tools exist, so a name that is not here is no fault by itself. */
export const TOOLS = [
  ...names(`Agent Artifact AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell ListAgents ListMcpResourcesTool LS LSP Monitor MultiEdit
  NotebookEdit NotebookRead PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings
  ScheduleWakeup SendMessage Skill SlashCommand Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoRead
  TodoWrite ToolSearch WebFetch WebSearch Workflow Write`),
];

/** The name that differs from the written one only in case and separators. */
export function respelt(written: string, known: Iterable<string>): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  return [...known].find((name) => bare(name) === bare(written));
}
