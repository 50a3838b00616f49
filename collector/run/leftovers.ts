// The processes that an agent may have left running. They have the addresses of its run's proxies.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { readText } from "../system/home";
import { SERVER_SCRIPT } from "./lasting-server";

/** macOS' own services and browsers' crash reporters, which have the same parent as a daemon. */
const SYSTEM_PROGRAM = /^\/(System|usr\/(libexec|sbin))\/|crashpad_handler/;
/** `ps` counts whole seconds. */
const SLACK_MS = 1000;

/** From `[[days-]hours:]minutes:seconds`. */
function elapsedMs(elapsed: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).map(Number).reverse();
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}

/** Under systemd, each service and application has its own, and what they start stays in it. */
const controlGroupOf = (pid: number): string | undefined => readText(`/proc/${pid}/cgroup`);

/**
 * The user's processes that started since then and have lost their parent, as the caller has. That takes in a daemon
 * in a session of its own, and at worst a bystander. Undefined where processes cannot be listed.
 */
export async function orphansSince(since: number): Promise<number[] | undefined> {
  if (!process.getuid) return undefined;
  const columns = ["pid", "ppid", "etime", "args"].flatMap((name) => ["-o", `${name}=`]);
  const listed = await promisify(execFile)("ps", ["-xww", ...columns], { maxBuffer: Infinity }).catch(() => undefined);
  return listed?.stdout.split("\n").flatMap((line) => {
    const [, pid, parent, elapsed = "", program = ""] = line.match(/^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/) ?? [];
    const isLeftover =
      [1, process.ppid].includes(Number(parent)) &&
      elapsedMs(elapsed) <= Date.now() - since + SLACK_MS &&
      // Two runs' servers must not wait for each other.
      !program.includes(SERVER_SCRIPT) &&
      !SYSTEM_PROGRAM.test(program) &&
      controlGroupOf(Number(pid)) === controlGroupOf(process.pid);
    return isLeftover ? Number(pid) : [];
  });
}
