// What one event says by itself. replay.ts supplies what depends on the events before it.

import { inputText } from "../../model/actions";
import type { Claim, ClaimOf, Signals } from "../../model/claims";
import { apiError, type Decision, decided, interruption, UNKNOWN_DECISION } from "../../model/decisions";
import type { Harness } from "../../model/interfaces/harness";
import { remoteName } from "../../model/projects";
import type { Mark } from "../../model/rounds";
import type { EventReading } from "../../protocols/generic/logged-events";
import { callClaim, typedClaim } from "../../protocols/wire/claims";
import { digest } from "../../util/digest";
import { flag, type JsonObject, number, object, objects, parseJson, text } from "../../util/json";
import { preview } from "../../util/text";
import { answerEvent, entryOf, resultEvent, skillEvent, summaryEvent, systemEvent, userEvent } from "./messages";
import { totalClaims } from "./usage";

/** These add nothing to a replay. */
const SILENT =
  /^(assistant\.(turn_end|reasoning)|session\.(usage_checkpoint|plan_changed|workspace_file_changed|task_complete|remote_steerable_changed|auto_mode_resolved|binary_asset)|subagent\.(de)?selected|external_tool\.(requested|completed)|tool_search\.activated)$/;

const marked = (kind: Mark["kind"], said: string): Claim => ({ type: "mark", mark: { kind, text: preview(said) } });
const ended = (decision: Decision): EventReading => ({ claims: [{ type: "end", decision }], hints: { stops: true } });

function abortedBy(reason = "no reason"): Decision {
  if (reason.startsWith("user")) return interruption("reported");
  if (reason === "autopilot_credit_limit") return decided("rule", "max_budget", "reported");
  return { ...UNKNOWN_DECISION, detail: `The turn was aborted: ${reason}.` };
}

/** One event stands for all the hooks of its type, and names none of them. */
function hookClaim({ hookType, success, output, error }: JsonObject): Claim {
  const event = text(hookType) ?? "hook";
  const { permissionDecision, decision } = object(output);
  const [stdout, stderr] = [output == null ? "" : JSON.stringify(output), text(object(error).message) ?? ""];
  const blocks = permissionDecision === "deny" || decision === "block";
  return {
    type: "hook",
    event,
    outcome: blocks ? "blocked" : flag(success) ? "passed" : "failed",
    silent: stdout + stderr === "",
    followsCall: event.startsWith("postToolUse") || undefined,
    leads: event === "userPromptSubmitted" || event === "sessionStart",
    content: { stdout, stderr },
  };
}

/** A hook that follows a call is given its tool and input, but not its id. */
const likenessOf = (tool: unknown, input: unknown): string => digest(`${tool}\n${inputText(input)}`);

function hookHints({ hookInvocationId, input }: JsonObject): Signals {
  const { toolCalls, toolName, toolArgs, stopReason } = object(input);
  const [first, second] = objects(toolCalls);
  const call = second ? undefined : text(first?.id);
  const likeness = text(toolName) && likenessOf(toolName, parseJson(text(toolArgs)) ?? toolArgs);
  return { run: text(hookInvocationId), call, likeness, stopReason: text(stopReason) };
}

function answerSignals({ kind, rules, message }: JsonObject): Signals {
  const named = objects(rules).map((rule) => `${text(rule.kind) ?? "rule"}(${text(rule.argument) ?? ""})`);
  return { answer: text(kind), rule: named[0], message: text(preview(text(message) ?? "")) };
}

function placeIn({ cwd, gitRoot, branch, headCommit, repository, repositoryHost }: JsonObject): ClaimOf<"session"> {
  const remote = text(repository) && text(repositoryHost) ? remoteName(`${repositoryHost}:${repository}`) : undefined;
  return {
    type: "session",
    project: text(cwd),
    root: text(gitRoot),
    branch: text(branch),
    head: text(headCommit),
    remote,
  };
}

