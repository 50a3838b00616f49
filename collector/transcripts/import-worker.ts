// The thread that reads ahead in a large import.

import { parentPort, workerData } from "node:worker_threads";
import { readWave, type Wave } from "../../db/derive/read-ahead";
import { connect } from "../../db/store/connection";

const store = connect(workerData);
parentPort?.on("message", (wave: Wave) => parentPort?.postMessage(readWave(store, wave)));
