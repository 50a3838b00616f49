import { realpathSync } from "node:fs";
import { subjectOf } from "../collector/health/subject";
import { scanSubject } from "../core/health/scan";
import { withSlashes } from "../core/recorded-paths";
import { historyOf } from "../db/session-health";
import { openCaughtUp } from "./reading";
import { harmless, type JsonOption, print, printJson } from "./terminal";

export function gc(folder: string, { json, days }: JsonOption & { days: number }): void {
  const [project, now] = [realpathSync(folder), Date.now()];
  const scan = scanSubject(subjectOf(project, historyOf(openCaughtUp(), withSlashes(project), days, now)), now);
  if (json) printJson(scan);
  else
    print([
      ...scan.findings.map(({ severity, check, path, line, message, evidence, fix }) =>
        harmless(`${severity} ${check} ${path}:${line}\n  ${message}\n  > ${evidence}\n  ${fix}`),
      ),
      ...scan.gaps,
    ]);
  if (scan.findings.some(({ severity }) => severity === "error")) process.exitCode = 1;
}
