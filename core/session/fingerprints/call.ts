// What a call does, in a few bytes.

import type { Action } from "../../model/actions";
import type { CallFingerprint } from "../../model/fingerprints";
import { compareText, sum } from "../../util/collections";
import { digest } from "../../util/digest";
import { commandPurpose, toolPurpose } from "./commands";
import { breakpointsIn, byShape } from "./shape";

/** What the call asks for, without the model's comments on it. */
function requestOf(action: Action): unknown {
  if (action.kind === "shell") return action.command.trim();
  if (action.kind === "delegate") return [action.agent, action.prompt];
  return action.kind === "other" ? action.fields.toSorted((a, b) => compareText(a.name, b.name)) : undefined;
}

/** An edit quotes as many unchanged lines as the model likes, so only the changed ones are compared. */
export function changedLines({ before, after }: { before: string; after: string }): [string, string] {
  const [old, fresh] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const most = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return [old.slice(start, old.length - end).join("\n"), fresh.slice(start, fresh.length - end).join("\n")];
}

function changeOf(action: Action): Pick<CallFingerprint, "change" | "breakpoints"> {
  if (action.kind === "write") {
    const breakpoints = breakpointsIn(action.path, action.content).length || undefined;
    return { change: { after: digest(action.content) }, breakpoints };
  }
  if (action.kind !== "edit") return {};
  const changes = action.edits.map(changedLines);
  const side = (index: 0 | 1): string => digest(changes.map((change) => change[index]).join("\0"));
  const count = (text: string): number => breakpointsIn(action.path, text).length;
  const breakpoints = sum(action.edits, ({ before, after }) => count(after) - count(before)) || undefined;
  return { change: { before: side(0), after: side(1) }, breakpoints };
}

/** `input` is all its fields, since an action leaves out some that matter, such as the lines that a read asks for. */
export function fingerprintCall(tool: string, described: Action, input: string): CallFingerprint {
  const action = byShape(described);
  const purpose = action.kind === "shell" ? commandPurpose(action.command) : toolPurpose(tool);
  const path = "path" in action ? action.path : action.kind === "other" ? action.target : "";
  return {
    digest: digest(JSON.stringify([tool, requestOf(action) ?? input])),
    kind: action.kind,
    path: described.kind === "other" && path !== described.target ? path || undefined : undefined,
    ...Object.fromEntries(Object.entries(purpose).filter(([, holds]) => holds)),
    ...changeOf(action),
  };
}
