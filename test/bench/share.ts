// The time and size of an export, for sessions of two lengths.

import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";
import { eventStream, modelMessage, say } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { linesOf, realRounds } from "./long-session";
import { judge } from "./measure";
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

for (const [record, rounds] of [
  [logged, 1000],
  [proxied, 150],
]) {
  const [short, long] = [await measure(record, rounds), await measure(record, 2 * rounds)];
  judge(`The page of ${2 * rounds} ${record.name} rounds over that of ${rounds}`, long / short, 2.3);
}
