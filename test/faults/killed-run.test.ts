// Kills one of a run's processes at a random moment, under the real client. KILLS=200 makes it the long test.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { isAlive } from "../../collector/system/processes";
import { attempt } from "../../core/util/attempt";
import { preloading } from "../support/faults";
import { closedAfter, posixTest } from "../support/fixtures";
import { recordingServer } from "../support/http";
import { eventStream, modelMessage, say, use } from "../support/model";
import { seededBytes } from "../support/random";
import { CLAUDE, trustProject } from "../support/shop";
import { storedEvidence } from "../support/stored";

const VICTIMS = ["reins.js", "run-server.js", "recorder-worker.js"];
const ROUNDS = 4;
const HOOK_EVENTS = { SessionStart: 1, UserPromptSubmit: 1, PreToolUse: ROUNDS - 1, PostToolUse: ROUNDS - 1, Stop: 1 };
const ROUND_MS = 150;

/** It answers by the conversation so far, so that a request that is sent again gets the same answer. */
function slowModel(file) {
  return recordingServer(async ({ url, body }, response) => {
    if (!/\/v1\/messages(\?|$)/.test(url) || !body) return response.writeHead(404).end();
    const { messages, stream } = JSON.parse(body);
    const round = messages.filter(({ role }) => role === "assistant").length + 1;
    const message = modelMessage(round, [round < ROUNDS ? use("Read", { file_path: file }) : say("All done.")]);
    const text = stream ? eventStream(message) : JSON.stringify(message);
    response.writeHead(200, {
      "request-id": `req_${round}`,
      "content-type": stream ? "text/event-stream" : "application/json",
    });
    response.write(text.slice(0, text.length / 2));
    await sleep(ROUND_MS);
    response.end(text.slice(text.length / 2));
  });
}

const kills = Array.from({ length: Number(process.env.KILLS ?? 3) }, (_, seed) => ({
  seed,
  victim: VICTIMS[seed % VICTIMS.length],
  hasProxy: seed % 2 === 0,
}));

posixTest.for(kills)("kill $seed, of $victim", async ({ seed, victim, hasProxy }, { sandbox, annotate }) => {
  trustProject(sandbox);
  const model = await closedAfter(slowModel(sandbox.write("shop/notes.txt", "Some notes")));
  const list = sandbox.write("processes", "");
  const env = preloading(
    sandbox,
    `require("node:fs").appendFileSync(${JSON.stringify(list)}, JSON.stringify([process.argv[1], process.pid]) + "\\n");`,
  );
  const pids = (script) =>
    readFileSync(list, "utf8")
      .trim()
      .split("\n")
      .filter(Boolean)
      .map(JSON.parse)
      .flatMap(([path, pid]) => (path.endsWith(script) ? pid : []));
  const words = ["run", ...(hasProxy ? [] : ["--no-proxy"]), "--", CLAUDE, "-p", "Read the notes"];
  const { child, done, stderr } = sandbox.start(words, { ...env, ANTHROPIC_BASE_URL: model.url });
  child.stdin.end();

  // One kill in five comes while the client starts. The others come after one of its requests, up to its end.
  const [after, delay] = seededBytes(seed, 2);
  const requests = after % (ROUNDS + 1);
  const asked = () => model.requests.filter(({ method }) => method === "POST").length;
  while (!stderr().includes("Recording") || pids(victim).length === 0 || asked() < requests) await sleep(5);
  await sleep(20 + delay * (requests % ROUNDS === 0 ? 2 : 1));
  const pid = pids(victim).find(isAlive);
  // It may end by itself at this very moment.
  if (pid) attempt(() => process.kill(pid, "SIGKILL"));

  const { stdout, code, signal } = await done;
  expect(stdout).toBe("All done.\n");
  expect(code ?? signal).toBeOneOf(victim === "reins.js" && pid ? ["SIGKILL", 0] : [0]);
  // The server removes its note when all is saved.
  await expect
    .poll(() => [...readdirSync(join(sandbox.data, "runs")), ...pids("worker.js").filter(isAlive)])
    .toEqual([]);
  const { rounds, gaps = [] } = await sandbox.onlySession();
  const hooks = storedEvidence(sandbox, "hook").map(({ body }) => JSON.parse(body).hook_event_name);
  const count = (event) => hooks.filter((name) => name === event).length;
  const exports = storedEvidence(sandbox, "otlp")
    .map(({ body }) => body)
    .join();
  const stored = {
    requests: storedEvidence(sandbox, hasProxy ? "exchange" : "otlp_file").length >= ROUNDS * (hasProxy ? 1 : 2),
    ...Object.fromEntries(Object.entries(HOOK_EVENTS).map(([event, times]) => [event, count(event) === times])),
    telemetry: rounds.every(({ id }) => exports.includes(id)),
  };
  const missing = Object.keys(stored).filter((name) => !stored[name]);
  await annotate(JSON.stringify({ victim, isHit: pid !== undefined, missing, gaps: gaps.length }));
  expect(rounds.map(({ id }) => id)).toEqual(["req_1", "req_2", "req_3", "req_4"]);
  // Only the process that holds the ports can lose anything.
  if (victim !== "run-server.js") expect([missing, gaps]).toEqual([[], []]);
  else if (missing.length > 0) expect(gaps).toContainEqual(expect.objectContaining({ cause: "killed" }));
});
