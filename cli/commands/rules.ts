import { projectRules } from "../../collector/actions/rules";
import { openCaughtUp } from "../input/reading";
import { rulesLines } from "../output/rules-text";
import { type JsonOption, print, printJson, tell } from "../output/terminal";

export function rules(project: string, { json, all = false }: JsonOption & { all?: boolean }): void {
  const report = projectRules(project, openCaughtUp());
  if (json) printJson(report);
  else print(rulesLines(report, all));
  for (const { path, line, message } of report.problems) tell(`${path}:${line}: ${message}`);
}
