// A rule that `reins gc` would call dead is no lesson.

import { homedir } from "node:os";
import { checksReading } from "../../../core/analysis/health/checks";
import { runChecks } from "../../../core/analysis/health/scan";
import type { FileChange } from "../../../core/analysis/lessons/learn/lesson";
import type { Finding } from "../../../core/model/health";
import { withSlashes } from "../../../core/util/recorded-paths";
import { treeOf } from "../health/tree";

/** Throws where the change to a settings file brings a fault that the file had not. */
export function refuseDeadRules(folder: string, { path, before, after }: FileChange): void {
  const project = withSlashes(folder);
  const place = { project, home: withSlashes(homedir()), config: "", tree: treeOf(project), unreadable: [], parts: [] };
  const faultsIn = (text: string): Finding[] =>
    runChecks(checksReading("files"), {
      ...place,
      files: [{ path: withSlashes(path), text: text.replace(/^\ufeff/, ""), role: "settings", scope: "project" }],
    }).findings.filter(({ severity }) => severity !== "info");
  const known = new Set(faultsIn(before).map(({ message }) => message));
  const fault = faultsIn(after).find(({ message }) => !known.has(message));
  if (fault) throw new Error(`${fault.message} ${fault.fix}`);
}
