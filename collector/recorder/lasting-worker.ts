import { type ChildProcess, fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { attempt } from "../../core/util/attempt";
import { builtFile } from "../system/built-file";
import type { FromWorker, ToWorker, WorkerData } from "./messages";

const NICENESS = 10;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 10_000;
const QUIT_TIMEOUT_MS = 15_000;

interface Listener {
  onMessage(message: FromWorker): void;
  onError(error: unknown): void;
  /** It has ended, and with it all that it had been sent. */
  onExit(): void;
  onStart(): void;
}

/**
 * The recording worker, started again whenever it ends. It pauses longer each time that it has stored nothing.
 * It is a process, because a thread that runs out of memory or crashes in SQLite would take the proxy with it.
 */
export class LastingWorker {
  private worker?: ChildProcess;
  private timer?: NodeJS.Timeout;
  private pauseMs = FIRST_PAUSE_MS;
  private isStopped = false;

  constructor(
    private readonly data: WorkerData,
    private readonly listener: Listener,
  ) {}

  /** Starts it for the first time. */
  open(): void {
    if (!this.timer) this.wake();
  }

  get isUp(): boolean {
    return this.worker !== undefined;
  }

  /** A message to a worker that has just died is sent again to the next. */
  send(message: ToWorker | WorkerData): void {
    if (this.worker?.connected) this.worker.send(message, () => undefined);
  }

  /** Ends a pause now. */
  readonly wake = (): void => {
    if (this.worker || this.isStopped) return;
    clearTimeout(this.timer);
    this.start();
    this.listener.onStart();
  };

  /** It is asked to end, so that it closes the database. */
  async stop(): Promise<void> {
    const { worker } = this;
    this.send({ type: "quit" });
    this.worker = undefined;
    this.isStopped = true;
    clearTimeout(this.timer);
    if (!worker) return;
    const timer = setTimeout(() => worker.kill("SIGKILL"), QUIT_TIMEOUT_MS);
    await new Promise((resolve) => worker.once("close", resolve));
    clearTimeout(timer);
  }

  private start(): void {
    try {
      this.worker = fork(builtFile("recorder-worker.js"), {
        serialization: "advanced",
        stdio: ["ignore", "ignore", "ignore", "ipc"],
        // A Ctrl-C goes to the terminal's whole process group, and there is still saving to do after it.
        detached: true,
      });
    } catch (error) {
      this.listener.onError(error);
      this.pause();
      return;
    }
    const { pid } = this.worker;
    // At once: on Linux a priority is one thread's, and only the threads that it starts later inherit it.
    if (pid) attempt(() => setPriority(pid, Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW)));
    this.send(this.data);
    this.worker.on("message", (message: FromWorker) => {
      if (message.type === "receipt") this.pauseMs = FIRST_PAUSE_MS;
      this.listener.onMessage(message);
    });
    this.worker.on("error", this.listener.onError);
    this.worker.on("close", (_code, signal) => {
      this.worker = undefined;
      if (this.isStopped) return;
      if (signal) this.listener.onError(`the recorder was ended by ${signal}, and is started again.`);
      this.pause();
      this.listener.onExit();
    });
  }

  private pause(): void {
    this.timer = setTimeout(this.wake, this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
  }
}
