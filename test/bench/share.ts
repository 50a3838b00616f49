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

/** It is never compacted, so each request holds all that came before it. */
async function madeUp(sandbox, rounds) {
  const log = new Transcript(SESSION).prompt("Read it all");
  for (let round = 1; round <= rounds; round++)
    log
      .response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })])
      .result(`toolu_${round}_0`, prose(round, 700));
  await sandbox.json("import", sandbox.write("bench.jsonl", String(log)));
}

const REPORT_USAGE = 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

const FORMATS = ["html", "md", "reins", "otlp"];

/** By format. */
async function costs(record, rounds, formats) {
  const [sandbox, backend] = [new Sandbox(), await recordingServer((_request, response) => response.end())];
  try {
    await record(sandbox, rounds);
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_USAGE)}` };
    const found = {};
    for (const format of formats) {
      const flags = format === "otlp" ? ["--otlp", backend.url, "--content"] : ["--out", `session.${format}`];
      const { code, stdout, stderr } = await sandbox.reins(["export", SESSION, "--json", ...flags], { env });
      if (code !== 0) throw new Error(stderr);
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1));
      const [cpu, memory, size] = [(userCPUTime + systemCPUTime) / 1e6, maxRSS / 1024, JSON.parse(stdout).bytes / 1e6];
      const file = size ? `, a file of ${size.toFixed(2)} MB` : "";
      console.log(
        `${rounds} rounds, ${record.name}, ${format}: ${cpu.toFixed(1)} s of CPU, ${memory.toFixed(0)} MB${file}`,
      );
      found[format] = { cpu, memory, size };
    }
    return found;
  } finally {
    await Promise.all([sandbox.dispose(), backend.close()]);
  }
}

const each = (...names) => Object.fromEntries(FORMATS.map((format) => [format, names]));

for (const [record, few, many, target, judged] of [
  [madeUp, 500, 5000, 12, each("cpu", "memory")],
  [logged, 1000, 2000, 2.3, { html: ["size"] }],
  // A HAR is as large as the requests.
  [proxied, 150, 300, 2.3, { ...each("cpu", "memory"), html: ["cpu", "memory", "size"], har: ["memory"] }],
]) {
  const formats = Object.keys(judged);
  const [short, long] = [await costs(record, few, formats), await costs(record, many, formats)];
  for (const format of formats)
    for (const cost of judged[format])
      judge(
        `${format}, ${cost} at ${many} ${record.name} rounds over ${few}`,
        long[format][cost] / short[format][cost],
        target,
      );
}
