// Time to first byte through the proxy, as a ratio to a bare Node pipe, over one growing session.

import { once } from "node:events";
import { statSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventStream, modelMessage, say, use } from "../support/model";
import { shuffled } from "../support/random";
import { Sandbox } from "../support/sandbox";
import { judge, percentile, prose } from "./measure";
import { startBarePipe, startInstantModel } from "./servers";

const ROUNDS = 300;
const FIRST_BYTES = 100_000;
const LAST_BYTES = 1_000_000;
const TARGET = 1.5;
/** Between requests, as for a quick tool call. The recorder may still be at work when the next one comes. */
const PAUSE_MS = Number(process.env.PAUSE_MS ?? 20);

function* requestBodies() {
  const system = prose("system", FIRST_BYTES);
  const messages = [{ role: "user", content: [say("Begin")] }];
  for (let round = 0; round < ROUNDS; round++) {
    const id = `toolu_${round}`;
    const result = {
      type: "tool_result",
      tool_use_id: id,
      content: prose(round, Math.round((LAST_BYTES - FIRST_BYTES) / ROUNDS) - 150),
    };
    messages.push({ role: "assistant", content: [use("Read", { file_path: `/src/${round}.ts` }, id)] });
    const marked = { role: "user", content: [{ ...result, cache_control: { type: "ephemeral" } }] };
    yield Buffer.from(
      JSON.stringify({
        model: "claude-sonnet-4-5",
        messages: [...messages, marked],
        system,
        tools: [{ name: "Read" }],
        stream: true,
      }),
    );
    messages.push({ role: "user", content: [result] });
  }
}

const agent = new Agent({ keepAlive: true });

async function timeToFirstByte(url, body) {
  const start = performance.now();
  const sent = request(`${url}/v1/messages`, {
    method: "POST",
    agent,
    headers: { "x-claude-code-session-id": "bench" },
  });
  const [response] = await once(sent.end(body), "response");
  const ended = once(response, "end");
  await once(response, "data");
  const elapsed = performance.now() - start;
  await ended;
  return elapsed;
}

const sandbox = new Sandbox();
const model = await startInstantModel(eventStream(modelMessage(1, [say("Go on.")])));
const pipe = await startBarePipe(model.url);
try {
  const server = await sandbox.serve(["--upstream", model.url, "--no-watch"]);
  const routes = { direct: model.url, "bare pipe": pipe.url, Reins: server.proxy };
  const times = { direct: [], "bare pipe": [], Reins: [] };
  let sentBytes = 0;
  for (const body of requestBodies()) {
    sentBytes += body.length;
    for (const route of shuffled(Object.keys(routes), sentBytes)) {
      times[route].push(await timeToFirstByte(routes[route], body));
      await sleep(PAUSE_MS);
    }
  }
  await server.stop();
  const recorded = (await sandbox.onlySession()).rounds.length;
  const ratio = percentile(times.Reins, 0.5) / percentile(times["bare pipe"], 0.5);
  const rounded = (own, share) => Number(percentile(own, share).toFixed(2));
  console.table(
    Object.fromEntries(
      Object.entries(times).map(([route, own]) => [
        route,
        { "median ms": rounded(own, 0.5), "p95 ms": rounded(own, 0.95) },
      ]),
    ),
  );
  judge("Median time to first byte, over a bare pipe's", ratio, TARGET);
  const disk = statSync(join(sandbox.data, "reins.db")).size;
  console.log(
    `Recorded ${recorded} of ${ROUNDS} rounds: ${(sentBytes / 1e6).toFixed(0)} MB sent, ${(disk / 1e6).toFixed(1)} MB on disk.`,
  );
  if (recorded !== ROUNDS) process.exitCode = 1;
} finally {
  agent.destroy();
  model.close();
  pipe.close();
  await sandbox.dispose();
}
