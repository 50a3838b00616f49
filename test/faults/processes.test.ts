import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { storeEvidence } from "../../db/evidence";
import { listSessions, loadSession } from "../../db/sessions";
import { hooked, SESSION } from "../support/evidence";
import { ask, connection, forgetfulModel, hook, preloading, roundIds } from "../support/faults";
import { posixTest, test } from "../support/fixtures";
import { send } from "../support/http";
import { say } from "../support/model";
import { storedEvidence } from "../support/stored";
import { Transcript } from "../support/transcript";

const range = (length) => Array.from({ length }, (_, index) => index);

test("a worker that dies again and again comes back, and only a record that kills it is lost", async ({ sandbox }) => {
  // A worker dies as it starts to store a body with a word in it: once for each "mishap", and always for "poison".
  const env = preloading(
    sandbox,
    `const [crypto, fs] = [require("node:crypto"), require("node:fs")];
    const { hash } = crypto;
    if (process.argv[1].endsWith("worker.js")) crypto.hash = (algorithm, data, ...rest) => {
      const [word] = Buffer.from(data).toString().match(/poison|mishap-\\d/) ?? [];
      if (word && (word === "poison" || !fs.existsSync(word))) { fs.writeFileSync(word, ""); process.exit(1); }
      return hash(algorithm, data, ...rest);
    };`,
  );
  const [model, store] = [await forgetfulModel(), connection(sandbox)];
  const { proxy, stop } = await sandbox.serve(["--upstream", model.url], env);
  for (const round of [1, 2, 3, 4]) await ask(proxy, round, { content: `mishap-${round}` });
  await ask(proxy, 5, { content: "poison" });
  await ask(proxy, 6);
  await expect
    .poll(() => loadSession(store, SESSION)?.gaps)
    .toMatchObject([{ cause: "crashed", count: 1, after: "req_4" }]);
  await ask(proxy, 7, { content: "mishap-7" });
  expect((await stop()).code).toBe(0);
  expect(roundIds(loadSession(store, SESSION))).toEqual([1, 2, 3, 4, 6, 7].map((round) => `req_${round}`));
  expect([1, 2, 3, 4, 7].filter((round) => !existsSync(join(sandbox.project, `mishap-${round}`)))).toEqual([]);
});

test("a recorder that runs out of memory fails no call of a run", async ({ sandbox }) => {
  const env = preloading(
    sandbox,
    `const crypto = require("node:crypto");
    const { hash } = crypto;
    if (process.argv[1].endsWith("worker.js")) crypto.hash = (algorithm, data, ...rest) => {
      if (Buffer.from(data).includes("Question 2")) for (const kept = []; ; ) kept.push(Array(1e6).fill(0.5));
      return hash(algorithm, data, ...rest);
    };`,
  );
  const agent = sandbox.write(
    "agent.mjs",
    `for (const round of [1, 2, 3]) {
      const body = JSON.stringify({ messages: [{ role: "user", content: "Question " + round }] });
      const headers = { "x-round": round, "x-claude-code-session-id": "${SESSION}" };
      const response = await fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", headers, body });
      console.log((await response.text()).match(/Answer \\d/)[0]);
    }`,
  );
  const run = await sandbox.reins(["run", "--", process.execPath, agent], {
    env: {
      ANTHROPIC_BASE_URL: (await forgetfulModel()).url,
      NODE_OPTIONS: `${env.NODE_OPTIONS} --max-old-space-size=128`,
    },
  });
  expect(run).toMatchObject({ code: 0, stdout: "Answer 1\nAnswer 2\nAnswer 3\n" });
  const session = await sandbox.onlySession();
  expect([roundIds(session), session.gaps]).toMatchObject([["req_1", "req_3"], [{ cause: "crashed", count: 1 }]]);
});

posixTest("a killed dashboard fails no call, and comes back at its address", async ({ sandbox }) => {
  const notice = join(sandbox.root, "dashboard.pid");
  const env = preloading(
    sandbox,
    `if (process.argv[1].endsWith("dashboard.js")) require("node:fs").writeFileSync(${JSON.stringify(notice)}, String(process.pid));`,
  );
  const { proxy, dashboard, stop } = await sandbox.serve(["--upstream", (await forgetfulModel()).url], env);
  const status = async () => (await send(new URL(dashboard).origin, { method: "GET" }).catch(() => ({}))).status;
  const usual = await status();
  for (const round of [1, 2]) {
    const pid = Number(readFileSync(notice, "utf8"));
    rmSync(notice);
    process.kill(pid, "SIGKILL");
    await ask(proxy, round);
    await expect.poll(async () => existsSync(notice) && (await status())).toBe(usual);
  }
  expect((await stop()).code).toBe(0);
  await expect.poll(status).toBeUndefined();
  expect(roundIds(await sandbox.onlySession())).toEqual(["req_1", "req_2"]);
});

