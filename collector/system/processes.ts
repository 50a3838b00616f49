import { attempt } from "../../core/util/attempt";
import { readText } from "./home";

/** In a container, nobody may collect a process that has ended, and a signal still finds it. */
function isZombie(pid: number): boolean {
  return process.platform === "linux" && /\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? "");
}

export function isAlive(pid: number | undefined): boolean {
  return pid !== undefined && attempt(() => process.kill(pid, 0)) === true && !isZombie(pid);
}

/** Whether any process is left in the group that this one led. Windows has no groups. */
export const hasMembers = (leader: number): boolean => process.platform !== "win32" && leader > 1 && isAlive(-leader);
