// The kinds of row of which Reins makes nothing, and why. All are kept as evidence.

const REASONS = {
  "the state of the client's own screen": [
    "last-prompt",
    "agent-name",
    "agent-color",
    "agent-setting",
    "tag",
    "bridge-session",
    "atis-latch",
    "worktree-state",
    "system/bridge_status",
    "system/away_summary",
    "attachment/goal_status",
    "session.info",
  ],
  "the permission mode, which each prompt's row gives too": ["mode", "permission-mode"],
  "bookkeeping for undoing edits and for attribution": [
    "file-history-snapshot",
    "file-history-delta",
    "attribution-snapshot",
  ],
  "a total that Reins works out from the rounds": ["tools-used", "system/turn_duration"],
  "the output of a slash command, which is read unless it is empty": ["system/local_command"],
  "the end of a round, which its response and results show": ["assistant.turn_end"],
  "a link that the result of the call which made it holds too": ["pr-link"],
  "progress of a call, whose result has all its output": [
    "progress/bash_progress",
    "progress/mcp_progress",
    "progress/waiting_for_task",
    "progress/query_update",
    "progress/search_results_received",
  ],
  "the start of a hook, with neither its outcome nor its output": ["progress/hook_progress"],
  "what a reminder was made from, in versions that do not log its words": [
    "attachment/task_reminder",
    "attachment/todo_reminder",
    "attachment/diagnostics",
    "attachment/opened_file_in_ide",
    "attachment/auto_mode",
    "attachment/plan_mode",
    "attachment/plan_mode_exit",
    "attachment/plan_mode_reentry",
    "attachment/date_change",
    "attachment/command_permissions",
    "attachment/ultra_effort_enter",
    "attachment/compact_file_reference",
  ],
  "a copy, for the screen, of a row that Reins reads": [
    "event_msg/agent_message",
    "event_msg/agent_reasoning",
    "event_msg/context_compacted",
    "event_msg/web_search_end",
  ],
};

export const UNUSED_ROWS = new Map(
  Object.entries(REASONS).flatMap(([reason, kinds]) => kinds.map((kind) => [kind, reason])),
);

export function kindOf({ type, subtype, attachment, payload, data }) {
  const detail = subtype ?? attachment?.type ?? payload?.type ?? (type === "progress" ? data?.type : undefined);
  return detail ? `${type}/${detail}` : String(type);
}
