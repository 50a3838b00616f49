// Takes over a run's ports when its agent has moved into the background, and records until the client's daemon ends.

import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDaemonRunning } from "./claude-code/background";
import type { Handover } from "./recording";
import { openChannels } from "./run-channels";

const POLL_MS = 2000;
/** The daemon may be starting, or restarting after an update. */
const PATIENCE = 3;

process.once("message", async ({ setup, settings }: Handover) => {
  process.disconnect();
  try {
    const channels = await openChannels(setup, () => undefined);
    for (let misses = 0; misses < PATIENCE; misses = isDaemonRunning() ? 0 : misses + 1) await sleep(POLL_MS);
    await channels.close();
  } finally {
    writeFileSync(settings.path, settings.withoutReins);
  }
});
process.send?.("ready");
