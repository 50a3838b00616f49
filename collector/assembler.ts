// A thread that assembles the sessions it is handed, while a large import goes on reading. An empty list ends it.

import { parentPort, workerData } from "node:worker_threads";
import { connect } from "../db/connection";
import { assembleSteps } from "../db/derive";

const store = connect(workerData);
parentPort?.on("message", (sessions: string[]) => {
  Array.from(assembleSteps(store, sessions));
  if (sessions.length === 0) parentPort?.close();
});
