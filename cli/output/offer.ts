// Shows drafted changes, and makes them if the user agrees.

import { basename } from "node:path";
import which from "which";
import { draftCommand, makeEdit } from "../../collector/actions/health/edits";
import type { AgentCommand } from "../../collector/clients/client";
import type { FileEdit } from "../../core/analysis/health/edits";
import { canAsk, changeLines, confirmed } from "./changes";
import { tell } from "./terminal";

interface Options {
  /** With any but `text`, standard output is left to the report. */
  format: string;
  yes?: boolean;
}

/** Returns whether it changed anything. */
export async function offer(edits: FileEdit[], { format, yes }: Options): Promise<boolean> {
  const stream = format === "text" ? process.stdout : process.stderr;
  stream.write(edits.map((edit) => `${changeLines(edit).join("\n")}\n\n`).join(""));
  if (!yes && !(canAsk() && (await confirmed("Write it?")))) {
    tell(`Nothing was written.${canAsk() ? "" : " Add --yes to write it."}`);
    return false;
  }
  for (const edit of edits) {
    makeEdit(edit);
    tell(`Wrote ${edit.path}.`);
  }
  return true;
}

export async function installCommand(
  name: AgentCommand,
  project: string,
  scope: "project" | "user",
  options: Options,
): Promise<void> {
  const edit = draftCommand(name, project, scope);
  if (edit.before.replaceAll("\r\n", "\n") === edit.after) tell(`${edit.path} is up to date.`);
  else await offer([edit], options);
  if (!which.sync("reins", { nothrow: true }))
    tell(`/${basename(edit.path, ".md")} runs reins, which is not on your PATH.`);
}
