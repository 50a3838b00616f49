// A data folder on a small disk of its own: a tmpfs in a mount namespace, which only Linux has.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, statfsSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "./fixtures";

const MOUNT = 'mount -t tmpfs -o "size=$1" none "$2" && echo mounted && exec cat';
const unshare = (size, folder) => ["unshare", "-rm", "sh", "-c", MOUNT, "sh", size, folder];
const canMount = () => spawnSync("unshare", unshare("1m", tmpdir()).slice(1), { input: "" }).status === 0;

const hasSmallDisks = canMount() && spawnSync("nsenter", ["--version"]).status === 0;

export const diskTest = test.extend({
  mounting: [
    ({ skip }, use) => {
      skip(!hasSmallDisks, "A disk of its own takes unshare, nsenter and the right to mount.");
      return use(undefined);
    },
    { auto: true },
  ],
});

/** From now on the sandbox's commands keep their data there, and SQLite its temporary files. */
export async function smallDisk(sandbox, megabytes) {
  const folder = join(sandbox.root, "disk");
  mkdirSync(folder);
  const { child } = sandbox.spawn(unshare(`${megabytes}m`, folder));
  await once(child.stdout, "data");
  const enter = ["nsenter", "-t", `${child.pid}`, "-U", "-m", "--preserve-credentials", `--wd=${sandbox.project}`];
  sandbox.reinsCommand = [...enter, ...sandbox.reinsCommand];
  Object.assign(sandbox.env, { REINS_HOME: join(folder, "data"), SQLITE_TMPDIR: folder });
  const fromOutside = `/proc/${child.pid}/root${folder}`;
  const filler = join(fromOutside, "filler");
  const free = () => statfsSync(fromOutside).bavail * statfsSync(fromOutside).bsize;
  return {
    /** The data folder as this process reaches it. */
    data: join(fromOutside, "data"),
    free,
    fill() {
      try {
        appendFileSync(filler, Buffer.alloc(free() + 1024 * 1024));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    release: (bytes) => truncateSync(filler, statSync(filler).size - bytes),
  };
}
