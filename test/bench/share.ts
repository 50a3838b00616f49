// The time and size of an export, for sessions of two lengths, and how its CPU time and memory grow.

import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";
import { recordingServer } from "../support/http";
import { eventStream, modelMessage, say, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { Transcript } from "../support/transcript";
import { linesOf, realRounds } from "./long-session";
import { judge, prose } from "./measure";
import { requestBodies } from "./requests";

const SESSION = "bench";

async function logged(sandbox, rounds) {
  await sandbox.json("import", sandbox.write("bench.jsonl", linesOf(SESSION, realRounds(rounds))));
}

function proxied(sandbox, rounds) {
  const store = openStore(sandbox.data);
  let round = 0;
  for (const body of requestBodies(rounds)) {
    const startedAt = ++round * 10_000;
    const meta = {
      kind: "exchange",
      method: "POST",
      path: "/v1/messages",
      requestHeaders: [["x-claude-code-session-id", SESSION]],
      status: 200,
      responseHeaders: [["content-type", "text/event-stream"]],
      startedAt,
      endedAt: startedAt + 1000,
      end: "complete",
    };
    storeEvidence(store, { meta, body, reply: Buffer.from(eventStream(modelMessage(round, [say("Go on.")]))) });
  }
  catchUp(store);
  store.$client.close();
}

/** Returns the size of the page. */
async function measure(record, rounds) {
  const sandbox = new Sandbox();
  try {
    await record(sandbox, rounds);
    const sizes = {};
    for (const extension of ["html", "md", "reins", ...(record === proxied ? ["har"] : [])]) {
      const start = performance.now();
      sizes[extension] = (await sandbox.json("export", SESSION, "--out", `session.${extension}`)).bytes;
      const [seconds, megabytes] = [(performance.now() - start) / 1000, sizes[extension] / 1e6];
      console.log(
        `${rounds} rounds, ${record.name}, .${extension}: ${seconds.toFixed(1)} s, ${megabytes.toFixed(2)} MB`,
      );
    }
    return sizes.html;
  } finally {
    await sandbox.dispose();
  }
}

const REPORT_USAGE = 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

/** By format. The session is never compacted, so each request holds all that came before it. */
async function costs(rounds) {
  const [sandbox, backend] = [new Sandbox(), await recordingServer((_request, response) => response.end())];
  try {
    const log = new Transcript(SESSION).prompt("Read it all");
    for (let round = 1; round <= rounds; round++)
      log
        .response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })])
        .result(`toolu_${round}_0`, prose(round, 700));
    await sandbox.json("import", sandbox.write("bench.jsonl", String(log)));
    const files = ["html", "md", "reins"].map((extension) => [extension, ["--out", `session.${extension}`]]);
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}` };
    const found = {};
    for (const [format, flags] of [...files, ["otlp", ["--otlp", backend.url, "--content"]]]) {
      const { code, stderr } = await sandbox.reins(["export", SESSION, ...flags], { env });
      if (code !== 0) throw new Error(stderr);
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1));
      const [cpu, memory] = [(userCPUTime + systemCPUTime) / 1e6, maxRSS / 1024];
      console.log(`${rounds} rounds, ${format}: ${cpu.toFixed(1)} s of CPU, ${memory.toFixed(0)} MB`);
      found[format] = { cpu, memory };
    }
    return found;
  } finally {
    await Promise.all([sandbox.dispose(), backend.close()]);
  }
}

const [few, many] = [await costs(500), await costs(5000)];
for (const format of Object.keys(few))
  for (const cost of ["cpu", "memory"])
    judge(`${format}, ${cost} at 5,000 rounds over 500`, many[format][cost] / few[format][cost], 12);

for (const [record, rounds] of [
  [logged, 1000],
  [proxied, 150],
]) {
  const [short, long] = [await measure(record, rounds), await measure(record, 2 * rounds)];
  judge(`The page of ${2 * rounds} ${record.name} rounds over that of ${rounds}`, long / short, 2.3);
}
