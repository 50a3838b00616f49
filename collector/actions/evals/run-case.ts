// One case, from the making of its copy to its verdict.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { EvalCase } from "../../../core/analysis/evals/case";
import { judgeFiles } from "../../../core/analysis/evals/file-checks";
import { Recorded } from "../../../core/analysis/evals/recording-checks";
import type { CaseResult } from "../../../core/analysis/evals/vocabulary";
import { sum } from "../../../core/util/collections";
import { errorMessage } from "../../../core/util/text";
import { catchUp } from "../../../db/derive";
import { loadContexts } from "../../../db/sessions/contexts";
import type { Store } from "../../../db/store/connection";
import { startRecording } from "../../run/recording";
import { reinsHome } from "../../system/home";
import { runUnattended } from "./agent";
import { type Blueprint, buildScratch, watchFiles } from "./scratch";

export interface Bench {
  store: Store;
  blueprint: Blueprint;
  /** The task goes to its stdin, unless one of its words is `{task}`. */
  command: string[];
  seconds: number;
  keep: boolean;
  signal: AbortSignal;
  warn(message: string): void;
}

const TASK = "{task}";

async function record(prompt: string, folder: string, bench: Bench): Promise<{ failure?: string; recorded: Recorded }> {
  const words = bench.command.map((word) => (word === TASK ? prompt : word));
  const options = { home: reinsHome(), useProxy: true, isGuarded: false, project: folder };
  const { command, env, finish } = await startRecording(words, options, bench.warn);
  const input = bench.command.includes(TASK) ? "" : prompt;
  const failure = await runUnattended({ ...bench, command, env, folder, input }).catch(errorMessage);
  const ids = await finish();
  catchUp(bench.store);
  return { failure, recorded: new Recorded(ids.toReversed().flatMap((id) => loadContexts(bench.store, id) ?? [])) };
}

export async function runCase({ id, name, prompt, rule, ...checks }: EvalCase, bench: Bench): Promise<CaseResult> {
  const result: CaseResult = { id, name, outcome: "error", checks: [], cost: null };
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "reins-eval-")));
  try {
    const project = await buildScratch(bench.blueprint, scratch, bench.signal);
    if (bench.keep) result.copy = project;
    const changes = watchFiles(project);
    const { failure, recorded } = await record(prompt, project, bench);
    const sessions = recorded.sessions.map(({ session }) => session);
    result.session = sessions[0]?.id;
    if (sessions.some(({ cost }) => cost !== null)) result.cost = sum(sessions, ({ cost }) => cost ?? 0);
    if (sessions.some(({ counts }) => counts.estimated > 0)) result.isCostEstimated = true;

    // An agent that did nothing has broken no rule, but that is no pass.
    const work = changes();
    const isIdle = sessions.length === 0 && work.changed.length === 0;
    result.error =
      failure ?? recorded.breakdown ?? (isIdle ? "The agent asked no model and changed no file." : undefined);
    if (result.error) return result;

    result.changed = work.changed;
    result.rule = rule && { ref: rule.ref, wasInWindow: rule.lines ? recorded.hadInWindow(rule.lines) : null };
    for (const check of checks.fileChecks) result.checks.push(judgeFiles(check, work));
    for (const check of checks.recordingChecks) result.checks.push(recorded.judge(check));
    return { ...result, outcome: result.checks.every(({ passed }) => passed) ? "passed" : "failed" };
  } catch (error) {
    return { ...result, error: errorMessage(error) };
  } finally {
    try {
      if (!result.copy) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      bench.warn(`Cannot remove ${scratch}: ${errorMessage(error)}`);
    }
  }
}
