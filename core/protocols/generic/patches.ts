// The format in which OpenAI's models write their changes to files, under any harness.

import type { Action } from "../../model/actions";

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
    return { kind: "write", path: first.path, content: `${without("-", first.hunks.flat())}\n`, creates: true };
  const edits = changes.flatMap(({ verb, path, hunks }) =>
    hunks
      .filter((hunk) => hunk.length > 0 || verb === "Delete")
      .map((hunk) => ({ before: without("+", hunk), after: without("-", hunk), path: second && path })),
  );
  return { kind: "edit", path: first.path, edits };
}
