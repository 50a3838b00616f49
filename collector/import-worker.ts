// The thread that reads ahead in a large import.

import { parentPort, workerData } from "node:worker_threads";
import { connect } from "../db/connection";
import { readWave, type Wave } from "../db/read-ahead";

const store = connect(workerData);
parentPort?.on("message", (wave: Wave) => parentPort?.postMessage(readWave(store, wave)));
