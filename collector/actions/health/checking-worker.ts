// The thread that `checkAhead` starts.

import { parentPort, workerData } from "node:worker_threads";
import { checkFiles } from "./check-files";
import type { Listing } from "./listing";

parentPort?.once("message", (listing: Listing) => parentPort?.postMessage(checkFiles(workerData, listing)));
