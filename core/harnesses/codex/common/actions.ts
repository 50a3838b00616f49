import { otherAction } from "../../../model/actions";
import type { Action } from "../../../model/vocabulary";
import type { JsonObject } from "../../../util/json";
import { list, object, objects, text } from "../../../util/json";
import { PATCH_TOOL, SCRIPT_TOOL, SHELL_TOOL } from "./names";

interface FileChange {
  verb: string;
  path: string;
  hunks: string[][];
}

function changesIn(patch: string): FileChange[] {
  const changes: FileChange[] = [];
  for (const line of patch.trim().split(/\r?\n/)) {
    const [, verb, path] = line.match(/^\*\*\* (Add|Update|Delete) File: (.+)/) ?? [];
    const hunks = changes.at(-1)?.hunks;
    if (verb && path) changes.push({ verb, path: path.trim(), hunks: [[]] });
    else if (line.startsWith("@@")) hunks?.push([]);
    else if (/^([ +-]|$)/.test(line)) hunks?.at(-1)?.push(line);
  }
  return changes;
}

function without(sign: "+" | "-", hunk: string[]): string {
  return hunk.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
}

/** Undefined where it is not a patch, or only deletes one file. */
function patchAction(patch: string): Action | undefined {
  const changes = changesIn(patch);
  const [first, second] = changes;
  if (!first || (!second && first.verb === "Delete")) return undefined;
  if (!second && first.verb === "Add")
    return { kind: "write", path: first.path, content: `${without("-", first.hunks.flat())}\n` };
  const edits = changes.flatMap(({ verb, path, hunks }) =>
    hunks
      .filter((hunk) => hunk.length > 0 || verb === "Delete")
      .map((hunk) => ({ before: without("+", hunk), after: without("-", hunk), path: second && path })),
  );
  return { kind: "edit", path: first.path, edits };
}

/** The patch behind a rollout's record of changed files. */
export function patchOf(changes: JsonObject): string {
  const files = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff } = object(change);
    if (type === "delete") return `*** Delete File: ${path}`;
    if (type !== "add") return `*** Update File: ${path}\n${text(unified_diff)?.replace(/\n$/, "") ?? ""}`;
    return `*** Add File: ${path}\n+${(text(content) ?? "").replace(/\n$/, "").replaceAll("\n", "\n+")}`;
  });
  return ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
}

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
  if (command) return { kind: "shell", command, description: text(fields.justification) };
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
