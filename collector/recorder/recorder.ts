// The proxy thread's handle on the worker. Nothing here throws or waits, whatever becomes of the worker.

import { Worker } from "node:worker_threads";
import { errorMessage } from "../../core/text";
import type { Alert } from "../../core/vocabulary";
import type { Arrival, FromWorker, Receipt, RecorderOptions, ToWorker } from "./messages";

/** While the database is locked, arrivals wait in memory up to this size. */
const MAX_WAITING_BYTES = 256 * 1024 * 1024;
const MAX_RESTARTS = 3;
const CLOSE_TIMEOUT_MS = 15_000;

export class Recorder {
  private worker?: Worker;
  private restarts = 0;
  private nextId = 0;
  private waitingBytes = 0;
  private readonly waiting = new Map<number, (receipt: Receipt) => void>();
  private readonly asked = new Map<number, (loops: Alert[]) => void>();
  private readonly warned = new Set<string>();
  private onClosed?: (sessions: string[]) => void;

  constructor(
    private readonly options: RecorderOptions,
    private readonly onWarning: (message: string) => void,
  ) {
    this.start();
  }

  readonly record = (arrival: Arrival): Promise<Receipt> => {
    const buffers = [arrival.body.buffer, ...(arrival.reply ? [arrival.reply.buffer] : [])];
    const size = arrival.body.length + (arrival.reply?.length ?? 0);
    if (!this.worker) return Promise.resolve({ refused: "unavailable", message: "The recorder has stopped." });
    if (this.waitingBytes + size > MAX_WAITING_BYTES) {
      const message = "The recorder fell too far behind, so some traffic passed unrecorded.";
      this.warn(message);
      return Promise.resolve({ refused: "unavailable", message });
    }
    const id = this.nextId++;
    this.waitingBytes += size;
    this.worker.postMessage({ type: "record", id, arrival } satisfies ToWorker, buffers);
    return new Promise((resolve) => {
      this.waiting.set(id, (receipt) => {
        this.waiting.delete(id);
        this.waitingBytes -= size;
        resolve(receipt);
      });
    });
  };

  /** The loops that these calls are part of, by all that was recorded so far. None, if that takes too long. */
  loopsAt(session: string, calls: string[], timeoutMs: number): Promise<Alert[]> {
    const id = this.nextId++;
    this.worker?.postMessage({ type: "loops", id, session, calls } satisfies ToWorker);
    return new Promise<Alert[]>((resolve) => {
      this.asked.set(id, resolve);
      setTimeout(resolve, timeoutMs, []).unref();
    }).finally(() => this.asked.delete(id));
  }

  /** Saves everything. Resolves to the sessions of this run, the latest first. */
  async close(): Promise<string[]> {
    const { worker } = this;
    if (!worker) return [];
    const sessions = await new Promise<string[]>((resolve) => {
      this.onClosed = resolve;
      worker.postMessage({ type: "close" } satisfies ToWorker);
      setTimeout(resolve, CLOSE_TIMEOUT_MS, []).unref();
    });
    if (this.waiting.size > 0) this.warn(`${this.waiting.size} records could not be saved.`);
    worker.terminate();
    return sessions;
  }

  private start(): void {
    this.worker = new Worker(new URL("recorder-worker.js", import.meta.url), { workerData: this.options });
    this.worker.on("message", (message: FromWorker) => {
      if (message.type === "receipt") this.waiting.get(message.id)?.(message.receipt);
      else if (message.type === "loops") this.asked.get(message.id)?.(message.loops);
      else if (message.type === "warning") this.warn(message.message);
      else this.onClosed?.(message.sessions);
    });
    this.worker.on("error", (error) => this.warn(`Recording failed: ${errorMessage(error)}`));
    this.worker.on("exit", () => {
      this.worker = undefined;
      for (const settle of this.waiting.values()) settle({ refused: "unavailable", message: "The recorder stopped." });
      if (this.onClosed) this.onClosed([]);
      else if (this.restarts++ < MAX_RESTARTS) this.start();
    });
  }

  private warn(message: string): void {
    if (!this.warned.has(message)) this.onWarning(message);
    this.warned.add(message);
  }
}
