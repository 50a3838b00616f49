// Input that has tripped other readers of these logs and this traffic.

import { gzipSync } from "node:zlib";
import { expect, onTestFinished, vi } from "vitest";
import { byName } from "../../collector/http/routes";
import { connectUpstream } from "../../collector/http/upstream";
import { startProxy } from "../../collector/proxy";
import { tooLarge } from "../../collector/recorder/losses";
import { Watcher } from "../../collector/transcripts/watcher";
import { catchUp } from "../../db/derive";
import { recentProblems } from "../../db/queries/status";
import { listSessions, loadSession } from "../../db/sessions";
import { exchanged, logged, SESSION, scratchStore, sessionOf, storeOf } from "../support/evidence";
import { roundIds } from "../support/faults";
import { closedAfter, test } from "../support/fixtures";
import { recordingServer, send } from "../support/http";
import { modelMessage, say, use } from "../support/model";
import { responsesReply } from "../support/openai";
import { START, Transcript } from "../support/transcript";
import { frame } from "../support/zstd";

const ASKED = [{ role: "user", content: "Hi" }];

test("history that a continued session copies under a new id is counted once", () => {
  const opening = (id) => new Transcript(id).prompt("Hi").response(1, [say("one")]);
  const store = storeOf([
    logged(
      opening("continued")
        .prompt("More")
        .response(2, [say("two")]),
    ),
    logged(opening("first")),
  ]);
  expect(Object.fromEntries(listSessions(store).map(({ id, usage }) => [id, usage.output]))).toEqual({
    first: 20,
    continued: 20,
  });
  expect(roundIds(loadSession(store, "continued"))).toEqual(["req_1", "req_2"]);
});

test("a branch of a branch is kept, and is not taken for a retry", () => {
  const log = new Transcript().prompt("Hi").response(1, [say("one")]);
  const trunk = log.last;
  log.prompt("A").response(2, [say("a")]);
  log.prompt("B", { parentUuid: trunk }).response(3, [say("b")]);
  const branch = log.last;
  log.prompt("B1").response(4, [say("b1")]);
  log.prompt("B2", { parentUuid: branch }).response(5, [say("b2")]);
  expect(sessionOf(logged(log))).toMatchObject({
    usage: { output: 100 },
    rounds: ["one", "a", "b", "b1", "b2"].map((text) => ({ text, retries: [] })),
  });
});

test("a subagent's subagent hangs under its own parent, though their files share one folder", () => {
  const main = new Transcript().prompt("Hi").response(1, [use("Agent", { prompt: "Outer" }, "t1")]);
  const agent = (agentId, second, toolUseId, prompt, round, blocks) => {
    const stem = `/logs/${SESSION}/subagents/agent-${agentId}`;
    const log = new Transcript(SESSION, { agentId, isSidechain: true }, START + second * 1000);
    return [
      logged(log.prompt(prompt).response(round, blocks), `${stem}.jsonl`),
      { meta: { kind: "side_file", path: `${stem}.meta.json` }, body: Buffer.from(JSON.stringify({ toolUseId })) },
    ];
  };
  const { rounds } = sessionOf(
    ...agent("a", 20, "t2", "Inner", 3, [say("Deep")]),
    ...agent("b", 10, "t1", "Outer", 2, [use("Agent", { prompt: "Inner" }, "t2")]),
    logged(main),
  );
  expect(rounds.map(({ thread, toolCalls }) => [thread, toolCalls[0]?.thread])).toEqual([
    ["main", "b"],
    ["b", "a"],
    ["a", undefined],
  ]);
});

test("an attachment of an unknown type or shape breaks nothing", () => {
  const log = new Transcript().prompt("Hi");
  for (const attachment of [{ type: "from_the_future", content: { a: [null] } }, { type: 7 }, null, "text"])
    log.attach(attachment);
  const store = storeOf([logged(log.response(1, [say("one")]))]);
  expect([roundIds(loadSession(store, SESSION)), recentProblems(store, 5)]).toEqual([["req_1"], []]);
});

test("a session's log is found, and its project named, whatever became of the folder's name", ({ sandbox }) => {
  const cwd = "C:\\Users\\李 明\\my_shop.v2";
  const log = new Transcript(SESSION, { cwd }).prompt("Hi").response(1, [say("one")]);
  sandbox.write(`home/.claude/projects/C--Users-----my-shop-v2/${SESSION}.jsonl`, String(log));
  for (const [name, value] of Object.entries(sandbox.env)) if (/(HOME|_DIR)$/.test(name)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const store = scratchStore();
  const watcher = new Watcher(store, { run: "r", transcripts: "recorded" }, expect.unreachable);
  watcher.follow([SESSION]);
  Array.from(watcher.readChanges());
  catchUp(store);
  expect(loadSession(store, SESSION)).toMatchObject({ project: cwd, rounds: [{ text: "one" }] });
});

function codexExchange(reply) {
  const headers = { "x-claude-code-session-id": "", originator: "codex_exec", "thread-id": SESSION };
  const item = exchanged(1, "req_1", [], undefined, { reply, headers, path: "/v1/responses" });
  return { ...item, body: Buffer.from(JSON.stringify({ input: ASKED })) };
}

test("a streamed response whose last event has an empty output keeps its items", () => {
  const events = responsesReply(modelMessage(1, [say("one"), use("shell", { command: "ls" }, "c1")]), true);
  const emptied = events.replace(/("status":"completed","output":).*(,"usage")/, "$1[]$2");
  expect(emptied).not.toBe(events);
  expect(sessionOf(codexExchange(emptied)).rounds).toMatchObject([{ text: "one", toolCalls: [{ id: "c1" }] }]);
});

test("a lost request that names only its thread is a gap in that session", () => {
  const item = codexExchange(responsesReply(modelMessage(1, [say("one")]), true));
  expect(sessionOf(item, tooLarge(item))).toMatchObject({ harness: "codex", gaps: [{ cause: "too_large" }] });
});

test("a request packed with zstd is read", () => {
  const item = exchanged(1, "req_1", ASKED, modelMessage(1, [say("one")]), { headers: { "content-encoding": "zstd" } });
  expect(sessionOf({ ...item, body: frame(item.body) })).toMatchObject({
    title: "Hi",
    rounds: [{ fidelity: "exact" }],
  });
});

test.for([
  ["a packed body keeps its Content-Encoding", { "content-encoding": "gzip" }, gzipSync("data: {}\n\n")],
  [
    "a binary event stream stays binary",
    { "content-type": "application/vnd.amazon.eventstream" },
    Buffer.of(0, 255, 13),
  ],
])("%s", async ([, headers, bytes]) => {
  const upstream = await closedAfter(recordingServer((_seen, response) => response.writeHead(200, headers).end(bytes)));
  const port = { number: 0, name: "proxy" };
  const proxy = await closedAfter(
    startProxy(port, byName(new Map([["", connectUpstream(new URL(upstream.url))]])), () => {}),
  );
  expect(await send(`${proxy.url}/v1/messages`, { body: "{}" })).toMatchObject({ headers, bytes });
});
