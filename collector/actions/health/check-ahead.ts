import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { withSlashes } from "../../../core/util/recorded-paths";
import { builtFile } from "../../system/built-file";
import type { CheckedFiles } from "./check-files";
import { listProject } from "./listing";

/**
 * Walks a project while another thread loads the checks, and leaves that one to run them while this one opens the
 * database. Undefined where the thread fails.
 */
export function checkAhead(project: string): Promise<CheckedFiles | undefined> {
  const worker = new Worker(builtFile("checking-worker.js"), { workerData: project });
  worker.postMessage(listProject(withSlashes(project)));
  return once(worker, "message").then(
    ([checked]) => checked,
    () => undefined,
  );
}
