// The kinds of row that Reins knows, whether or not it needs them. Any other is a sign of drift.

import type { Claim } from "../../../model/claims";
import { unknownRow } from "../../../protocols/wire/claims";
import { isObject, type JsonObject, object, text } from "../../../util/json";
import { wordSet } from "../../../util/text";

const ROWS = wordSet(`
  user assistant attachment system progress summary queue-operation custom-title ai-title last-prompt tag pr-link
  api-request api-request-shape api-request-blob api-request-route call-started declined-call fork-context-ref
  agent-name agent-color agent-setting mode permission-mode repl-mode memory-mode bridge-session atis-latch
  worktree-state relocated cost-state tools-used content-replacement
  file-history-snapshot file-history-delta attribution-snapshot`);

const SYSTEM_ROWS = wordSet(`
  api_error api_metrics compact_boundary microcompact_boundary stop_hook_summary local_command informational
  turn_duration bridge_status away_summary scheduled_task_fire memory_saved agents_killed permission_retry
  file_snapshot model_refusal_fallback model_refusal_no_fallback`);

const PROGRESS_ROWS = wordSet(`
  agent_progress bash_progress powershell_progress hook_progress mcp_progress skill_progress waiting_for_task
  query_update search_results_received`);

const ATTACHMENTS = wordSet(`
  hook_success hook_additional_context hook_system_message hook_permission_decision hook_blocking_error hook_cancelled
  hook_stopped_continuation hook_non_blocking_error hook_error_during_execution hook_deferred_tool async_hook_response
  instructions nested_memory context_sections relevant_memories memory_update output_style output_style_instructions
  skill_listing invoked_skills dynamic_skill agent_listing_delta agent_mention mcp_instructions_delta mcp_resource
  deferred_tools_delta deferred_tools_record command_permissions prompt_snapshot plugin_note queued_command
  environment model date date_change session_context remote_session_change sandbox_instructions
  file directory already_read_file compact_file_reference pdf_reference edited_text_file edited_image_file
  read_truncation_notice opened_file_in_ide selected_lines_in_ide diagnostics
  plan_mode plan_mode_exit plan_mode_reentry plan_file_reference verify_plan_reminder auto_mode auto_mode_exit
  ultrathink_effort ultra_effort_enter ultra_effort_exit thinking_drop thinking_stripped advisor_stripped
  todo_reminder task_reminder task_status task_progress silent_turn_reminder critical_system_reminder
  compaction_reminder context_efficiency total_tokens_reminder token_usage output_token_usage budget_usd
  max_turns_reached goal_status structured_output team_context teammate_mailbox teammate_shutdown_batch`);

/** A stream's system rows go by their subtype. */
const STREAM_ROWS = wordSet(`
  user assistant attachment result stream_event init status compact_boundary informational notification api_retry
  hook_started hook_progress hook_response stop_hook_summary permission_denied tool_progress tool_use_summary
  task_started task_updated task_progress task_notification background_tasks_changed thinking_tokens
  command_lifecycle commands_changed local_command_output control_request_progress elicitation_complete
  model_refusal_fallback model_refusal_no_fallback rate_limit_event auth_status plugin_install prompt_suggestion
  session_state_changed session_writes_lost conversation_reset worker_shutting_down files_persisted memory_recall
  mirror_error ui_invalidate vcs_state_changed`);

export function isKnownAttachment({ type }: JsonObject): boolean {
  return ATTACHMENTS.has(type);
}

function unknownKind({ type, subtype, attachment, data }: JsonObject): string | undefined {
  const among = (known: Set<unknown>, kind: unknown): string | undefined =>
    known.has(kind) ? undefined : `${type}/${text(kind) ?? "?"}`;
  if (type === "attachment") return among(ATTACHMENTS, object(attachment).type);
  if (type === "progress") return among(PROGRESS_ROWS, object(data).type);
  // Version 1 has no subtypes.
  if (type === "system" && subtype !== undefined) return among(SYSTEM_ROWS, subtype);
  return ROWS.has(type) ? undefined : text(type);
}

const holdsMessage = ({ uuid, message }: JsonObject): boolean => uuid !== undefined && isObject(message);

export function unknownInTranscript(row: JsonObject): Claim[] {
  const kind = unknownKind(row);
  return kind ? [unknownRow(kind, holdsMessage(row))] : [];
}

export function unknownInStream(row: JsonObject, kind = "system"): Claim[] {
  return STREAM_ROWS.has(kind) ? [] : [unknownRow(kind, holdsMessage(row))];
}
