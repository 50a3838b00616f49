import { prepare, runExperiment } from "../../collector/actions/prove/experiment";
import { isHttpUrl } from "../../collector/http/upstream";
import { abortOnStop } from "../../collector/system/processes";
import { describeWait, figuresOf, originOf } from "../../core/analysis/prove/answer";
import { parseExpectation } from "../../core/analysis/prove/matching";
import {
  type Experiment,
  isSearch,
  type Line,
  type Plan,
  type Question,
  questionProblem,
  type Wait,
} from "../../core/analysis/prove/vocabulary";
import { sum } from "../../core/util/collections";
import { formatDate } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { locateRequest } from "../../db/sessions";
import { experimentsOn } from "../../db/sessions/experiments";
import { onlyRound, openCaughtUp } from "../input/reading";
import { confirmed } from "../output/changes";
import { ProgressLine } from "../output/progress";
import { harmless, type JsonOption, paint, print, printJson, tell, UsageError } from "../output/terminal";

type Options = JsonOption & Partial<Question> & { samples: number; upstream?: string; yes?: boolean; list?: boolean };

const MAX_LISTED = 12;

function listed(lines: Line[], project: string | null): string[] {
  const more = lines.length > MAX_LISTED ? [`  and ${lines.length - MAX_LISTED} more`] : [];
  return [
    ...lines.slice(0, MAX_LISTED).map((line) => `  ${originOf(line, project)}  ${preview(line.text, 120)}`),
    ...more,
  ];
}

function tellPlan({ lines, project, estimate, upstream, doubt, notes }: Plan, { replace }: Question): void {
  if (lines.length > 0) tell([replace ? "To be reworded:" : "To be left out:", ...listed(lines, project)].join("\n"));
  for (const sentence of [...notes, estimate]) tell(sentence);
  if (doubt) tell(doubt);
  if (upstream) tell(`The calls go to ${upstream}, with your key.`);
}

function resultLines(experiment: Experiment, project: string | null): string[] {
  const { answer, causes, question } = experiment;
  const found = isSearch(question) ? causes.flatMap(({ lines }) => lines) : [];
  return [
    paint("bold", harmless(answer)),
    ...listed(found, project).map(harmless),
    paint("dim", figuresOf(experiment)),
  ];
}

function printEarlier(experiments: Experiment[], json?: boolean): void {
  if (json) printJson(experiments);
  else if (experiments.length === 0) tell("No experiment was run on this round.");
  else
    print(
      experiments.map(({ at, question, answer, stopped }) =>
        harmless(`${formatDate(at)}  /${question.expect}/  ${answer}${stopped ? ` ${stopped.message}` : ""}`),
      ),
    );
}

/** Equal for as long as there is nothing new to say: a silence is told again each time that it has doubled. */
function newsIn(wait: Wait): string {
  return wait.kind === "retry" ? `${wait.attempt} ${wait.error}` : `${Math.floor(Math.log2(wait.silentMs / 3000))}`;
}

export async function prove(prefix: string, { json, yes, list, upstream, ...given }: Options): Promise<void> {
  const asked = { round: prefix, without: [], withoutSource: [], expect: "", ...given };
  const expectation = parseExpectation(asked.expect);
  const problem = "problem" in expectation ? `--expect: ${expectation.problem}` : questionProblem(asked);
  if (problem && !list) throw new UsageError(problem);
  if (upstream !== undefined && !isHttpUrl(upstream))
    throw new UsageError("--upstream must be an http:// or https:// URL.");
  const store = await openCaughtUp();
  const id = onlyRound(store, prefix);
  if (list) return printEarlier(experimentsOn(store, locateRequest(store, id)?.round.id ?? id), json);

  const prepared = prepare(store, { ...asked, round: id }, process.env, upstream);
  const { plan } = prepared;
  tellPlan(plan, asked);
  if (plan.obstacle)
    throw new Error(
      `Nothing was sent. ${plan.obstacle}${plan.upstream ? "" : " Name the address with --upstream URL."}`,
    );
  if (yes && plan.doubt) throw new Error("Nothing was sent. Name the address with --upstream URL, or leave out --yes.");
  const asks = process.stdin.isTTY && process.stderr.isTTY;
  if (!yes && !(asks && (await confirmed("Send them?"))))
    throw new Error(`Nothing was sent.${asks ? "" : " Add --yes to send them."}`);

  const signal = abortOnStop();
  const progress = new ProgressLine();
  let told: string | undefined;
  const onProgress = ({ arms, trials }: Experiment, wait: Wait | undefined): void => {
    if (wait && newsIn(wait) !== told) {
      progress.clear();
      tell(describeWait(wait));
    }
    told = wait && newsIn(wait);
    if (wait) return;
    const done = sum(arms, ({ samples }) => samples);
    const failed = trials.length > done ? `, ${trials.length - done} failed` : "";
    progress.show(`${done} sampled${failed}. Ctrl-C stops it.`, done, Math.max(plan.calls, done + 1));
  };
  const experiment = await runExperiment(store, prepared, { env: process.env, signal, onProgress });
  progress.clear();
  if (json) printJson(experiment);
  else print(resultLines(experiment, plan.project));
  for (const message of [experiment.stopped?.message, experiment.unsaved]) if (message) tell(message);
  const hasFailed = experiment.stopped?.reason === "failed" || experiment.trials.length === 0;
  process.exitCode = signal.aborted ? signal.reason : Number(hasFailed);
}
