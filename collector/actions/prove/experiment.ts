// Plans an experiment on a recorded round, and runs it.

import { randomUUID } from "node:crypto";
import { answerOf, describeLastWait } from "../../../core/analysis/prove/answer";
import { type Design, designExperiment } from "../../../core/analysis/prove/design";
import { type Passage, shownLine } from "../../../core/analysis/prove/lines";
import { type Bench, searchCauses } from "../../../core/analysis/prove/search";
import { compare } from "../../../core/analysis/prove/statistics";
import {
  type Cause,
  type Experiment,
  isSearch,
  type Line,
  type Plan,
  type Question,
  type Wait,
} from "../../../core/analysis/prove/vocabulary";
import { errorMessage } from "../../../core/util/text";
import { loadEvidence } from "../../../db/evidence";
import { locateRequest } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { saveExperiment } from "../../../db/sessions/experiments";
import type { Store } from "../../../db/store/connection";
import { displayUrl } from "../../http/upstream";
import type { Environment } from "../../system/home";
import { connectCaller } from "./caller";
import { type Destination, destinationOf, keyIn } from "./destination";
import { type Arm, Sampler } from "./sampler";

export interface Prepared {
  design: Design;
  destination: Destination;
  plan: Plan;
}

const REPORT_MS = 1000;
const NOTHING = { hits: 0, samples: 0, removed: [] };

/** Sends nothing. Throws where the question cannot be asked. */
export function prepare(store: Store, question: Question, env: Environment, upstream?: string): Prepared {
  const found = locateRequest(store, question.round);
  const contexts = found && loadContexts(store, found.session);
  if (!found || !contexts) throw new Error(`Round ${question.round} is gone.`);
  const { request } = found.round.refs;
  const meta = request && loadEvidence(store, request[0])?.meta;
  const design = designExperiment(question, contexts, found.round, meta?.kind === "exchange" ? meta : undefined);
  const destination = destinationOf(design.request, env, design.plan.project, upstream);
  const { url, doubt, keyVariables } = destination;
  const noKey = keyIn(env, destination) ? undefined : `${keyVariables.at(-1)} is not set.`;
  const plan = destination.obstacle
    ? { obstacle: destination.obstacle }
    : { upstream: displayUrl(url), doubt, obstacle: noKey };
  return { design, destination, plan: { ...design.plan, ...plan } };
}

class Run implements Bench<Passage> {
  private readonly head = { id: randomUUID(), at: Date.now() };
  private readonly causes: Cause[] = [];
  private readonly probed: Arm[] = [];
  private compared: [Arm, Arm] = [NOTHING, NOTHING];

  constructor(
    private readonly prepared: Prepared,
    private readonly sampler: Sampler,
  ) {}

  async compare(removed: Passage[]): ReturnType<Bench<Passage>["compare"]> {
    this.compared = [this.sampler.addArm([]), this.sampler.addArm(removed)];
    await this.take(this.compared, this.prepared.design.question.samples);
    return compare(...this.compared);
  }

  async probe(removed: Passage[], count: number): Promise<Arm> {
    const wanted = new Set(removed);
    const known = this.probed.find(
      (arm) => arm.removed.length === wanted.size && arm.removed.every((own) => wanted.has(own)),
    );
    const arm = known ?? this.sampler.addArm([...removed]);
    if (!known) this.probed.push(arm);
    await this.take([arm], count);
    return arm;
  }

  async toEnd(): Promise<void> {
    const { passages, circles } = this.prepared.design;
    if (passages.length > 0) await this.compare(passages);
    for await (const cause of searchCauses(circles, this))
      this.causes.push({ ...cause, lines: this.linesOf(cause.lines) });
  }

