// What a scripted call looks like to the model, and what comes of it. Files are really read and changed; nothing is run.

import type { JsonObject } from "../../../../core/util/json";
import type { Project } from "./project";
import type { Call } from "./script";

export interface Outcome {
  output: string;
  isError: boolean;
  takesMs: number;
  /** The fields in which the transcript says who decided. */
  permissionDecision: { decision: "accept" | "reject"; source: string } & JsonObject;
  toolDenialKind?: string;
}

export function inputOf(call: Call, project: Project): JsonObject {
  if (call.tool === "Bash") return { command: call.command };
  if (call.tool === "Grep") return { pattern: call.pattern };
  const file_path = project.pathOf(call.path);
  if (call.tool === "Edit") return { file_path, old_string: call.before, new_string: call.becomes };
  return call.tool === "Write" ? { file_path, content: call.content } : { file_path };
}

function outputOf(call: Call, project: Project): string {
  switch (call.tool) {
    case "Read":
      return project
        .read(call.path)
        .trimEnd()
        .split("\n")
        .map((line, index) => `${index + 1}\t${line}`)
        .join("\n");
    case "Edit":
      project.edit(call.path, call.before, call.becomes);
      return `Changed ${call.path}.`;
    case "Write":
      project.write({ [call.path]: call.content });
      return `Wrote ${call.path}.`;
    case "Grep":
      return call.output;
    case "Bash":
      return call.exitCode ? `Exit code ${call.exitCode}\n${call.output}` : call.output;
  }
}

function refused(output: string, why: { source: string } & JsonObject): Outcome {
  const permissionDecision = { decision: "reject", ...why } as const;
  return { output, isError: true, takesMs: 40, permissionDecision, toolDenialKind: "permission-rule" };
}

export function carryOut(call: Call, project: Project): Outcome {
  const { tool, gate } = call;
  const isShell = tool === "Bash";
  if (gate === "deny rule")
    return refused(`Permission to use ${tool} for this has been denied.`, {
      source: "config",
      reasonType: isShell ? "subcommandResults" : "rule",
      ruleSource: "projectSettings",
      reasonCode: "rule:projectSettings",
    });
  if (typeof gate === "object")
    return refused(`PreToolUse:${tool} hook error: [${gate.command}]: ${gate.says}`, {
      source: "hook",
      reasonType: "hook",
      reasonCode: "hook:PreToolUse",
    });
  const output = outputOf(call, project);
  const allowedBy =
    gate === "approved"
      ? { source: "user_temporary" }
      : { source: "config", reasonType: isShell ? "subcommandResults" : "mode" };
  return {
    output,
    isError: isShell && call.exitCode !== undefined,
    takesMs: isShell ? 1400 + ((37 * output.length) % 2500) : 12 + (output.length % 30),
    permissionDecision: { decision: "accept", ...allowedBy },
  };
}
