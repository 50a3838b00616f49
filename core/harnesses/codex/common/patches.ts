// The format in which the model writes its changes to files.

import type { Action } from "../../../model/vocabulary";
import { type JsonObject, object, text } from "../../../util/json";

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
export function patchAction(patch: string): Action | undefined {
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
