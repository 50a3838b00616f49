// What a call added to a file, and what the session shows of the file after it.

import type { Action } from "../../model/actions";
import type { AddedLines } from "../../model/rules";
import { linesToMatch } from "../../rules/evaluator/lines";
import { groupBy } from "../../util/collections";

export type Change = AddedLines;
/** Its `parts` have the latest first. */
export type KnownFile = Change["file"];

export const UNKNOWN_FILE: KnownFile = { parts: [], isWhole: false };

const MAX_PARTS = 20;

function clean(text: string): string {
  return text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
}

/** A line that was only moved or indented is not new. */
function addedLines(before: string, after: string): string[] {
  const old = groupBy(linesToMatch(before), (line) => line.trim());
  return linesToMatch(after).filter((line) => old.get(line.trim())?.pop() === undefined && line !== "");
}

function edited({ parts, isWhole }: KnownFile, before: string, after: string): Change {
  const around = before === "" ? undefined : parts.find((part) => part.includes(before));
  if (around === undefined) {
    // A whole file that lacks the old text was changed in a way that the session does not show.
    const kept = isWhole ? [] : parts.slice(0, MAX_PARTS);
    return { file: { parts: [after, ...kept], isWhole: false }, added: addedLines(before, after) };
  }
  // An edit whose old text is there twice succeeds only if it replaces both.
  const replace = (part: string): string => part.split(before).join(after);
  return { file: { parts: parts.map(replace), isWhole }, added: addedLines(around, replace(around)) };
}

export function afterRead(file: KnownFile, { text, isWhole }: { text: string; isWhole: boolean }): KnownFile {
  if (isWhole) return { parts: [clean(text)], isWhole };
  if (file.parts.some((part) => part.includes(clean(text)))) return file;
  return { parts: [clean(text), ...(file.isWhole ? [] : file.parts.slice(0, MAX_PARTS))], isWhole };
}

export function afterAction(file: KnownFile, action: Action | undefined): Change {
  if (action?.kind === "write") {
    const text = clean(action.content);
    return { file: { parts: [text], isWhole: true }, added: addedLines(file.parts.join("\n"), text) };
  }
  return (action?.kind === "edit" ? action.edits : []).reduce<Change>(
    (earlier, { before, after }) => {
      const next = edited(earlier.file, clean(before), clean(after));
      return { file: next.file, added: [...earlier.added, ...next.added] };
    },
    { file, added: [] },
  );
}
