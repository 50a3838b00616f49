// Takes samples of a request's arms in turns, within the budget, and keeps every call.

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Design } from "../../../core/analysis/prove/design";
import type { Passage } from "../../../core/analysis/prove/lines";
import { isMatch } from "../../../core/analysis/prove/matching";
import type { Stop, Tally, Trial, Wait } from "../../../core/analysis/prove/vocabulary";
import { priceOf } from "../../../core/model/pricing";
import { readUsage } from "../../../core/protocols/wire/anthropic-messages";
import { sum } from "../../../core/util/collections";
import { formatCost, formatDuration } from "../../../core/util/format";
import { type JsonObject, objects } from "../../../core/util/json";
import type { Caller, Failure } from "./caller";

/** Money is set aside for a call before it is made, so that calls in flight cannot together pass the limit. */
class Budget {
  private spent = 0;
  private readonly inFlight = new Set<Promise<void>>();

  constructor(
    private readonly limit: number,
    /** The most that a call can cost. */
    public ceiling: number,
  ) {}

  /** Waits for room. `call` gives its cost, or undefined where that is not known. False where no room will come. */
  async spend(call: () => Promise<number | undefined>): Promise<boolean> {
    while (this.spent + (this.inFlight.size + 1) * this.ceiling > this.limit) {
      if (this.inFlight.size === 0) return false;
      await Promise.race(this.inFlight);
    }
    const made: Promise<void> = call().then((cost = this.ceiling) => {
      this.spent += cost;
      // Another provider may count the same request otherwise.
      this.ceiling = Math.max(this.ceiling, cost);
      this.inFlight.delete(made);
    });
    this.inFlight.add(made);
    await made;
    return true;
  }
}

export interface Arm extends Tally {
  removed: Passage[];
}

const AT_ONCE = 4;
const ATTEMPTS: Record<Failure["kind"], number> = { denied: 1, refused: 2, broken: 4, busy: 7 };
const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 120_000;
/** A provider that works starts to answer sooner. */
const SILENT_MS = 3000;

export class Sampler {
  readonly arms: Arm[] = [];
  readonly trials: Trial[] = [];
  cost = 0;
  stopped?: Stop;
  private readonly budget: Budget;
  private readonly ending = new AbortController();
  private resumesAt = 0;
  /** When each call in flight was sent. */
  private readonly inFlight = new Set<{ sentAt: number }>();
  /** The samples whose last attempt failed. */
  private readonly retries = new Map<symbol, { error: string; attempt: number; attempts: number }>();

  constructor(
    private readonly design: Design,
    private readonly caller: Caller,
    private readonly onTrial: () => void,
  ) {
    this.budget = new Budget(design.question.maxUsd ?? Infinity, design.ceiling);
    setMaxListeners(0, this.ending.signal);
  }

  get wait(): Wait | undefined {
    const now = Date.now();
    const [oldest] = this.inFlight;
    const silentMs = oldest ? now - Math.max(oldest.sentAt, this.caller.heardAt()) : 0;
    const retry = [...this.retries.values()].at(-1);
    const inMs = Math.max(0, this.resumesAt - now);
    if (silentMs >= SILENT_MS && inMs === 0) return { kind: "silence", upstream: this.caller.origin, silentMs };
    return retry && { kind: "retry", inMs, ...retry };
  }

  /** Calls in flight are broken off. */
  stop(reason: Stop["reason"], message: string): void {
    this.stopped ??= { reason, message };
    this.ending.abort();
  }

  addArm(removed: Passage[]): Arm {
    const arm = { removed, hits: 0, samples: 0 };
    this.arms.push(arm);
    return arm;
  }