/** Undefined for an event that adds nothing to a replay. */
export function readEvent(harness: Harness, type: string, data: JsonObject): EventReading | undefined {
  const [call, model, message] = [text(data.toolCallId), text(data.model), text(data.message)];
  switch (type) {
    case "session.start":
    case "session.resume":
      return {
        claims: [{ ...placeIn(object(data.context)), version: text(data.copilotVersion) }],
        hints: { model: text(data.selectedModel), stops: true },
      };
    case "session.context_changed":
      return { claims: [placeIn(data)] };
    case "session.info": {
      // Older versions name their folder nowhere else.
      const startedIn = data.infoType === "folder_trust" ? message?.match(/^Folder (.+) has been/)?.[1] : undefined;
      return startedIn ? { claims: [{ type: "session", startedIn }] } : undefined;
    }
    case "session.title_changed": {
      const title = preview(text(data.title) ?? "");
      return title ? { claims: [{ type: "session", title: { text: title, rank: 1 } }] } : undefined;
    }
    case "session.model_change":
      return { hints: { model: text(data.newModel) } };
    case "session.mode_changed":
      return { claims: [marked("mode", `The mode is now ${text(data.newMode) ?? "another"}.`)] };
    case "session.permissions_changed": {
      const mode = text(data.mode) ?? (flag(data.allowAllPermissions) ? "allow-all" : "manual");
      return { claims: [marked("mode", `The permission mode is now ${mode}.`)], hints: { mode } };
    }
    case "session.warning":
      return { claims: [marked("notice", message ?? "The client gave a warning.")] };
    case "session.truncation": {
      const count = number(data.messagesRemovedDuringTruncation) ?? "some";
      return { claims: [marked("notice", `The client dropped ${count} messages to fit the window.`)] };
    }
    case "session.context_cleared":
      return { claims: [marked("notice", "The conversation was cleared.")] };
    case "session.compaction_start":
      return { hints: { trigger: text(data.trigger) } };
    case "session.compaction_complete":
      return data.success === false
        ? { claims: [marked("notice", `A compaction failed. ${text(data.error) ?? ""}`)] }
        : summaryEvent(harness, data);
    case "session.error":
      return ended(apiError("inferred", message && preview(message)));
    case "abort":
      return ended(abortedBy(text(data.reason)));
    case "session.shutdown":
      return { claims: totalClaims(object(data.modelMetrics)), hints: { stops: true } };
    case "system.message":
      return systemEvent(harness, data);
    case "system.notification": {
      const said = text(data.content) ?? "";
      const notice = marked("notice", said.replace(/<\/?system_notification>/g, ""));
      return { claims: [entryOf(harness, "user", [{ type: "text", text: said }]), notice] };
    }
    case "user.message":
      return userEvent(harness, data);
    case "skill.invoked":
      return skillEvent(data);
    case "assistant.turn_start":
      return { hints: { model } };
    case "assistant.message":
      return answerEvent(harness, data);
    case "tool.user_requested":
      return { hints: { userCall: call } };
    case "tool.execution_start": {
      const tool = text(data.toolName) ?? "tool";
      if (!call) return undefined;
      const hints = { call, likeness: likenessOf(tool, data.arguments) };
      return { claims: [callClaim(harness, { call, tool, quality: 1 }, data.arguments)], hints };
    }
    case "tool.execution_complete":
      return call ? resultEvent(harness, call, data) : undefined;
    case "permission.requested": {
      const { toolCallId, kind } = object(data.permissionRequest);
      const signals = { asked: `It needed the ${text(kind) ?? "tool"} permission.`, byHook: flag(data.resolvedByHook) };
      return { claims: [{ type: "gate", call: text(toolCallId), alias: text(data.requestId), signals, waits: true }] };
    }
    case "permission.completed": {
      const [result, feedback] = [object(data.result), text(object(data.result).feedback)];
      const answer: Claim = { type: "gate", call, alias: text(data.requestId), signals: answerSignals(result) };
      const reply = feedback ? [typedClaim(feedback, call ? { call } : { midTurn: "sent" })] : [];
      return { claims: [answer, ...reply], hints: { answers: text(data.requestId) } };
    }
    case "hook.start":
      return { hints: hookHints(data) };
    case "hook.end":
      return { claims: [hookClaim(data)], hints: { run: text(data.hookInvocationId) } };
    case "subagent.started":
      return { claims: [{ type: "thread", parentCall: call, agent: text(data.agentName) }], hints: { model } };
    case "subagent.completed":
      return flag(data.cancelled) ? ended(abortedBy("the subagent was cancelled")) : undefined;
    case "subagent.failed":
      return ended({ ...UNKNOWN_DECISION, detail: preview(`The subagent failed. ${text(data.error) ?? ""}`) });
    default:
      return SILENT.test(type) ? undefined : { hints: { isUnknown: true } };
  }
}
