// The second thread that works through a long backlog.

import { parentPort, workerData } from "node:worker_threads";
import { backlogSteps } from "../../db/derive";
import { cacheLittle, checkpointSeldom, connect } from "../../db/store/connection";
import { type FromHelper, type HelperData, wholeSessions } from "./backlog";
import { Snapshots } from "./snapshots";

const { home, stop }: HelperData = workerData;
const store = connect(home);
store.$client.pragma("synchronous = NORMAL");
cacheLittle(store);
checkpointSeldom(store, true);
const snapshots = new Snapshots(store);
const { onRead, onDerived } = wholeSessions(store, snapshots);

function recall(session: string): void {
  onRead(session);
  const upTo = snapshots.recalled.get(session);
  if (upTo !== undefined) parentPort?.postMessage([session, upTo] satisfies FromHelper);
}

for (const _step of backlogSteps(store, { isHelper: true, onRead: recall, onDerived }))
  if (Atomics.load(stop, 0)) break;
store.$client.close();