test("five runs and a server write at once, and lose nothing", async ({ sandbox }) => {
  const model = await forgetfulModel();
  const server = await sandbox.serve(["--upstream", model.url]);
  const agent = sandbox.write(
    "agent.mjs",
    `const run = Number(process.argv[2]);
    console.log("ready");
    for await (const _go of process.stdin);
    for (let round = run * 100; round < run * 100 + 30; round++) {
      const body = JSON.stringify({ messages: [{ role: "user", content: "Question " + round }] });
      const headers = { "x-round": round, "x-claude-code-session-id": "session-" + run };
      await (await fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", headers, body })).text();
    }`,
  );
  const runs = range(5).map((run) =>
    sandbox.start(["run", "--", process.execPath, agent, String(run + 1)], { ANTHROPIC_BASE_URL: model.url }),
  );
  await Promise.all(runs.map(({ child }) => new Promise((resolve) => child.stdout.once("data", resolve))));
  for (const { child } of runs) child.stdin.end();
  for (const round of range(30)) {
    await ask(server.proxy, 600 + round, { session: "session-6" });
    await hook(server.otlp, "Notification", { session_id: "session-6", message: String(round) });
  }
  for (const { done } of runs) expect((await done).code).toBe(0);
  await server.stop();

  expect((await sandbox.json("sessions")).flatMap(({ gaps = [] }) => gaps)).toEqual([]);
  const store = connection(sandbox);
  for (const run of [1, 2, 3, 4, 5, 6])
    expect(roundIds(loadSession(store, `session-${run}`))).toEqual(
      range(30).map((round) => `req_${run * 100 + round}`),
    );
  expect([listSessions(store).length, storedEvidence(sandbox, "hook").length]).toEqual([6, 30]);
});

test("a long run ends with its last round and its last files, though it does not assemble them", async ({
  sandbox,
}) => {
  sandbox.write("shop/CLAUDE.md", "Use tabs.");
  const agent = sandbox.write(
    "agent.mjs",
    `import { writeFileSync } from "node:fs";
    const post = async (url, body, headers) => (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).text();
    const ask = (round) => post(process.env.ANTHROPIC_BASE_URL + "/v1/messages",
      { tools: [{ name: "Bash" }], messages: [{ role: "user", content: "Question " + round }] },
      { "x-round": round, "x-claude-code-session-id": "${SESSION}" });
    await post(process.env.REINS_RECEIVER + "/hooks/claude-code", { session_id: "${SESSION}", cwd: process.cwd(), hook_event_name: "SessionStart" });
    for (let round = 0; round < 40; round++) await ask(round);
    for await (const _go of process.stdin);
    await ask(40);
    writeFileSync("CLAUDE.md", "Use spaces.");`,
  );
  const store = connection(sandbox);
  const { child, done } = sandbox.start(["run", "--", process.execPath, agent], {
    ANTHROPIC_BASE_URL: (await forgetfulModel()).url,
  });
  await expect.poll(() => listSessions(store)[0]?.counts.rounds).toBe(40);
  child.stdin.end();
  expect((await done).stderr).toContain(`/sessions/${SESSION}`);
  expect(String(storedEvidence(sandbox, "snapshot").at(-1).body)).toContain("Use spaces.");
  expect(roundIds(await sandbox.onlySession())).toEqual(range(41).map((round) => `req_${round}`));
});

test("a server that stops with much left to derive still copies a live session's files", async ({ sandbox }) => {
  sandbox.write("shop/CLAUDE.md", "Keep it short.");
  const store = connection(sandbox);
  // In the worker the clock runs a thousand times as fast, as it seems to on a machine under load.
  const env = preloading(
    sandbox,
    `if (process.argv[1].endsWith("worker.js")) {
      const [now, start] = [Date.now, performance.now.bind(performance)];
      let looks = 0;
      performance.now = () => start() * 1000;
      const { emit } = process;
      process.emit = function (event, message, ...rest) {
        if (message?.type === "close") Date.now = () => now() + Math.min(looks++, 3) * 1500;
        return emit.call(this, event, message, ...rest);
      };
    }`,
  );
  const { proxy, stop } = await sandbox.serve(["--upstream", (await forgetfulModel()).url], env);
  store.$client
    .transaction(() => {
      for (const index of range(3000)) storeEvidence(store, hooked(index, "Notification", { session_id: "old" }));
    })
    .immediate();
  const system = `Working directory: ${sandbox.project}`;
  await ask(proxy, 1, { body: JSON.stringify({ system, tools: [{}], messages: [{ role: "user", content: "Hi" }] }) });
  await stop();
  expect(loadSession(store, SESSION)).toBeUndefined();
  expect(storedEvidence(sandbox, "snapshot").map(({ meta, body }) => [meta.session, String(body)])).toEqual([
    [SESSION, expect.stringContaining("Keep it short.")],
  ]);
});

test("a watched transcript that is cut short, replaced and deleted loses nothing", async ({ sandbox }) => {
  const store = connection(sandbox);
  const name = "home/.claude/projects/p/session-a.jsonl";
  const log = new Transcript().prompt("Hi").response(1, [say("one")]);
  const start = String(log);
  const path = sandbox.write(name, String(log.prompt("More").response(2, [say("two")])));
  const { stop } = await sandbox.serve();
  const texts = () => loadSession(store, SESSION)?.rounds.map(({ text }) => text);
  await expect.poll(texts).toEqual(["one", "two"]);
  const lastRow = (round, text) => `${JSON.stringify(log.response(round, [say(text)]).rows.at(-1))}\n`;
  sandbox.write(name, start.slice(0, -20));
  await expect.poll(() => storedEvidence(sandbox, "transcript").length).toBe(2);
  sandbox.write(name, "");
  sandbox.write(name, lastRow(3, "three"));
  await expect.poll(texts).toEqual(["one", "two", "three"]);
  rmSync(path);
  sandbox.write(name, start + lastRow(4, "four"));
  await expect.poll(texts).toEqual(["one", "two", "three", "four"]);
  rmSync(join(sandbox.config, "projects"), { recursive: true });
  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
  expect(texts()).toEqual(["one", "two", "three", "four"]);
});
