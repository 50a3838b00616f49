import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Port } from "../http/loopback";
import type { Service } from "../proxy";

export interface DashboardOptions {
  home: string;
  port: Port;
  /** Load the app now, not at the first request. */
  preload: boolean;
}

export type DashboardReport = { url: string } | { error: string };

/** The process ends when this one does, however that happens. */
export function startDashboard(options: DashboardOptions, output: "shown" | "hidden"): Promise<Service> {
  const child = fork(fileURLToPath(new URL("dashboard.js", import.meta.url)), {
    env: { ...process.env, REINS_HOME: options.home, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    stdio: ["ignore", "ignore", output === "shown" ? "inherit" : "ignore", "ipc"],
    // A Ctrl-C that is meant for the agent goes to the terminal's whole process group.
    detached: process.platform !== "win32",
  });
  child.send(options);
  return new Promise((resolve, reject) => {
    child.once("error", reject);
    child.once("exit", (code) => reject(new Error(`The dashboard stopped with code ${code}.`)));
    child.once("message", (report: DashboardReport) => {
      if ("url" in report) return resolve({ url: report.url, close: () => child.kill() });
      child.kill();
      reject(new Error(report.error));
    });
  });
}
