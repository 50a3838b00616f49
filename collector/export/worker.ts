// The thread that forwards, so that neither the agent's traffic nor its recording ever waits for a backend.

import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { closingTime } from "../../core/export/due";
import { errorMessage } from "../../core/text";
import { openStore } from "../../db/open";
import { Forwarder } from "./forwarder";
import type { ForwardingSetup } from "./start";

const TICK_MS = 250;

const { home, backend, since }: ForwardingSetup = workerData;
let lastMessage: string | undefined;
let isClosing = false;

function tell(message: string): void {
  if (message !== lastMessage) parentPort?.postMessage(message);
  lastMessage = message;
}

const forwarder = new Forwarder(openStore(home), backend, since, tell, () =>
  isClosing ? closingTime(Date.now()) : Date.now(),
);
const pass = (): Promise<void> =>
  forwarder.pass().catch((error) => tell(`Forwarding is held up: ${errorMessage(error)}`));
parentPort?.once("message", () => {
  isClosing = true;
});

while (!isClosing) {
  await pass();
  await sleep(TICK_MS);
}
await pass();
process.exit();
