import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { CASE_FOLDERS, CLIENT, findCases } from "../../collector/actions/evals/cases";
import { MAX_EXTRA_GB } from "../../collector/actions/evals/copy";
import { runCase } from "../../collector/actions/evals/run-case";
import { blueprintOf } from "../../collector/actions/evals/scratch";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { reinsHome } from "../../collector/system/home";
import { abortOnStop } from "../../collector/system/processes";
import { DEFAULT_ADDRESSES, runningServer } from "../../collector/system/running-server";
import type { EvalCase } from "../../core/analysis/evals/case";
import type { CaseResult, EvalRun } from "../../core/analysis/evals/vocabulary";
import { sessionPath } from "../../core/model/paths";
import { sum } from "../../core/util/collections";
import { formatCost, plural } from "../../core/util/format";
import { withSlashes } from "../../core/util/recorded-paths";
import { whyExcluded } from "../../db/exclusions";
import { saveEvalRun } from "../../db/sessions/evals";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell, UsageError } from "../output/terminal";

interface Options extends JsonOption {
  case?: string[];
  timeout: number;
  keep?: boolean;
}

const MAX_SECONDS = 86_400;
const COLOURS = { passed: "green", failed: "red", error: "yellow" } as const;

/** Commander drops the `--` that parts the folder from the agent. */
function parseWords(words: string[]): { project: string; command: string[] } {
  const agent = process.argv.includes("--") ? process.argv.slice(process.argv.indexOf("--") + 1) : [];
  const [folder = ".", extra] = words.slice(0, words.length - agent.length);
  if (extra !== undefined) throw new UsageError("Name one folder. An agent's command goes after --.");
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new UsageError(`There is no folder ${folder}.`);
  const [program = "", ...args] = agent.length > 0 ? agent : CLIENT.command;
  return { project: realpathSync(folder), command: [/[\\/]/.test(program) ? resolve(program) : program, ...args] };
}

function chooseCases(project: string, ids: string[] | undefined): { chosen: EvalCase[]; total: number } {
  const { cases, problems } = findCases(project);
  for (const problem of problems) tell(problem);
  const unknown = ids?.find((id) => !cases.some((own) => own.id === id));
  if (problems.length > 0 && (!ids || unknown !== undefined)) throw new Error("No case was run.");
  if (cases.length === 0)
    throw new Error(`${project} has no cases. They are JSON files in ${CASE_FOLDERS.join(" or ")}.`);
  if (unknown !== undefined)
    throw new UsageError(`There is no case "${unknown}". The cases are ${cases.map(({ id }) => id).join(", ")}.`);
  return { chosen: cases.filter(({ id }) => ids?.includes(id) ?? true), total: cases.length + problems.length };
}

function replayOf({ session }: CaseResult): string | undefined {
  const { dashboard } = runningServer(reinsHome()) ?? DEFAULT_ADDRESSES;
  return session && dashboardLink(dashboard, dashboardToken(reinsHome()), sessionPath(session));
}

function caseLines(result: CaseResult): string[] {
  const { id, name, outcome, error, checks, rule, copy } = result;
  const wasThere = rule?.wasInWindow === null ? "may or may not have been" : rule?.wasInWindow ? "was" : "was not";
  const replay = replayOf(result);
  const below = [
    ...checks.flatMap(({ label, passed, detail, why }) => [
      `${passed ? "✓" : "✗"} ${label}`,
      ...[detail, !passed && why].flatMap((text) => (text ? text.split("\n").map((line) => `    ${line}`) : [])),
    ]),
    error,
    rule && `Its rule, ${rule.ref}, ${wasThere} in the window.`,
    replay && `Replay: ${replay}`,
    copy && `Copy: ${copy}`,
  ];
  return [
    `${paint(COLOURS[outcome], outcome)}  ${harmless(name === id ? id : `${id}: ${name}`)}`,
    ...below.flatMap((line) => (line ? `  ${harmless(line)}` : [])),
    "",
  ];
}

function summary({ cases }: EvalRun): string {
  const count = (wanted: CaseResult["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const errors = count("error") > 0 ? `, and ${count("error")} could not be judged` : "";
  const cost = sum(cases, (own) => own.cost ?? 0);
  const isEstimated = cases.some((own) => own.isCostEstimated);
  return `${count("passed")} of ${plural(cases.length, "case")} passed${errors}.${cost ? ` Cost: ${formatCost(cost, 0, isEstimated)}.` : ""}`;
}

export async function evaluate(words: string[], { case: ids, timeout, keep = false, json }: Options): Promise<void> {
  if (!(timeout > 0 && timeout <= MAX_SECONDS)) throw new UsageError(`--timeout takes seconds, up to ${MAX_SECONDS}.`);
  const { project, command } = parseWords(words);
  const { chosen, total } = chooseCases(project, ids);
  const exclusion = whyExcluded(reinsHome(), project);
  if (exclusion) throw new Error(`Cases are judged by their recording, and ${exclusion}`);
  const [store, blueprint] = [await openCaughtUp(), blueprintOf(project)];
  for (const path of blueprint.plan.tooLarge) tell(`${path} holds over ${MAX_EXTRA_GB} GB, and is not copied.`);
  for (const caveat of CLIENT.caveatsOf(blueprint)) tell(caveat);
  tell(`Running ${plural(chosen.length, "case")} with ${command.join(" ")}. This uses your account. Ctrl-C stops it.`);

  const signal = abortOnStop();
  const run: EvalRun = { project: withSlashes(project), at: Date.now(), cases: [] };
  for (const [index, own] of chosen.entries()) {
    tell(`Case ${index + 1} of ${chosen.length}: ${own.id}`);
    const result = await runCase(own, { store, blueprint, command, seconds: timeout, keep, signal, warn: tell });
    if (signal.aborted) {
      tell(result.copy ? `Stopped. The copy is kept in ${result.copy}` : "Stopped.");
      break;
    }
    run.cases.push(result);
    if (!json) print(caseLines(result));
  }
  run.isPartial = run.cases.length < total;
  if (json) printJson({ ...run, cases: run.cases.map((result) => ({ ...result, replay: replayOf(result) })) });
  else if (run.cases.length > 0) print([summary(run)]);
  if (run.cases.length > 0) saveEvalRun(store, run);
  if (!json && run.cases.some(({ session }) => session) && !runningServer(reinsHome()))
    tell("To open a replay, start reins.");
  process.exitCode = signal.aborted ? signal.reason : Number(run.cases.some(({ outcome }) => outcome !== "passed"));
}
