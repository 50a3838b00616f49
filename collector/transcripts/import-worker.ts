// The thread that reads ahead in a large import.

import { parentPort, workerData } from "node:worker_threads";
import { type EvidenceBatch, readBatch } from "../../db/derive/read-ahead";
import { connect } from "../../db/store/connection";

const store = connect(workerData);
parentPort?.on("message", (batch: EvidenceBatch) => parentPort?.postMessage(readBatch(store, batch)));
