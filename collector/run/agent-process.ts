// Runs the agent so that its terminal, its signals and its exit are as they would be without Reins.

import { closeSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import which from "which";
import type { Environment } from "../system/home";
import { mayBeUnderNohup } from "./inherited";

export type Exit = { code: number; error?: string } | { signal: NodeJS.Signals };

const PASSED_ON: NodeJS.Signals[] = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGBREAK"];
/** A terminal sends these to the agent as well, and a second Ctrl-C means something else to it than the first. */
const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGBREAK"];

/** Both end by becoming the agent. A shell may drop variables with odd names, and macOS' nohup may refuse to start. */
const IGNORING_HANG_UPS = process.platform === "linux" ? ["nohup"] : ["sh", "-c", 'trap "" HUP; exec "$@"', "sh"];

/** `descriptors` are handed on under their own numbers. `follow` is told before the start, and then of the agent's id. */
export function runAgent(
  command: string[],
  env: Environment,
  descriptors: readonly number[],
  follow?: (pid?: number) => void,
): Promise<Exit> {
  const [program = ""] = command;
  const exists = (name = ""): boolean => which.sync(name, { nothrow: true }) !== null;
  const isWrapped = mayBeUnderNohup() && exists(program) && exists(IGNORING_HANG_UPS[0]);
  const [first = "", ...args] = isWrapped ? [...IGNORING_HANG_UPS, ...command] : command;
  const stdio = Array.from({ length: Math.max(2, ...descriptors) + 1 }, (_, descriptor) =>
    descriptor <= 2 || descriptors.includes(descriptor) ? descriptor : "ignore",
  );
  follow?.();
  const child = spawn(first, args, { env: { ...env, NODE_ENV: process.env.NODE_ENV }, stdio });
  if (child.pid !== undefined) follow?.(child.pid);
  // Whoever is at the other end sees it close when the agent closes it.
  for (const descriptor of descriptors) closeSync(descriptor);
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
