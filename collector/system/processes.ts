import { constants } from "node:os";
import { attempt } from "../../core/util/attempt";
import { readText } from "./home";

/** The signals that ask a process to end. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Aborts at any of those. Its reason is the code to exit with. */
export function abortOnStop(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => controller.abort(128 + constants.signals[name]));
  return controller.signal;
}

/** In a container, nobody may collect a process that has ended, and a signal still finds it. */
function isZombie(pid: number): boolean {
  return process.platform === "linux" && /\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? "");
}

export function isAlive(pid: number | undefined): boolean {
  return pid !== undefined && attempt(() => process.kill(pid, 0)) === true && !isZombie(pid);
}
