// The disk that a proxied session of distinct source code takes, with its search index.

import { statSync } from "node:fs";
import { Agent } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventStream, modelMessage, say } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { bytesIn, judge } from "./measure";
import { requestBodies, sourceCode, timeToFirstByte } from "./requests";
import { startInstantModel } from "./servers";

async function record(rounds) {
  const sandbox = new Sandbox();
  const agent = new Agent({ keepAlive: true });
  const model = await startInstantModel(eventStream(modelMessage(1, [say("Go on.")])));
  try {
    const server = await sandbox.serve(["--upstream", model.url, "--no-watch"]);
    let sent = 0;
    for (const body of requestBodies(rounds, sourceCode())) {
      sent += body.length;
      await timeToFirstByte(server.proxy, body, agent);
      await sleep(50);
    }
    await server.stop();
    // A search brings the index up to date.
    await sandbox.reins(["why", "Begin"]);
    const [{ counts }] = await sandbox.json("sessions");
    if (counts.rounds !== rounds) throw new Error(`Only ${counts.rounds} of ${rounds} rounds were recorded.`);
    // The reserve for a full disk has one size, whatever is recorded.
    const disk = bytesIn(sandbox.data) - statSync(join(sandbox.data, "reserve")).size;
    console.log(`${rounds} rounds: ${(sent / 1e6).toFixed(0)} MB sent, ${(disk / 1e6).toFixed(2)} MB on disk`);
    return { sent, disk };
  } finally {
    agent.destroy();
    model.close();
    await sandbox.dispose();
  }
}

const [short, long] = [await record(300), await record(600)];
judge("Disk for 300 rounds, in percent of the bytes sent", (100 * short.disk) / short.sent, 1.5);
judge("Disk for 600 rounds over that for 300", long.disk / short.disk, 2.3);
