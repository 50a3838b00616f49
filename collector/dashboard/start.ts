import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { listen, type Port } from "../http/loopback";
import type { Service } from "../proxy";
import { builtFile } from "../system/built-file";
import { ownCommand } from "../system/own-command";

export interface DashboardOptions {
  home: string;
  port: Port;
  /** Load the app now, not at the first request. */
  preload: boolean;
}

export type DashboardReport = { url: string } | { error: string };

type Output = "shown" | "hidden";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/** The process ends when this one does, however that happens. */
function launch(options: DashboardOptions, output: Output): { child: ChildProcess; ready: Promise<string> } {
  const child = fork(builtFile("dashboard.js"), {
    env: {
      ...process.env,
      REINS_HOME: options.home,
      REINS_COMMAND: ownCommand(),
      NODE_ENV: "production",
      NEXT_TELEMETRY_DISABLED: "1",
    },
    // A page's garbage is collected sooner, so that an idle dashboard holds less memory.
    execArgv: ["--max-semi-space-size=4"],
    stdio: ["ignore", "ignore", output === "shown" ? "inherit" : "ignore", "ipc"],
    // A Ctrl-C that is meant for the agent goes to the terminal's whole process group.
    detached: process.platform !== "win32",
  });
  child.send(options);
  const ready = new Promise<string>((resolve, reject) => {
    child.on("error", reject);
    child.once("exit", (code) => reject(new Error(`The dashboard stopped with code ${code}.`)));
    child.once("message", (report: DashboardReport) => {
      if ("url" in report) return resolve(report.url);
      child.kill();
      reject(new Error(report.error));
    });
  });
  return { child, ready };
}

/** Once it is up, it is started again on the same port whenever it ends, so that open pages find it again. */
export async function startDashboard(options: DashboardOptions, output: Output): Promise<Service> {
  let current = launch(options, output);
  const url = await current.ready;
  const again = { ...options, port: { ...options.port, number: Number(new URL(url).port) } };
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;
  const keepUp = async (pauseMs: number): Promise<void> => {
    const { child, ready } = current;
    const startedAt = Date.now();
    await ready.then(() => once(child, "exit")).catch(() => undefined);
    if (isClosed) return;
    const pause = Date.now() - startedAt > LONGEST_PAUSE_MS ? FIRST_PAUSE_MS : pauseMs;
    timer = setTimeout(() => {
      try {
        current = launch(again, output);
      } catch (error) {
        current = { child, ready: Promise.reject(error) };
      }
      keepUp(Math.min(pause * 2, LONGEST_PAUSE_MS));
    }, pause);
  };
  keepUp(FIRST_PAUSE_MS);
  return {
    url,
    close() {
      isClosed = true;
      clearTimeout(timer);
      current.child.kill();
    },
  };
}

/** Holds a port, and starts the dashboard only when someone comes to it, as in most runs nobody does. Returns its URL. */
export function offerDashboard(home: string): Promise<string> {
  const port = { number: 0, name: "dashboard" };
  let current: ReturnType<typeof launch> | undefined;
  const server = createServer({ pauseOnConnect: true }, async (socket) => {
    socket.on("error", () => undefined);
    try {
      if (!current?.child.connected) current = launch({ home, port, preload: false }, "hidden");
      const { child, ready } = current;
      await ready;
      child.send("connection", socket, (error) => error && socket.destroy());
    } catch {
      socket.destroy();
    }
  });
  return listen(server.unref(), port);
}
