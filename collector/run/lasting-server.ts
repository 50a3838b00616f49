import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile } from "../system/built-file";
import type { Addresses, AgentState, FromServer, RunSetup, ToServer } from "./messages";

export const SERVER_SCRIPT = "run-server.js";
/** The agent's start waits no longer. */
const OPEN_TIMEOUT_MS = 20_000;
const FINISH_TIMEOUT_MS = 40_000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 5000;
const MAX_ATTEMPTS_AT_END = 3;

function startProcess(): ChildProcess {
  const script = builtFile(SERVER_SCRIPT);
  return spawn(process.execPath, [script, String(process.pid)], {
    // Out of reach of the terminal's signals, and holding none of the agent's streams open.
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).on("error", () => undefined);
}

/** A run's server, started again on the same ports whenever it ends before the run does. */
export class LastingServer {
  /** Started at once, so that it loads while the run is planned. */
  private server = startProcess();
  private agent?: AgentState;
  private isFinishing = false;
  private sessions: Promise<string[] | undefined> = Promise.resolve(undefined);
  private warn?: (message: string) => void;

  async open(setup: RunSetup, warn: (message: string) => void): Promise<Addresses> {
    this.warn = warn;
    const addresses = await this.opened(setup);
    this.sessions = this.keepUp({ ...setup, addresses });
    return addresses;
  }

  /** Tells the server whom to wait for, should this process be killed. */
  follow(agent: AgentState): void {
    this.agent = agent;
    this.send({ type: "agent", agent });
  }

  /** Resolves, when all is saved, to the run's sessions. Undefined where no server lived to clear up. */
  async finish(): Promise<string[] | undefined> {
    this.isFinishing = true;
    this.send({ type: "finish" });
    const sessions = await Promise.race([this.sessions, sleep(FINISH_TIMEOUT_MS, [], { ref: false })]);
    this.release();
    return sessions;
  }

  /** The server ends by itself once it has nobody to wait for. */
  release(): void {
    if (this.server.connected) this.server.disconnect();
    this.server.unref();
  }

  private send(message: ToServer): void {
    if (this.server.connected) this.server.send(message, () => undefined);
  }

  private opened(setup: RunSetup): Promise<Addresses> {
    const { server } = this;
    const timer = setTimeout(() => server.kill("SIGKILL"), OPEN_TIMEOUT_MS);
    return new Promise<Addresses>((resolve, reject) => {
      const fail = (): void => reject(new Error("The process that records has stopped."));
      if (!server.connected) return fail();
      server.once("disconnect", fail).on("message", (message: FromServer) => {
        if (message.type === "opened") resolve(message.addresses);
        else if (message.type === "failed") reject(new Error(message.message));
        else if (message.type === "warning") this.warn?.(message.message);
      });
      this.send({ type: "open", setup, agent: this.agent });
    }).finally(() => clearTimeout(timer));
  }

  /** Resolves to undefined if the server dies first. */
  private finished(): Promise<string[] | undefined> {
    const { server } = this;
    return new Promise((resolve) => {
      if (!server.connected) return resolve(undefined);
      server.on("message", (message: FromServer) => message.type === "finished" && resolve(message.sessions));
      server.once("disconnect", () => resolve(undefined));
    });
  }

  private async keepUp(setup: RunSetup): Promise<string[] | undefined> {
    let [pauseMs, attemptsAtEnd] = [FIRST_PAUSE_MS, 0];
    for (;;) {
      const sessions = await this.finished();
      if (sessions || (this.isFinishing && ++attemptsAtEnd > MAX_ATTEMPTS_AT_END)) return sessions;
      try {
        this.server = startProcess();
        await this.opened(setup);
        pauseMs = FIRST_PAUSE_MS;
        if (this.agent) this.follow(this.agent);
        if (this.isFinishing) this.send({ type: "finish" });
      } catch {
        await sleep(this.isFinishing ? FIRST_PAUSE_MS : pauseMs);
        pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
      }
    }
  }
}
