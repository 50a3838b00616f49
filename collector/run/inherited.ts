// What a program inherits from its parent, and Node does not pass on.

import { existsSync, fstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { isatty } from "node:tty";
import { attempt } from "../../core/util/attempt";

/** The descriptor that lists the others is closed again by now, and another process's may be hidden. */
function openFile(descriptor: number, pid?: number): Stats | undefined {
  return attempt(() => (pid ? statSync(`/proc/${pid}/fd/${descriptor}`) : fstatSync(descriptor)));
}

/**
 * The open descriptors above stderr that are not Node's own. Those are event queues, which are no kind of file, and
 * pipes of which it alone holds both ends. Call this before any stream is used, as Node then opens devices too.
 */
export function inheritedDescriptors(): number[] {
  if (process.platform === "win32" || !existsSync("/dev/fd")) return [];
  const open = readdirSync("/dev/fd").flatMap((name) => {
    const stats = Number(name) > 2 ? openFile(Number(name)) : undefined;
    return stats ? { descriptor: Number(name), stats } : [];
  });
  const isOwnPipe = ({ descriptor, stats }: (typeof open)[number]): boolean =>
    open.some((other) => other.descriptor !== descriptor && other.stats.ino === stats.ino) &&
    openFile(descriptor, process.ppid)?.ino !== stats.ino;
  return open
    .filter((one) => {
      const { stats } = one;
      if (stats.isFIFO()) return !isOwnPipe(one);
      return stats.isFile() || stats.isDirectory() || stats.isSocket() || stats.isCharacterDevice();
    })
    .map(({ descriptor }) => descriptor);
}

/**
 * Node forgets at its start that hang-ups were ignored. What `nohup` also does is left: it takes the output off the
 * terminal, and on Linux the input too.
 */
export function mayBeUnderNohup(): boolean {
  if (process.platform === "win32") return false;
  return !(process.platform === "linux" ? [0, 1, 2] : [1, 2]).some(isatty);
}
