// The changes to a project's files that start or stop enforcing a rule: drafting, showing and writing them.

import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileChange, MechanismChange } from "../../../core/model/enforcement";
import { digest } from "../../../core/util/digest";
import { maskAdditions } from "../../../core/util/secrets/files";
import { maskText } from "../../../core/util/secrets/masker";
import { maskSettings } from "../../../core/util/secrets/settings";
import { errorMessage } from "../../../core/util/text";
import { confined, readExactly, removeFile, replaceFile } from "../../system/user-files";

/** An error names the file. */
export function inFile<Result>(project: string, file: string, work: (text: string, path: string) => Result): Result {
  try {
    const path = confined(project, join(project, file));
    return work(readExactly(path), path);
  } catch (error) {
    throw new Error(`${file} cannot be changed. ${errorMessage(error)}`);
  }
}

export function changeTo(project: string, file: string, change: (before: string) => string): FileChange {
  return inFile(project, file, (before, path) => ({ path, before, after: maskAdditions(before, change(before)) }));
}

export function sealed(drafted: FileChange[]): Pick<MechanismChange, "changes" | "digest"> {
  // Git may have checked the files out with other line ends.
  const changes = drafted.filter(({ before, after }) => before !== after && before.replaceAll("\r\n", "\n") !== after);
  return { changes, digest: digest(JSON.stringify(changes)) };
}

/** For a screen or a log. Settings may hold the user's own secrets, so nothing may be written from this. */
export function shownDraft<Draft extends MechanismChange>(draft: Draft): Draft {
  const changes = draft.changes.map((change) => {
    const mask = (text: string): string => (change.isProgram ? text && "…" : maskSettings(text));
    return { ...change, before: mask(change.before), after: mask(change.after) };
  });
  return { ...draft, rule: { ...draft.rule, text: maskText(draft.rule.text) }, changes };
}

function assertWritable(path: string): void {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    for (const own of [folder, path].filter(existsSync)) accessSync(own, constants.W_OK);
  } catch (cause) {
    throw new Error(`Nothing was written, as ${path} or its folder is read-only.`, { cause });
  }
}

/** `draft` is a fresh one. It is written only if it is the very change that the user confirmed. */
export function writeConfirmed<Draft extends MechanismChange>(draft: Draft, confirmed: string): Draft {
  if (draft.digest !== confirmed) throw new Error("The files have changed since the draft, so nothing was written.");
  for (const { path } of draft.changes) assertWritable(path);
  for (const { path, before, after } of draft.changes)
    if (after === "") removeFile(path, before);
    else replaceFile(path, before, after);
  return draft;
}
