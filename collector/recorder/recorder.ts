// The proxy's handle on the worker. Nothing here throws or waits, whatever becomes of the worker.

import type { Alert } from "../../core/model/alerts";
import type { GapMeta, HeaderList } from "../../core/model/evidence";
import { gapMessage } from "../../core/model/gaps";
import { errorMessage } from "../../core/util/text";
import { LastingWorker } from "./lasting-worker";
import { asArrival, lossOf, lostRequest } from "./losses";
import type { Arrival, FromWorker, Receipt, RecorderOptions } from "./messages";
import { Queue, type Waiting } from "./queue";
import { Spool } from "./spool";

/** An arrival is given up when this many workers have died on it, and so is saving when as many die at the end. */
const MAX_CRASHES = 3;
const CLOSE_TIMEOUT_MS = 15_000;
/** The agent waits no longer than this for a disk that has stalled. */
const SPOOL_TIMEOUT_MS = 1000;
/** What a kill would lose is noted this soon. */
const NOTE_DELAY_MS = 100;
/** A run's agent is at work while its hook events come closer than this. They wait in the spool until it pauses. */
const AGENT_BUSY_MS = 40;
const MAX_WARNINGS = 1000;
const NO_ROOM = "The recorder fell too far behind, so some traffic passed unrecorded.";

export class Recorder {
  private readonly queue = new Queue();
  private readonly spool: Spool;
  private readonly worker: LastingWorker;
  private storing = 0;
  /** The receipt of the latest arrival, which comes after all the others. */
  private latest: Promise<unknown> = Promise.resolve();
  private nextQuestion = 0;
  private readonly asked = new Map<number, (loops: Alert[]) => void>();
  private readonly warned = new Set<string>();
  private noting?: NodeJS.Timeout;
  private busy?: NodeJS.Timeout;
  private readonly isOfRun: boolean;
  /** A run's agent goes on if this process is killed, and nobody can count what it sends meanwhile. */
  private readonly outage: GapMeta = { kind: "gap", cause: "killed", channel: "hooks", count: 0, sessions: [] };
  private closing?: { finish(sessions: string[]): void; crashes: number; isSent?: boolean };

  constructor(
    options: RecorderOptions,
    private readonly onWarning: (message: string) => void,
  ) {
    this.isOfRun = options.run !== undefined;
    this.spool = new Spool(options.home, options);
    this.worker = new LastingWorker(
      { ...options, owner: { pid: process.pid, startedAt: performance.timeOrigin } },
      {
        onMessage: (message) => this.take(message),
        onError: (error) => this.warn(`Recording failed: ${errorMessage(error)}`),
        onExit: () => this.recover(),
        onStart: () => this.advance(),
      },
    );
    // Where the harness files are copied already, the agent has the processor to itself while it starts.
    if (!options.firstFiles) this.worker.open();
    if (this.isOfRun) this.queue.underWay.add(this.outage);
    this.note();
  }

  /** Resolves once it is stored. A hook event's sender is the agent, so for that it is enough to be in the spool. */
  readonly record = (arrival: Arrival): Promise<Receipt> =>
    new Promise((resolve) => {
      const { meta } = arrival;
      if (meta.kind === "gap" || (meta.kind === "exchange" && meta.oversized))
        this.queue.lose(lossOf(arrival, "too_large"));
      if (meta.kind === "gap") resolve(undefined);
      else if (meta.kind === "hook") this.recordHook(arrival, () => resolve(undefined));
      else if (!this.enqueue(arrival, resolve)) {
        this.drop(arrival);
        resolve({ refused: "unavailable", message: NO_ROOM });
      }
      if (meta.kind === "hook" && this.isOfRun) this.advanceAtPause();
      else this.hurry();
    });

  /** Told of a request once it is sent. What it returns is called as that is given to `record`. */
  readonly expect = (headers: HeaderList): (() => void) => {
    const gap = lostRequest(headers, Date.now(), "killed");
    this.queue.underWay.add(gap);
    // At once, as the request may be answered sooner than a later note is written.
    this.note();
    return () => this.queue.underWay.delete(gap);
  };

  /** The loops that these calls are part of, by all that was recorded so far. None, if that takes too long. */
  loopsAt(session: string, calls: string[], timeoutMs: number): Promise<Alert[]> {
    const id = this.nextQuestion++;
    this.hurry();
    this.latest.then(() => this.asked.has(id) && this.worker.send({ type: "loops", id, session, calls }));
    return new Promise<Alert[]>((resolve) => {
      this.asked.set(id, resolve);
      setTimeout(resolve, timeoutMs, []).unref();
    }).finally(() => this.asked.delete(id));
  }

  /** A run's agent has ended, and its last records may still be on their way. */
  expectEnd(): void {
    this.hurry();
    this.worker.send({ type: "ending" });
  }

