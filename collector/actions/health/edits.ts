// The changes that a scan may lead to. Each is drafted first, so that the user can see it.

import { chmodSync, existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type FileEdit, repairEdits } from "../../../core/analysis/health/edits";
import { PROJECT_CONFIG, withIgnore } from "../../../core/analysis/health/ignores";
import { repairsOf } from "../../../core/analysis/health/repeats";
import type { Finding } from "../../../core/model/health";
import { isWithin } from "../../../core/util/recorded-paths";
import { errorMessage } from "../../../core/util/text";
import type { AgentCommand } from "../../clients/client";
import { firstClientWith } from "../../harnesses";
import { confined, readExactly, replaceFile } from "../../system/user-files";

const FOLDERS = firstClientWith("folders");

function read(path: string): string {
  try {
    return readExactly(path);
  } catch (error) {
    throw new Error(`${path} cannot be changed. ${errorMessage(error)}`);
  }
}

/** Only the project's files and the user's own harness are changed, and never through a link that leads out of them. */
export function draftRepairs(project: string, findings: Finding[]): { edits: FileEdit[]; refused: string[] } {
  const refused = new Set<string>();
  const repairs = findings.flatMap(repairsOf).flatMap((repair) => {
    try {
      const path = confined(isWithin(FOLDERS.config(), repair.path) ? FOLDERS.config() : project, resolve(repair.path));
      if (repair.kind === "replace") read(path);
      return { ...repair, path };
    } catch (error) {
      refused.add(errorMessage(error));
      return [];
    }
  });
  return { edits: repairEdits(repairs, read), refused: [...refused] };
}

/** A change to `reins.json`. */
export function draftConfig(project: string, change: (source: string) => string): FileEdit {
  if (!existsSync(project)) throw new Error(`${project} is not on this machine, so nothing can be written there.`);
  const path = confined(project, join(project, PROJECT_CONFIG));
  const before = read(path);
  try {
    return { path, before, after: change(before) };
  } catch (error) {
    throw new Error(`${path} cannot be changed. ${errorMessage(error)}`);
  }
}

export function draftIgnore(project: string, finding: Finding, reason: string, onlyThere = false): FileEdit {
  return draftConfig(project, (source) => withIgnore(source, finding, reason.trim(), onlyThere));
}

export function draftCommand(name: AgentCommand, project: string, scope: "project" | "user"): FileEdit {
  const folder = scope === "user" ? FOLDERS.config() : join(project, FOLDERS.project);
  const path = confined(scope === "user" ? folder : project, join(folder, FOLDERS.commands[name].path));
  return { path, before: read(path), after: FOLDERS.commands[name].text };
}

export function makeEdit({ path, before, after, makesExecutable }: FileEdit): void {
  if (after !== before) replaceFile(path, before, after);
  if (!makesExecutable) return;
  const { mode } = statSync(path);
  // Whoever may read it may run it.
  chmodSync(path, mode | ((mode & 0o444) >> 2));
}
