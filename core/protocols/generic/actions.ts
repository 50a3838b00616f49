// What an unknown tool does, where its name and input plainly say so.

import { otherAction } from "../../model/actions";
import type { Action } from "../../model/vocabulary";
import { firstOf } from "../../util/collections";
import { object, text } from "../../util/json";

const SHELLS = /\b(bash|sh|shell|powershell|terminal|exec|cmd)\b|^(run|execute) command$/;
const TELLING = ["command", "file_path", "path", "url", "query", "pattern"];

export function describeCall(tool: string, input: unknown): Action {
  const fields = new Map(
    Object.entries(object(input)).map(([key, value]) => [key.replaceAll("_", "").toLowerCase(), value]),
  );
  const field = (...names: string[]): string | undefined =>
    firstOf(names, (name) => {
      const value = fields.get(name);
      return typeof value === "string" ? value : undefined;
    });
  const words = tool.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, " ").toLowerCase();
  const command = text(field("command", "cmd"));
  if (command && SHELLS.test(words)) return { kind: "shell", command, description: field("description") };

  const path = text(field("filepath", "path", "absolutepath", "filename"));
  // An editor tool names what it is to do in a field.
  const verbs = `${words} ${command ?? field("mode") ?? ""}`;
  const [before, after] = [field("oldstring", "oldstr", "oldtext"), field("newstring", "newstr", "newtext")];
  const content = field("content", "filetext", "contents");
  if (path && before !== undefined && after !== undefined) return { kind: "edit", path, edits: [{ before, after }] };
  if (path && content !== undefined && /\b(write|create|save)\b/.test(verbs) && !/append/.test(verbs))
    return { kind: "write", path, content };
  if (path && /\b(read|view|cat)\b/.test(verbs) && !/\bdir/.test(words)) return { kind: "read", path };
  return otherAction(input, TELLING);
}