  /** Saves everything, if need be in the spool. Resolves to the sessions of this run, the latest first. */
  async close(): Promise<string[]> {
    const sessions = await new Promise<string[]>((finish) => {
      this.closing = { finish, crashes: 0 };
      setTimeout(finish, CLOSE_TIMEOUT_MS, []).unref();
      this.worker.wake();
      this.hurry();
    });
    await this.worker.stop();
    for (const item of this.queue.all()) item.isSpooled ||= this.spool.keepNow(item.arrival);
    if (this.queue.all().some(({ isSpooled }) => isSpooled))
      this.warn("The database could not take the last records. The next reins command adds them.");
    this.queue.underWay.delete(this.outage);
    const gaps = this.queue.gapsIfStopped("unsaved");
    for (const gap of gaps) this.warn(gapMessage(gap));
    await this.spool.close(gaps);
    return sessions;
  }

  private enqueue(arrival: Arrival, onReceipt: (receipt: Receipt) => void): Waiting | undefined {
    let item: Waiting | undefined;
    const receipt = new Promise<Receipt>((settle) => {
      item = this.queue.add(arrival, settle);
    });
    if (item) this.latest = receipt.then(onReceipt);
    return item;
  }

  private async recordHook(arrival: Arrival, answer: () => void): Promise<void> {
    const copy = this.spool.keep(arrival);
    const item = this.enqueue(arrival, () => void copy.then((remove) => remove?.()));
    const timer = setTimeout(answer, SPOOL_TIMEOUT_MS);
    const isSpooled = (await copy) !== undefined;
    if (item) item.isSpooled = isSpooled;
    else if (!isSpooled) this.drop(arrival);
    this.noteSoon();
    clearTimeout(timer);
    answer();
  }

  private drop(arrival: Arrival): void {
    this.warn(NO_ROOM);
    this.queue.lose(lossOf(arrival, "dropped"));
  }

  private note(): void {
    clearTimeout(this.noting);
    this.noting = undefined;
    this.outage.at = Date.now();
    this.spool.noteGaps(() => this.queue.gapsIfStopped("killed"));
  }

  private noteSoon(): void {
    this.noting ??= setTimeout(() => this.note(), NOTE_DELAY_MS).unref();
  }

  private advanceAtPause(): void {
    this.busy = this.busy?.refresh() ?? setTimeout(() => this.hurry(), AGENT_BUSY_MS);
  }

  /** Hands on what would wait for a pause. */
  private hurry(): void {
    clearTimeout(this.busy);
    this.busy = undefined;
    this.worker.open();
    this.advance();
  }

  /** Gaps wait their turn, as their sessions may be among what is still to be stored. */
  private advance(): void {
    const { queue, worker, closing } = this;
    if (queue.isEmpty) {
      const gaps = queue.takeLosses();
      for (const gap of gaps) this.enqueue(asArrival(gap), () => undefined);
    }
    // A note that outlived its records would show a gap where there is none.
    if (queue.isEmpty && this.spool.hasGaps) this.note();
    else this.noteSoon();
    if (!worker.isUp || this.busy) return;
    for (const { id, arrival } of queue.due()) worker.send({ type: "record", id, arrival });
    if (closing && !closing.isSent && queue.isEmpty) {
      closing.isSent = true;
      worker.send({ type: "close" });
    }
  }

  private take(message: FromWorker): void {
    if (message.type === "receipt" || message.type === "held_up") this.storing = 0;
    if (message.type === "storing") this.storing = message.id;
    else if (message.type === "receipt") {
      const item = this.queue.get(message.id);
      if (item) this.queue.settle(item, message.receipt);
      this.advance();
    } else if (message.type === "held_up") this.closing?.finish([]);
    else if (message.type === "loops") this.asked.get(message.id)?.(message.loops);
    else if (message.type === "warning") this.warn(message.message);
    else this.closing?.finish(message.sessions);
  }

  private recover(): void {
    const { queue, closing } = this;
    const suspect = queue.get(this.storing);
    this.storing = 0;
    if (suspect && ++suspect.crashes >= MAX_CRASHES) {
      if (suspect.arrival.meta.kind !== "gap") queue.lose(lossOf(suspect.arrival, "crashed"));
      queue.settle(suspect, { refused: "invalid", message: "The recorder failed on this record." });
    }
    for (const item of queue.all()) item.isSent = false;
    this.noteSoon();
    if (!closing) return;
    closing.isSent = false;
    if (++closing.crashes > MAX_CRASHES) closing.finish([]);
    else this.worker.wake();
  }

  private warn(message: string): void {
    if (this.warned.has(message) || this.warned.size >= MAX_WARNINGS) return;
    this.warned.add(message);
    this.onWarning(message);
  }
}
