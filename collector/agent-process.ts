// Runs the agent so that its terminal, its signals and its exit are as they would be without Reins.

import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import type { Environment } from "./home";

export type Exit = { code: number; error?: string } | { signal: NodeJS.Signals };

const PASSED_ON: NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR2", "SIGBREAK"];
/** A terminal sends these to the agent as well, and a second Ctrl-C means something else to it than the first. */
const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGBREAK"];

export function runAgent([program = "", ...args]: string[], env: Environment): Promise<Exit> {
  const child = spawn(program, args, { env: { ...env, NODE_ENV: process.env.NODE_ENV }, stdio: "inherit" });
  const hasTerminal = [0, 1, 2].some(isatty);
  for (const signal of PASSED_ON.filter((name) => name in constants.signals)) {
    // The listeners stay after the agent has gone, so that an impatient key does not cut the saving short.
    process.on(signal, () => (hasTerminal && FROM_KEYBOARD.includes(signal) ? undefined : child.kill(signal)));
  }
  return new Promise((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ? { signal } : { code: code ?? 1 }));
    child.once("error", ({ message }) => {
      const isMissing = message.includes("ENOENT");
      resolve({
        code: isMissing ? 127 : 126,
        error: `Cannot run ${program}: ${isMissing ? "command not found" : message}`,
      });
    });
  });
}

/** Ends this process the way that the agent ended. */
export function exitAs(exit: Exit): void {
  if ("code" in exit) process.exit(exit.code);
  process.removeAllListeners(exit.signal);
  if (process.platform !== "win32") process.kill(process.pid, exit.signal);
  // Node ignores some signals, such as SIGPIPE. A shell would report those by this code.
  process.exit(128 + constants.signals[exit.signal]);
}
