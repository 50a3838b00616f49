import { appendFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { DshLog } from "../support/dsh";
import { closedAfter, test } from "../support/fixtures";
import { say, use } from "../support/model";
import { anyProtocolModel } from "../support/openai";
import { Transcript } from "../support/transcript";
import { frame } from "../support/zstd";

const texts = async (sandbox) => (await sandbox.onlySession()).rounds.map((round) => round.text);

test("a transcript is followed as it grows, through a line cut inside a character", async ({ sandbox }) => {
  await sandbox.serve([], { CLAUDE_CONFIG_DIR: join(sandbox.root, "elsewhere") });
  const whole = Buffer.from(
    String(
      new Transcript()
        .prompt("Hi")
        .response(1, [say("one")])
        .prompt("More")
        .response(2, [say("两个")]),
    ),
  );
  const cut = whole.indexOf("两") + 1;
  const path = sandbox.write("elsewhere/projects/-work-shop/session-a.jsonl", whole.subarray(0, cut));
  await expect.poll(() => texts(sandbox)).toEqual(["one"]);
  appendFileSync(path, whole.subarray(cut));
  await expect.poll(() => texts(sandbox)).toEqual(["one", "两个"]);
  expect((await sandbox.json("doctor")).problems).toEqual([]);
});

test("a subagent's file is found in the folder beside its session", async ({ sandbox }) => {
  const folder = "home/.claude/projects/-work-shop";
  sandbox.write(
    `${folder}/session-a.jsonl`,
    String(new Transcript().prompt("Hi").response(1, [use("Agent", { prompt: "Look" })])),
  );
  await sandbox.serve();
  await expect.poll(() => texts(sandbox)).toEqual([""]);
  const agent = new Transcript("session-a", { agentId: "a1", isSidechain: true })
    .prompt("Look")
    .response(2, [say("Seen")]);
  sandbox.write(`${folder}/session-a/subagents/agent-a1.jsonl`, String(agent));
  sandbox.write(`${folder}/session-a/subagents/agent-a1.meta.json`, { agentType: "Explore", toolUseId: "toolu_1_0" });
  await expect
    .poll(async () => (await sandbox.onlySession()).threads)
    .toMatchObject([{ id: "a1", agent: "Explore", parentCall: "toolu_1_0" }]);
});

test("a rewrite of the same size and date is noticed, and a deletion loses nothing", async ({ sandbox }) => {
  const version = (round, text) =>
    String(new Transcript().prompt("Hi").response(round, [say(text)], { uuid: `u${round}` }));
  const path = sandbox.write("home/.claude/projects/p/session-a.jsonl", version(1, "one"));
  const { stop } = await sandbox.serve();
  await expect.poll(() => texts(sandbox)).toEqual(["one"]);
  const { atime, mtime } = statSync(path);
  writeFileSync(path, version(2, "two"));
  utimesSync(path, atime, mtime);
  await expect.poll(() => texts(sandbox)).toEqual(["one", "two"]);
  rmSync(path);
  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
  expect(await texts(sandbox)).toEqual(["one", "two"]);
});

test.for([
  ".codex/sessions/2026/12/01/rollout-2026-12-01T10-00-00-a.jsonl.zst",
  ".codex/archived_sessions/rollout-2026-12-01T10-00-00-a.jsonl.zst",
  ".dsh/sessions/--work-shop--/session-a/session.jsonl.zstd",
])("%s is followed through a torn frame, though its folder is made after the start", async (name, { sandbox }) => {
  const { stop } = await sandbox.serve();
  const log = new Transcript().prompt("Hi").response(1, [say("one")]);
  const first = String(log);
  const second = frame(String(log.prompt("More").response(2, [say("two")])).slice(first.length));
  const path = sandbox.write(`home/${name}`, Buffer.concat([frame(first), second.subarray(0, 40)]));
  await expect.poll(() => texts(sandbox)).toEqual(["one"]);
  appendFileSync(path, second.subarray(40));
  await expect.poll(() => texts(sandbox)).toEqual(["one", "two"]);
  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
});

test("a run reads the log of the session that it recorded, and no other", async ({ sandbox }) => {
  for (const id of ["session-a", "session-b"]) {
    const log = new DshLog(id).turn(`Hi from ${id}`);
    sandbox.write(`home/.dsh/sessions/--work-shop--/${id}/session.jsonl.zstd`, frame(String(log)));
  }
  const model = await closedAfter(anyProtocolModel([[say("Ok")]]));
  const agent = `fetch(process.env.DEEPSEEK_BASE_URL + "/chat/completions", {
    method: "POST",
    headers: { "x-deepseek-harness-session-id": "session-a" },
    body: JSON.stringify({ messages: [{ role: "user", content: "Hi from session-a" }] }),
  }).then((response) => response.text()).then(() => console.log(process.env.DSH_TELEMETRY_MODE))`;
  const run = await sandbox.reins(["run", "--", process.execPath, "-e", agent], {
    env: { DEEPSEEK_BASE_URL: model.url },
  });
  expect([run.code, run.stdout]).toEqual([0, "undefined\n"]);
  expect(await sandbox.onlySession()).toMatchObject({ id: "session-a", channels: ["wire", "transcript"] });
  expect((await sandbox.reins(["sessions"])).stdout).toContain("session-a ");
});
