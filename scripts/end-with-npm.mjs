// npm runs a script through a shell. It passes a signal on to that shell alone, which may end without passing it further.

import { spawnSync } from "node:child_process";

const POLL_MS = 300;

/** This process's parent, and if that is npm's shell, npm too. A shell outlives an npm that was killed outright. */
function starters() {
  const { stdout } = spawnSync("ps", ["-o", "ppid=", "-o", "args=", "-p", String(process.ppid)], { encoding: "utf8" });
  const npm = stdout?.match(/^\s*(\d+)\s+\S+ -c /)?.[1];
  return npm ? [process.ppid, Number(npm)] : [process.ppid];
}

function isGone(pid) {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error.code === "ESRCH";
  }
}

/** Once npm has ended, this process is asked to end as if it had got the signal itself. */
export function endWithNpm() {
  if (!process.env.npm_lifecycle_event) return;
  const pids = starters();
  const timer = setInterval(() => {
    if (process.ppid === pids[0] && !pids.some(isGone)) return;
    clearInterval(timer);
    process.kill(process.pid, "SIGTERM");
  }, POLL_MS).unref();
}
