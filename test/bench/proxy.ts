// Time to first byte through the proxy, as a ratio to a bare Node pipe: for one growing session, and for 20 at once.

import { Agent } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { eventStream, modelMessage, say } from "../support/model";
import { shuffled } from "../support/random";
import { Sandbox } from "../support/sandbox";
import { judge, percentile } from "./measure";
import { requestBodies, timeToFirstByte } from "./requests";
import { startBarePipe, startInstantModel } from "./servers";

/** The pause is that of a quick tool call. The recorder may still be at work when the next request comes. */
const LOADS = [
  { name: "alone", streams: 1, rounds: 300, pauseMs: 20 },
  { name: "20 streams at once", streams: 20, rounds: 40, pauseMs: 100 },
];

for (const { name, streams, rounds, pauseMs } of LOADS) {
  const sandbox = new Sandbox();
  const agent = new Agent({ keepAlive: true });
  const model = await startInstantModel(eventStream(modelMessage(1, [say("Go on.")])));
  const pipe = await startBarePipe(model.url);
  try {
    const server = await sandbox.serve(["--upstream", model.url, "--no-watch"]);
    const routes = { "bare pipe": pipe.url, Reins: server.proxy };
    const times = { "bare pipe": [], Reins: [] };
    for (const body of requestBodies(rounds))
      for (const route of shuffled(Object.keys(routes), body.length)) {
        const sending = Array.from({ length: streams }, (_, stream) =>
          timeToFirstByte(routes[route], body, agent, `bench-${stream}`),
        );
        times[route].push(...(await Promise.all(sending)));
        await sleep(pauseMs);
      }
    await server.stop();
    const recorded = (await sandbox.json("sessions")).reduce((total, { counts }) => total + counts.rounds, 0);
    if (recorded !== streams * rounds) throw new Error(`Only ${recorded} of ${streams * rounds} rounds were recorded.`);
    for (const [route, own] of Object.entries(times))
      console.log(
        `${route}: median ${percentile(own, 0.5).toFixed(1)} ms, 95th percentile ${percentile(own, 0.95).toFixed(1)} ms`,
      );
    judge(
      `First byte over a bare pipe's, ${name}`,
      percentile(times.Reins, 0.5) / percentile(times["bare pipe"], 0.5),
      1.1,
    );
  } finally {
    agent.destroy();
    model.close();
    pipe.close();
    await sandbox.dispose();
  }
}
