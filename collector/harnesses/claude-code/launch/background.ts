// The client can hand a session to a daemon (`--bg`, `/bg`), which goes on with the run's settings after the run ends.

import { basename, join } from "node:path";
import { number, object, parseJson } from "../../../../core/util/json";
import { entriesOf, readText } from "../../../system/home";
import { isAlive } from "../../../system/processes";
import { configFolder } from "../settings";

/** Whether any background job was started with the settings in this folder. It is given them again on each restart. */
export function hasBackgroundJob(runFolder: string): boolean {
  const jobs = join(configFolder(), "jobs");
  return entriesOf(jobs).some(({ name }) => readText(join(jobs, name, "state.json"))?.includes(basename(runFolder)));
}

export function isDaemonRunning(): boolean {
  return isAlive(number(object(parseJson(readText(join(configFolder(), "daemon.lock")))).pid));
}