  /** Takes `count` more samples of each arm, unless it is stopped first. */
  async take(arms: Arm[], count: number): Promise<void> {
    if (count === 0) return;
    if (sum(this.arms, ({ samples }) => samples) + count * arms.length > this.design.maxSamples)
      return this.stop("budget", `The search reached its limit of ${this.design.maxSamples} calls.`);
    const jobs = arms.map((arm) => ({ arm, body: this.design.bodyWithout(arm.removed) }));
    // No arm always goes first.
    const queue = Array.from({ length: count }, (_, turn) => (turn % 2 ? jobs.toReversed() : jobs)).flat();
    const work = async (own: typeof queue): Promise<void> => {
      for (let job = own.shift(); job && !this.stopped; job = own.shift()) await this.sample(job.arm, job.body);
    };
    // The first call of each arm goes alone, so that the others find it cached.
    await work(queue.splice(0, arms.length));
    await Promise.all(Array.from({ length: AT_ONCE }, () => work(queue)));
  }

  private async sample(arm: Arm, body: JsonObject): Promise<void> {
    const id = Symbol();
    for (let attempt = 1; !this.stopped; attempt++) {
      const outcome: { failure?: Failure } = {};
      const isPaid = await this.budget.spend(async () => {
        await this.pause();
        if (this.stopped) return 0;
        const { cost, failure } = await this.call(arm, body);
        outcome.failure = failure;
        this.retries.delete(id);
        if (failure) this.backOff(id, failure, attempt);
        this.onTrial();
        return cost;
      });
      if (!isPaid) {
        const most = formatCost(this.budget.ceiling);
        this.stop(
          "budget",
          `Stopped at the budget of $${this.design.question.maxUsd}: one more call could cost ${most}.`,
        );
      }
      if (!outcome.failure) return;
    }
  }

  private async pause(): Promise<void> {
    while (!this.stopped && Date.now() < this.resumesAt)
      await sleep(this.resumesAt - Date.now(), undefined, { signal: this.ending.signal }).catch(() => undefined);
  }

  /** A limit on the rate holds for all calls, so all wait. */
  private backOff(sample: symbol, { kind, message, waitMs }: Failure, attempt: number): void {
    const wait = waitMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
    if (attempt >= ATTEMPTS[kind])
      this.stop("failed", `${kind === "denied" ? "The key was refused" : "The calls keep failing"}. ${message}`);
    else if (wait > MAX_WAIT_MS)
      this.stop("failed", `The provider asks for a wait of ${formatDuration(wait)}. ${message}`);
    else {
      this.resumesAt = Math.max(this.resumesAt, Date.now() + wait);
      this.retries.set(sample, { error: message, attempt: attempt + 1, attempts: ATTEMPTS[kind] });
    }
  }

  private async call(arm: Arm, body: JsonObject): Promise<{ cost?: number; failure?: Failure }> {
    const sent = { sentAt: Date.now() };
    this.inFlight.add(sent);
    const { message, failure: failed } = await this.caller.call(body, this.ending.signal);
    this.inFlight.delete(sent);
    if (failed && this.stopped) return {};
    const { usage, longCacheWrite } = readUsage(message.usage);
    const { plan, pricing } = this.design;
    const cost = usage && priceOf({ model: plan.model, pricing, usage, longCacheWrite, at: Date.now() });
    const content = objects(message.content);
    const isHit = failed ? undefined : isMatch(this.design.expectation, content);
    if (!failed && isHit === undefined) this.stop("failed", "The expression took too long on a response. Simplify it.");
    // It might have done the thing with more room, which only a budget takes from it.
    const isCut = isHit === false && message.stop_reason === "max_tokens" && this.design.question.maxUsd !== undefined;
    const failure: Failure | undefined = isCut
      ? { kind: "broken", message: "The response ran into its limit", waitMs: 0 }
      : failed;
    const trial = {
      arm: this.arms.indexOf(arm),
      isHit: failure ? undefined : isHit,
      error: failure?.message,
      content,
      usage,
    };
    if (trial.isHit !== undefined) arm.samples++;
    if (trial.isHit) arm.hits++;
    this.cost += cost ?? 0;
    this.trials.push(trial);
    return { failure, cost: !failed ? (cost ?? undefined) : failed.kind === "broken" ? undefined : 0 };
  }
}
