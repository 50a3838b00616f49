import { isObject, objects, text } from "../util/json";
import { preview } from "../util/text";

export function valueText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
}

/** A tool's input as it would be read and searched: a field to a line, with no escapes, whatever the fields' order. */
export function inputText(input: unknown): string {
  if (!isObject(input)) return valueText(input);
  return Object.keys(input)
    .sort()
    .map((name) => `${name}: ${valueText(input[name])}`)
    .join("\n");
}

/** Any tool's input as named fields. Its target is the first of the `telling` fields, else the first text. */
export function otherAction(input: unknown, telling: string[] = []): Extract<Action, { kind: "other" }> {
  const entries = isObject(input) ? Object.entries(input) : input == null ? [] : [["input", input] as const];
  const texts = new Map(entries.filter(([, value]) => typeof value === "string"));
  const key = telling.find((name) => texts.has(name)) ?? [...texts.keys()][0];
  return {
    kind: "other",
    target: key === undefined ? "" : valueText(texts.get(key)),
    fields: entries.map(([name, value]) => ({ name, value: valueText(value) })),
  };
}

/** A list of `{ content, status }`, as several harnesses' to-do tools take it. */
export function checklistAction(todos: unknown): Action | undefined {
  const items = objects(todos).map(({ content, status }) => {
    const state = status === "completed" ? "done" : status === "in_progress" ? "active" : "open";
    return { text: text(content) ?? "", state } as const;
  });
  return Array.isArray(todos) ? { kind: "checklist", items } : undefined;
}

/** What the action is aimed at, on one line. */
export function targetOf(action: Action): string {
  switch (action.kind) {
    case "shell":
      return preview(action.command);
    case "read":
    case "edit":
    case "write":
      return action.path;
    case "delegate":
      return preview(action.description ?? action.prompt);
    case "checklist": {
      const done = action.items.filter((item) => item.state === "done").length;
      const active = action.items.find((item) => item.state === "active");
      return preview(`${done} of ${action.items.length} done${active ? `: ${active.text}` : ""}`);
    }
    case "other":
      return preview(action.target);
  }
}

/** A tool call by what it does, so that screens need not know any harness's tools. */
export type Action =
  /** `folder` is set where the call names its own working folder. */
  | { kind: "shell"; command: string; description?: string; background?: true; folder?: string }
  | { kind: "read"; path: string }
  | { kind: "edit"; path: string; edits: Edit[] }
  /** `creates` is set where the tool is one for new files. */
  | { kind: "write"; path: string; content: string; creates?: true }
  | { kind: "delegate"; agent?: string; description?: string; prompt: string }
  | { kind: "checklist"; items: { text: string; state: "open" | "active" | "done" }[] }
  | { kind: "other"; target: string; fields: { name: string; value: string }[] };

export interface Edit {
  before: string;
  after: string;
  /** Set where the call changes several files. */
  path?: string;
  /** It replaces every occurrence. */
  everywhere?: true;
}

/** A part of a unified diff. Each line starts with a space, `+` or `-`, or is a remark that starts with `\`. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** The patch of a file that did not exist. Its lines are left out, as the call has them. */
export const NEW_FILE: Hunk = { oldStart: 0, newStart: 1, lines: [] };

export function isNewFile([first]: Hunk[]): boolean {
  return first?.oldStart === 0 && first.lines.length === 0;
}
