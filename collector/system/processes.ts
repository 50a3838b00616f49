import { readText } from "./home";

/** In a container, nobody may collect a process that has ended, and a signal still finds it. */
function isZombie(pid: number): boolean {
  return process.platform === "linux" && /\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? "");
}

export function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0) && !isZombie(pid);
  } catch {
    return false;
  }
}
