// The thread that `listAhead` starts.

import { realpathSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { withSlashes } from "../../core/recorded-paths";
import { listProject } from "./listing";

parentPort?.postMessage(listProject(withSlashes(realpathSync.native(workerData))));
