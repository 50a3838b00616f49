// The thread that forwards, so that neither the agent's traffic nor its recording ever waits for a backend.

import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { closingTime } from "../../core/sharing/otlp/due";
import { errorMessage } from "../../core/util/text";
import { openStore } from "../../db/store/open";
import { Forwarder } from "../export/forwarder";
import type { ForwardingSetup } from "../export/start";
import { sessionBreaches } from "./rules/breaches";

/** What a slow backend has not taken by then is sent at the next start. */
const CLOSE_TIMEOUT_MS = 2000;
const TICK_MS = 250;

const { home, backend, since }: ForwardingSetup = workerData;
let lastMessage: string | undefined;
let isClosing = false;

function tell(message: string): void {
  if (message !== lastMessage) parentPort?.postMessage(message);
  lastMessage = message;
}

const clock = (): number => (isClosing ? closingTime(Date.now()) : Date.now());
const forwarder = new Forwarder(openStore(home), backend, since, tell, clock, sessionBreaches);
const pass = (): Promise<void> =>
  forwarder.pass().catch((error) => tell(`Forwarding is held up: ${errorMessage(error)}`));
parentPort?.once("message", () => {
  isClosing = true;
  // It ends itself, as a thread that is ended from outside while in SQLite takes the process with it.
  setTimeout(() => process.exit(), CLOSE_TIMEOUT_MS);
});

while (!isClosing) {
  await pass();
  await sleep(TICK_MS);
}
await pass();
process.exit();
