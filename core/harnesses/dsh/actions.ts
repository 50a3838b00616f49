import type { Action } from "../../model/actions";
import { checklistAction, otherAction } from "../../model/actions";
import { type JsonObject, object, text } from "../../util/json";

const TELLING_FIELDS = ["pattern", "name", "url", "objective", "file_path", "path", "code", "message"];

export function isShell(tool: string): boolean {
  return tool === "bash" || tool === "pwsh";
}

function edit(path: string, before: unknown, after: unknown, all?: unknown): Action {
  return {
    kind: "edit",
    path,
    edits: [{ before: text(before) ?? "", after: text(after) ?? "", everywhere: all === true || undefined }],
  };
}

function editorAction({ command, file_text, old_str, new_str }: JsonObject, path: string): Action | undefined {
  if (command === "view") return { kind: "read", path };
  if (command === "create") return { kind: "write", path, content: text(file_text) ?? "", creates: true };
  return command === "str_replace" || command === "insert" ? edit(path, old_str, new_str) : undefined;
}

function knownAction(tool: string, input: JsonObject): Action | undefined {
  const path = text(input.file_path) ?? text(input.path);
  const command = text(input.command);
  const prompt = text(input.prompt);
  const description = text(input.description);
  if (isShell(tool) && command)
    return { kind: "shell", command, description, background: input.run_in_background === true || undefined };
  if ((tool === "read" || tool === "read_image") && path) return { kind: "read", path };
  if (tool === "edit" && path) return edit(path, input.old_string, input.new_string, input.replace_all);
  if (tool === "write" && path) return { kind: "write", path, content: text(input.content) ?? "" };
  if (tool === "str_replace_editor" && path) return editorAction(input, path);
  if (tool.startsWith("subagent") && prompt) return { kind: "delegate", description, prompt };
  return tool === "todo_write" ? checklistAction(input.todos) : undefined;
}

export function describeCall(tool: string, input: unknown): Action {
  return knownAction(tool, object(input)) ?? otherAction(input, TELLING_FIELDS);
}
