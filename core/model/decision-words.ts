// The words for decisions, the same in the terminal and in the browser.

import type { ToolCall } from "./calls";
import type { Decider, Decision } from "./decisions";

export const DECIDER_NAMES: Record<Decider, string> = {
  model: "model",
  rule: "rule",
  human: "person",
  mixed: "model-backed rule",
  host: "SDK host",
  api: "API",
  unknown: "unknown",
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
