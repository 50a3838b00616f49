import type { Action, Edit } from "../../../model/actions";
import { checklistAction, otherAction } from "../../../model/actions";
import { type JsonObject, object, objects, text } from "../../../util/json";
import { SCHEDULING_TOOLS } from "./names";

const TELLING_FIELDS = ["pattern", "query", "url", "skill", "subject", "file_path", "notebook_path", "path", "command"];

function edit(change: JsonObject): Edit {
  // The client also takes the word in quotes.
  const everywhere = String(change.replace_all) === "true" || undefined;
  return { before: text(change.old_string) ?? "", after: text(change.new_string) ?? "", everywhere };
}

function knownAction(tool: string, input: JsonObject): Action | undefined {
  const path = text(input.file_path);
  const command = text(input.command);
  const prompt = text(input.prompt);
  const description = text(input.description);
  if ((tool === "Bash" || tool === "PowerShell") && command)
    return { kind: "shell", command, description, background: input.run_in_background === true || undefined };
  if (tool === "Monitor" && command) return { kind: "shell", command, description, background: true };
  if (tool === "Read" && path) return { kind: "read", path };
  if (tool === "Edit" && path) return { kind: "edit", path, edits: [edit(input)] };
  if (tool === "MultiEdit" && path) return { kind: "edit", path, edits: objects(input.edits).map(edit) };
  if (tool === "Write" && path) return { kind: "write", path, content: text(input.content) ?? "" };
  if ((tool === "Agent" || tool === "Task") && prompt) {
    return { kind: "delegate", agent: text(input.subagent_type), description, prompt };
  }
  if (SCHEDULING_TOOLS.includes(tool)) return otherAction(input, ["prompt"]);
  const [to, said] = [text(input.to) ?? text(input.recipient), text(input.message) ?? text(input.content)];
  if (tool === "SendMessage" && to && said) return { ...otherAction(input), target: `to ${to}: ${said}` };
  return tool === "TodoWrite" ? checklistAction(input.todos) : undefined;
}

export function describeCall(tool: string, input: unknown): Action {
  return knownAction(tool, object(input)) ?? otherAction(input, TELLING_FIELDS);
}

const NUMBERED_LINE = /^ {0,6}(\d+)[\t→]/;
/** With no limit of its own, a read stops here. */
const MAX_LINES = 2000;

/** The text of a file in a Read's result, which numbers its lines and may have reminders around them. */
export function fileShown(input: unknown, result: string): { text: string; isWhole: boolean } | undefined {
  const lines = result.split("\n").filter((line) => NUMBERED_LINE.test(line));
  const first = lines[0]?.match(NUMBERED_LINE)?.[1];
  if (first === undefined) return undefined;
  const wasCut = result.includes("PARTIAL view");
  return {
    text: lines.map((line) => line.replace(NUMBERED_LINE, "")).join("\n"),
    isWhole: first === "1" && !wasCut && lines.length < Number(object(input).limit ?? MAX_LINES),
  };
}
