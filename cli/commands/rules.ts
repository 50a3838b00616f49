import { projectRules } from "../../collector/actions/rules";
import { draftCheck } from "../../collector/actions/rules/drafts";
import { parseJson } from "../../core/util/json";
import { openCaughtUp } from "../input/reading";
import { installCommand, offer } from "../output/offer";
import { rulesLines, trialLines } from "../output/rules-text";
import { type JsonOption, print, printJson, tell, UsageError } from "../output/terminal";

interface Options extends JsonOption {
  all?: boolean;
  rule?: string;
  check?: string;
  installCommand?: "project" | "user";
  yes?: boolean;
}

async function addCheck(project: string, { rule, check, json, yes }: Options): Promise<void> {
  if (rule === undefined || check === undefined) throw new UsageError("Give --rule and --check together.");
  const { trial, edit } = draftCheck(project, await openCaughtUp(), parseJson(check), rule);
  if (json) printJson(trial);
  else print([...trialLines(trial), ""]);
  await offer([edit], { format: json ? "json" : "text", yes });
}

export async function rules(project: string, options: Options): Promise<void> {
  const { json, all = false, yes } = options;
  if (options.installCommand) return installCommand("checks", project, options.installCommand, { format: "text", yes });
  if (options.rule !== undefined || options.check !== undefined) return addCheck(project, options);
  const report = projectRules(project, await openCaughtUp());
  if (json) printJson(report);
  else print(rulesLines(report, all));
  for (const { path, line, message } of report.problems) tell(`${path}:${line}: ${message}`);
}
