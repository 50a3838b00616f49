// A round's tool calls, with the hooks that they set off and the rules that they load.

import type { Client } from "./client";
import type { Call, HookRun } from "./script";
import { carryOut, inputOf } from "./tools";

const APPROVAL_MS = 6000;

async function playCall(client: Client, tool_use_id: string, call: Call, request_id: string): Promise<void> {
  const { stage, project, reporter, conversation } = client;
  const about = { tool_name: call.tool, tool_input: inputOf(call, project) };
  await reporter.hook("PreToolUse", { ...about, tool_use_id });
  if (call.gate === "approved") {
    await reporter.hook("PermissionRequest", about);
    stage.clock += APPROVAL_MS;
  }
  const { output, isError, takesMs, ...decided } = carryOut(call, project);
  const { decision, source } = decided.permissionDecision;
  reporter.event("tool_decision", { tool_name: call.tool, tool_use_id, request_id, decision, source });
  stage.clock += takesMs;
  const finished = { ...about, tool_use_id, duration_ms: takesMs };
  if (decision === "accept" && isError) await reporter.hook("PostToolUseFailure", { ...finished, error: output });
  else if (decision === "accept") await reporter.hook("PostToolUse", { ...finished, tool_response: output });
  const result = { type: "tool_result", tool_use_id, content: output, is_error: isError };
  conversation.add("user", result);
  reporter.row({
    type: "user",
    message: { role: "user", content: [result] },
    promptId: reporter.promptId,
    toolUseResult: { durationMs: takesMs },
    ...decided,
  });
}

function playHook({ reporter, conversation }: Client, toolUseID: string, tool: string, run: HookRun): void {
  const { command, exitCode, says } = run;
  const about = { hookEvent: "PostToolUse", hookName: `PostToolUse:${tool}`, toolUseID };
  const stdout = JSON.stringify({ hookSpecificOutput: { hookEventName: about.hookEvent, additionalContext: says } });
  const ending = exitCode === 0 ? { type: "hook_success", stdout } : { type: "hook_non_blocking_error", stderr: says };
  reporter.row({ type: "attachment", attachment: { ...about, ...ending, command, exitCode, durationMs: 180 } });
  if (exitCode === 0)
    conversation.remind("system", `${about.hookName} hook additional context: ${says}`, {
      ...about,
      type: "hook_additional_context",
      content: [says],
    });
}

async function loadRules({ project, reporter, conversation, loaded }: Client, file: string): Promise<void> {
  for (const rule of project.rulesFor(file)) {
    const { path, globs, content } = rule;
    if (loaded.has(path)) continue;
    loaded.add(path);
    const cause = { load_reason: "path_glob_match", globs, trigger_file_path: project.pathOf(file) };
    await reporter.hook("InstructionsLoaded", { file_path: path, ...cause });
    conversation.remind("user", `Contents of ${path}:\n\n${content}`, { type: "nested_memory", path, content: rule });
  }
}

export async function playCalls(client: Client, calls: Map<string, Call>, request: string): Promise<void> {
  for (const [id, call] of calls) await playCall(client, id, call, request);
  for (const call of calls.values()) if (call.tool === "Read") await loadRules(client, call.path);
  for (const [id, { tool, after }] of calls) if (after) playHook(client, id, tool, after);
}
