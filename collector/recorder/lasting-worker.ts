import { Worker } from "node:worker_threads";
import type { FromWorker, ToWorker, WorkerData } from "./messages";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 10_000;
const QUIT_TIMEOUT_MS = 15_000;

interface Listener {
  onMessage(message: FromWorker): void;
  onError(error: unknown): void;
  /** It has ended, and with it all that it had been sent. */
  onExit(): void;
  onRestart(): void;
}

/** The recording worker, started again whenever it ends. It pauses longer each time that it has stored nothing. */
export class LastingWorker {
  private worker?: Worker;
  private timer?: NodeJS.Timeout;
  private pauseMs = FIRST_PAUSE_MS;
  private isStopped = false;

  constructor(
    private readonly data: WorkerData,
    private readonly listener: Listener,
  ) {
    this.start();
  }

  get isUp(): boolean {
    return this.worker !== undefined;
  }

  send(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  /** Ends a pause now. */
  readonly wake = (): void => {
    if (this.worker || this.isStopped) return;
    clearTimeout(this.timer);
    this.start();
    this.listener.onRestart();
  };

  /** It is asked to end, as a thread that is cut off inside SQLite aborts the whole process. */
  async stop(): Promise<void> {
    const { worker } = this;
    this.send({ type: "quit" });
    this.worker = undefined;
    this.isStopped = true;
    clearTimeout(this.timer);
    if (!worker) return;
    const timer = setTimeout(() => worker.terminate(), QUIT_TIMEOUT_MS);
    await new Promise((resolve) => worker.once("exit", resolve));
    clearTimeout(timer);
  }

  private start(): void {
    try {
      this.worker = new Worker(new URL("recorder-worker.js", import.meta.url), { workerData: this.data });
    } catch (error) {
      this.listener.onError(error);
      this.pause();
      return;
    }
    this.worker.on("message", (message: FromWorker) => {
      if (message.type === "receipt") this.pauseMs = FIRST_PAUSE_MS;
      this.listener.onMessage(message);
    });
    this.worker.on("error", this.listener.onError);
    this.worker.on("exit", () => {
      this.worker = undefined;
      if (this.isStopped) return;
      this.pause();
      this.listener.onExit();
    });
  }

  private pause(): void {
    this.timer = setTimeout(this.wake, this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
  }
}
