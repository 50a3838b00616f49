import { appendFileSync, existsSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";
import { postJson, send } from "../support/http";
import { say, scriptedModel } from "../support/model";
import { seededBytes } from "../support/random";
import { SECRET, watchFor } from "../support/remains";
import { storedEvidence } from "../support/stored";
import { Transcript } from "../support/transcript";

const DAY = 86_400_000;
const idsOf = (sessions) => sessions.map(({ id }) => id);
const listed = async (sandbox) => idsOf(await sandbox.json("sessions"));
const logOf = (sandbox, { transcript }) =>
  sandbox.write(`home/.claude/projects/p/${transcript.id}.jsonl`, String(transcript));

async function play({ proxy, otlp }, { otel, wire, hook }) {
  await postJson(`${otlp}/v1/logs`, JSON.parse(otel.body));
  await send(`${proxy}/v1/messages`, { headers: Object.fromEntries(wire.meta.requestHeaders), body: wire.body });
  await postJson(`${otlp}/hooks/claude-code`, JSON.parse(hook.body));
}

test("the selectors choose, a dry run and a missing --yes erase nothing, and a size is met oldest first", async ({
  sandbox,
}) => {
  for (let age = 0; age < 8; age++) {
    const transcript = new Transcript(
      `s${age}`,
      { cwd: age % 2 ? "/work/odd/sub" : "/work/oddly" },
      Date.now() - (age * 10 + 1) * DAY,
    );
    sandbox.write(
      `logs/s${age}.jsonl`,
      String(transcript.prompt(seededBytes(age, 150_000).toString("hex")).response(age, [say("Ok")])),
    );
  }
  await sandbox.json("import", join(sandbox.root, "logs"));
  const dry = async (...flags) => idsOf((await sandbox.json("prune", "--dry-run", ...flags)).sessions);
  expect(await dry("--older-than", "8w")).toEqual(["s7", "s6"]);
  expect(await dry("--older-than", "30d", "--project", "/work/odd")).toEqual(["s7", "s5", "s3"]);
  for (const flags of [[], ["--older-than", "30"], ["--max-size", "big"]])
    expect((await sandbox.reins(["prune", "--yes", ...flags])).code).toBe(2);
  expect(await sandbox.reins(["prune", "--session", "s1"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--yes"),
  });

  const size = () => statSync(join(sandbox.data, "reins.db")).size;
  // Each session takes 150 to 200 KB, whatever the empty tables do.
  const before = size();
  const limit = Math.round(before / 1000 - 700);
  const erased = idsOf((await sandbox.json("prune", "--max-size", `${limit}KB`, "--yes")).sessions);
  expect([...(await listed(sandbox)), ...erased.toReversed()].join(" ")).toBe("s0 s1 s2 s3 s4 s5 s6 s7");
  expect(size()).toBeLessThanOrEqual(limit * 1000);
  // One fewer would not have been enough.
  expect(size() + (before - size()) / erased.length).toBeGreaterThan(limit * 1000);
});

test("a prune beside a server that records loses nothing else, and only an import of its own file brings it back", async ({
  sandbox,
}) => {
  const model = await closedAfter(scriptedModel([]));
  const gone = fourChannels("gone", SECRET, { round: 900 });
  const log = logOf(sandbox, gone);
  const server = await sandbox.serve(["--upstream", model.url]);
  await play(server, gone);
  await expect.poll(async () => (await sandbox.json("sessions"))[0]?.channels).toHaveLength(4);
  await sandbox.json("why", "hunter2");
  sandbox.write("data/otel-bodies/req_900.response.json", SECRET);
  const remains = watchFor(sandbox.data);

  let [isPruned, sent] = [false, 0];
  const pruning = sandbox.json("prune", "--session", "gon", "--yes").finally(() => {
    isPruned = true;
  });
  // Each of these finds a chunk of the first.
  const shared = seededBytes(1, 8000).toString("hex");
  while (!isPruned) await play(server, fourChannels("kept", `${shared} ${sent++}`, { second: sent }));
  await pruning;
  expect(remains()).toEqual([]);

  writeFileSync(log, `\n${gone.transcript}`);
  appendFileSync(log, String(new Transcript("gone").prompt(SECRET)));
  await play(server, gone);
  logOf(sandbox, fourChannels("later", "Hi", { round: 901 }));
  await expect.poll(() => listed(sandbox)).toContain("later");
  await server.stop();
  expect(await sandbox.json("import", join(sandbox.config, "projects"))).toMatchObject({ withheld: 1 });
  expect(remains()).toEqual([]);
  expect(storedEvidence(sandbox, "exchange").filter(({ body }) => body.includes(shared))).toHaveLength(sent);

  await sandbox.json("import", log);
  expect(await listed(sandbox)).toContain("gone");
});

test("a server keeps nothing of an excluded project, though its first records name no folder", async ({ sandbox }) => {
  sandbox.write("data/config.json", { exclude: ["~/private"] });
  const model = await closedAfter(scriptedModel([]));
  const hidden = fourChannels("hidden", SECRET, { cwd: join(sandbox.home, "private", "api"), round: 900 });
  const server = await sandbox.serve(["--upstream", model.url]);
  await postJson(`${server.otlp}/v1/logs`, JSON.parse(hidden.otel.body));
  await expect.poll(() => storedEvidence(sandbox)).toHaveLength(1);
  const remains = watchFor(sandbox.data, "hidden", "private");
  logOf(sandbox, hidden);
  await play(server, hidden);
  await play(server, fourChannels("kept", "Hi"));
  await expect.poll(() => listed(sandbox)).toEqual(["kept"]);
  await expect.poll(remains).toEqual([]);
  expect(model.requests).toHaveLength(2);
});

posixTest.for([
  ["is excluded", (link) => JSON.stringify({ exclude: [link] })],
  ["cannot tell what is excluded", () => '{"exclude": ["/elsewhere"'],
])("a run whose project %s starts its agent, and says that it is not recording", async ([why, config], { sandbox }) => {
  symlinkSync(sandbox.project, join(sandbox.root, "link"));
  sandbox.write("data/config.json", config(join(sandbox.root, "link")));
  const run = await sandbox.reins(["run", "--", process.execPath, "-p", "process.env.ANTHROPIC_BASE_URL"]);
  expect(run).toMatchObject({ code: 0, stdout: `${sandbox.env.ANTHROPIC_BASE_URL}\n` });
  expect(run.stderr).toMatch(new RegExp(`^reins: Not recording: .*${why}`));
  expect(existsSync(join(sandbox.data, "reins.db"))).toBe(false);
});
