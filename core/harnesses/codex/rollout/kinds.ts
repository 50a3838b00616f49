// The kinds of row that Codex has ever kept in a rollout. Any other is a sign of drift.

import type { Claim } from "../../../model/claims";
import { unknownRow } from "../../../protocols/wire/claims";
import { type JsonObject, object } from "../../../util/json";
import { wordSet } from "../../../util/text";

const ROWS = wordSet(`
  session_meta turn_context world_state compacted retained_context token_usage_record dynamic_tools_updated
  inter_agent_communication inter_agent_communication_metadata security_risk_score realtime_item`);

const ITEMS = wordSet(`
  message agent_message reasoning additional_tools configuration_update ghost_snapshot other
  function_call function_call_output custom_tool_call custom_tool_call_output tool_search_call tool_search_output
  local_shell_call web_search_call image_generation_call
  compaction compaction_summary compaction_trigger context_compaction`);

const EVENTS = wordSet(`
  task_started task_complete turn_aborted error token_count raw_response_completed context_compacted
  user_message agent_message agent_reasoning agent_reasoning_raw_content entered_review_mode exited_review_mode
  thread_name_updated thread_goal_updated thread_settings_applied thread_rolled_back undo_completed
  exec_command_end patch_apply_end mcp_tool_call_end web_search_end image_generation_end view_image_tool_call
  dynamic_tool_call_request dynamic_tool_call_response guardian_assessment sub_agent_activity
  collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end`);

const COMPLETED = wordSet(`
  UserMessage AgentMessage Reasoning Plan HookPrompt ContextCompaction EnteredReviewMode ExitedReviewMode Extension
  CommandExecution FileChange McpToolCall DynamicToolCall FunctionCallOutput WebSearch ImageView ImageGeneration
  CollabAgentToolCall SubAgentActivity`);

export function unknownInRollout(type: string, payload: JsonObject): Claim[] {
  const among = (known: Set<unknown>, kind: unknown, within: unknown): Claim[] =>
    known.has(kind) ? [] : [unknownRow(`${within}/${kind}`, "role" in payload)];
  if (type === "response_item") return among(ITEMS, payload.type ?? "message", type);
  if (type !== "event_msg") return ROWS.has(type) ? [] : [unknownRow(type, "role" in payload)];
  if (payload.type === "item_completed") return among(COMPLETED, object(payload.item).type, payload.type);
  return among(EVENTS, payload.type, type);
}
