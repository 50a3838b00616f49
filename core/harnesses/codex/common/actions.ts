import type { Action } from "../../../model/actions";
import { otherAction } from "../../../model/actions";
import { patchAction } from "../../../protocols/generic/patches";
import { list, object, objects, text } from "../../../util/json";
import { PATCH_TOOL, SCRIPT_TOOL, SHELL_TOOL } from "./names";

const STATES = new Map<unknown, "active" | "done">([
  ["in_progress", "active"],
  ["completed", "done"],
]);

export function isShell(tool: string): boolean {
  return [SHELL_TOOL, "shell", "shell_command", "local_shell"].includes(tool);
}

/** Older tools and rollouts give the words of the process, which is mostly a shell with the real command. */
export function commandText(command: unknown): string | undefined {
  const words = list(command).map(String);
  return text(command) ?? text(/^(-l?c|-Command|\/c)$/.test(words.at(-2) ?? "") ? words.at(-1) : words.join(" "));
}

function knownAction(tool: string, input: unknown): Action | undefined {
  const fields = object(input);
  const command = isShell(tool) ? commandText(fields.cmd ?? fields.command) : undefined;
  if (command) return { kind: "shell", command, description: text(fields.justification), folder: text(fields.workdir) };
  switch (tool) {
    case PATCH_TOOL:
      return patchAction(text(input) ?? text(fields.input) ?? "");
    case SCRIPT_TOOL:
      return otherAction({ script: input });
    case "view_image":
      return { kind: "read", path: text(fields.path) ?? "" };
    case "spawn_agent":
      return {
        kind: "delegate",
        agent: text(fields.agent_type),
        description: text(fields.task_name),
        prompt: text(fields.message) ?? "",
      };
    case "update_plan":
      return {
        kind: "checklist",
        items: objects(fields.plan).map(({ step, status }) => ({
          text: text(step) ?? "",
          state: STATES.get(status) ?? "open",
        })),
      };
    default:
      return undefined;
  }
}

export function describeCall(tool: string, input: unknown): Action {
  return knownAction(tool, input) ?? otherAction(input, ["query", "path", "target", "chars"]);
}
