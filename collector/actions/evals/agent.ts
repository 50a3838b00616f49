// Runs an agent with nobody at its terminal.

import type { ChildProcess } from "node:child_process";
import spawn from "cross-spawn";
import { preview } from "../../../core/util/text";
import type { Environment } from "../../system/home";
import { environmentIn } from "./git";

export interface Errand {
  command: string[];
  env: Environment;
  folder: string;
  input: string;
  seconds: number;
  signal: AbortSignal;
}

const GRACE_MS = 3000;
const KEPT_CHARS = 4000;
/** The client says this of every copy. Reins has made up for it, or said why not. */
const UNTRUSTED = /^Ignoring \d+ permissions\..*$/gm;

/** With whatever it started. */
function end({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32") spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    // They have all gone.
  }
}

/** Resolves to what went wrong, if anything did. */
export async function runUnattended({
  command,
  env,
  folder,
  input,
  seconds,
  signal,
}: Errand): Promise<string | undefined> {
  signal.throwIfAborted();
  const [program = "", ...args] = command;
  const child = spawn(program, args, {
    cwd: folder,
    env: environmentIn(folder, env),
    detached: process.platform !== "win32",
  });
  let [output, isLate] = ["", false];
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (chunk) => {
      output = (output + chunk).slice(-KEPT_CHARS);
    });
  child.stdin?.on("error", () => undefined).end(input);

  const timers: NodeJS.Timeout[] = [];
  const stop = (): void => {
    end(child, "SIGTERM");
    timers.push(setTimeout(() => end(child, "SIGKILL"), GRACE_MS));
  };
  const stopLate = (): void => {
    isLate = true;
    stop();
  };
  timers.push(setTimeout(stopLate, seconds * 1000));
  signal.addEventListener("abort", stop);

  const ending = await new Promise<Error | number | string | null>((resolve) => {
    child.once("error", resolve).once("close", (code, killer) => resolve(code ?? killer));
    // A server that it left running would hold its output open.
    child.once("exit", (code, killer) => {
      for (const timer of timers) clearTimeout(timer);
      if (process.platform !== "win32") end(child, "SIGKILL");
      timers.push(setTimeout(() => resolve(code ?? killer), GRACE_MS));
    });
  });
  for (const timer of timers) clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  child.stdout?.destroy();
  child.stderr?.destroy();

  if (ending instanceof Error)
    return `Cannot run ${program}: ${ending.message.includes("ENOENT") ? "command not found" : ending.message}.`;
  if (isLate) return `The agent was stopped after ${seconds} s. Give it longer with --timeout.`;
  const said = preview(output.replace(UNTRUSTED, "").trim().slice(-300), 300);
  return ending === 0 ? undefined : `The agent exited with ${ending}${said ? `: ${said}` : "."}`;
}