  /** As it stands. */
  result(stopped = this.sampler.stopped): Experiment {
    const { design, plan } = this.prepared;
    const { question, session } = design;
    const { causes } = this;
    const searches = isSearch(question);
    const { lines, ...found } = causes[0] ?? {
      ...compare(...this.compared),
      lines: searches ? this.linesOf(this.compared[1].removed) : plan.lines,
    };
    // A search has a cause only once it names one, and a run that was cut short clears nothing.
    const isOpen = found.verdict === "cause" ? searches && causes.length === 0 : stopped !== undefined;
    const comparison = isOpen ? { ...found, verdict: "inconclusive" as const } : found;
    return {
      ...comparison,
      answer: answerOf(question, comparison, lines, searches ? { causes } : undefined, plan.project),
      causes: !searches && comparison.verdict === "cause" ? [{ ...comparison, lines }] : causes,
      stopped,
      cost: plan.cost && this.sampler.cost,
      ...this.head,
      session,
      question,
      model: plan.model,
      isCostEstimated: this.prepared.design.pricing?.estimated,
      upstream: this.prepared.destination.url.origin,
      notes: plan.notes,
      arms: this.sampler.arms.map(({ removed, ...tally }) => ({ ...tally, removed: new Set(removed.flat()).size })),
      trials: this.sampler.trials,
    };
  }

  /** In the request's order, with one line for all its copies. */
  private linesOf(suspects: Passage[]): Line[] {
    const lines = suspects.flatMap((copies) => copies.slice(0, 1));
    return lines.sort((a, b) => a.slot - b.slot || a.start - b.start).map(shownLine);
  }

  private async take(arms: Arm[], count: number): Promise<void> {
    await this.sampler.take(arms, count);
    if (this.sampler.stopped) throw new Error(this.sampler.stopped.message);
  }
}

function failureToSave(store: Store, experiment: Experiment): string | undefined {
  try {
    saveExperiment(store, experiment);
    return undefined;
  } catch (error) {
    return `This result could not be kept: ${errorMessage(error)}.`;
  }
}

interface RunOptions {
  env: Environment;
  signal: AbortSignal;
  /** After each call, and every second of a wait. */
  onProgress(soFar: Experiment, wait: Wait | undefined): void;
}

/**
 * It is saved after each call and when a wait begins, so that neither what was paid for nor what went wrong is lost
 * with the process. A failure to save does not end it.
 */
export async function runExperiment(
  store: Store,
  prepared: Prepared,
  { env, signal, onProgress }: RunOptions,
): Promise<Experiment> {
  const key = keyIn(env, prepared.destination);
  if (!key || prepared.plan.obstacle) throw new Error(prepared.plan.obstacle);
  const caller = await connectCaller(prepared.design.request, prepared.destination, key);
  let failure: string | undefined;
  let reported: Wait | undefined;
  const withWait = (message: string): string => {
    const { wait } = sampler;
    return wait ? `${message} ${describeLastWait(wait)}` : message;
  };
  const report = (isAfterCall: boolean): void => {
    const { wait, stopped } = sampler;
    if (!isAfterCall && !wait && !reported) return;
    const soFar = run.result(stopped ?? { reason: "cancelled", message: withWait("It did not run to its end.") });
    // Each further attempt might wait for a lock again.
    if (!failure && (isAfterCall || wait?.kind !== reported?.kind)) failure = failureToSave(store, soFar);
    reported = wait;
    if (!stopped) onProgress(soFar, wait);
  };
  const sampler: Sampler = new Sampler(prepared.design, caller, () => report(true));
  const run = new Run(prepared, sampler);
  const cancel = (): void =>
    sampler.stop(
      "cancelled",
      withWait(sampler.arms.some(({ samples }) => samples > 0) ? "Stopped. What was sampled is kept." : "Stopped."),
    );
  signal.addEventListener("abort", cancel);
  if (signal.aborted) cancel();
  const timer = setInterval(() => report(false), REPORT_MS);
  await run.toEnd().catch((error) => sampler.stop("failed", errorMessage(error)));
  clearInterval(timer);
  caller.close();
  const experiment = run.result();
  return { ...experiment, unsaved: failureToSave(store, experiment) };
}
