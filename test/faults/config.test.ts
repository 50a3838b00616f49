import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { whyExcluded } from "../../db/exclusions";
import { ask, connection, forgetfulModel, hook, roundIds } from "../support/faults";
import { posixTest, test } from "../support/fixtures";
import { fourChannels } from "../support/four-channels";
import { postJson } from "../support/http";
import { SECRET, watchFor } from "../support/remains";
import { storedEvidence } from "../support/stored";

const HALF_WRITTEN = '{\n  "exclude": [';
const NOBODY = 65534;
const FIXED = { exclude: ["/work/private"] };
const listed = async (sandbox) => (await sandbox.json("sessions")).map(({ id }) => id).sort();
const logOf = (sandbox, { transcript }) =>
  sandbox.write(`home/.claude/projects/p/${transcript.id}.jsonl`, String(transcript));

posixTest.for([
  ["line 2: It is not valid JSON", (path) => writeFileSync(path, HALF_WRITTEN)],
  ["line 1: It is not UTF-8", (path) => writeFileSync(path, '\ufeff{"exclude": []}', "utf16le")],
  ["It is a folder", (path) => mkdirSync(path)],
  ["a link to a file that does not exist", (path) => symlinkSync("gone.json", path)],
  ["ELOOP", (path) => symlinkSync("config.json", path)],
])("no command stores anything, and reading works, where config.json has: %s", async ([cause, spoil], { sandbox }) => {
  await sandbox.json("import", logOf(sandbox, fourChannels("earlier", "Hi")));
  const before = storedEvidence(sandbox).length;
  sandbox.write("shop/evals/cases/a.json", { task: "Hi", recording_checks: [{ type: "in_window", text: "Hi" }] });
  spoil(join(sandbox.data, "config.json"));
  const stderr = expect.stringContaining(cause);
  const log = logOf(sandbox, fourChannels("later", "Hi", { round: 2 }));
  expect(await sandbox.reins(["import", log])).toMatchObject({ code: 1, stderr });
  expect(await sandbox.reins(["run", "--", process.execPath, "-p", "1"])).toMatchObject({ code: 0, stderr });
  expect(await sandbox.reins(["eval", "--", process.execPath])).toMatchObject({ code: 1, stderr });
  expect(await sandbox.reins(["gc", "--fail-on", "never"])).toMatchObject({ code: 0, stderr });
  expect(await sandbox.reins(["show", "earlier"])).toMatchObject({ code: 0, stderr });
  expect((await sandbox.json("doctor")).problems).toEqual([stderr]);
  expect(storedEvidence(sandbox)).toHaveLength(before);
  expect(connection(sandbox).$client.prepare("select * from scans").all()).toEqual([]);
});

posixTest("a config.json that may not be read excludes everything", ({ sandbox }) => {
  chmodSync(sandbox.write("data/config.json", {}), 0);
  chmodSync(sandbox.root, 0o755);
  const user = process.geteuid();
  // Root may read any file.
  process.seteuid(user || NOBODY);
  try {
    expect(whyExcluded(sandbox.data, sandbox.project)).toContain("permission denied");
  } finally {
    process.seteuid(user);
  }
});

test("a list that an editor has emptied or moved away is not taken for none", ({ sandbox }) => {
  const path = sandbox.write("data/config.json", "");
  const why = () => whyExcluded(sandbox.data, "/work/private");
  expect(why()).toBeUndefined();
  sandbox.write("data/config.json", FIXED);
  expect(why()).toContain("is excluded");
  sandbox.write("data/config.json", "");
  expect(why()).toContain("It is empty");

  sandbox.write("data/config.json", FIXED);
  renameSync(path, `${path}~`);
  // The editor puts it back while Reins pauses for it.
  vi.spyOn(Atomics, "wait").mockImplementationOnce(() => renameSync(`${path}~`, path));
  expect(why()).toContain("is excluded");
  rmSync(path);
  expect(why()).toBeUndefined();
});

async function sendBoth(sandbox, { proxy, otlp }) {
  for (const [id, cwd, prompt, round] of [
    ["kept", "/work/shop", "Hi", 1],
    ["hidden", "/work/private", SECRET, 2],
  ]) {
    const own = fourChannels(id, prompt, { cwd, round });
    await ask(proxy, round, { session: id, content: prompt });
    // An export that has to wait for the worker to start would be refused.
    await expect.poll(() => readdirSync(join(sandbox.data, "held"))).not.toEqual([]);
    expect(await postJson(`${otlp}/v1/logs`, JSON.parse(own.otel.body))).toMatchObject({ status: 200 });
    await hook(otlp, "UserPromptSubmit", { session_id: id, cwd, prompt });
    logOf(sandbox, own);
  }
  await expect.poll(() => readdirSync(join(sandbox.data, "held"))).toHaveLength(6);
  expect(storedEvidence(sandbox)).toEqual([]);
}

const kindsOf = (sandbox) => storedEvidence(sandbox).flatMap(({ meta }) => (meta.kind === "snapshot" ? [] : meta.kind));

test("a server holds every channel's records until config.json is fixed, and then filters them", async ({
  sandbox,
}) => {
  const server = await sandbox.serve(["--upstream", (await forgetfulModel()).url]);
  sandbox.write("data/config.json", HALF_WRITTEN);
  await sendBoth(sandbox, server);
  await expect.poll(server.stderr).toContain("config.json, line 2");
  sandbox.write("data/config.json", FIXED);
  await expect.poll(() => kindsOf(sandbox).sort()).toEqual(["exchange", "hook", "otlp", "transcript"]);
  await server.stop();
  expect(await listed(sandbox)).toEqual(["kept"]);
  expect(watchFor(sandbox.data, "hidden")()).toEqual([]);
});

posixTest.for(["SIGTERM", "SIGKILL"])("held records outlast %s and a restart", async (signal, { sandbox }) => {
  sandbox.write("data/config.json", HALF_WRITTEN);
  const server = await sandbox.serve(["--upstream", (await forgetfulModel()).url]);
  await sendBoth(sandbox, server);
  process.kill(server.pid, signal);
  await server.stop();
  await (await sandbox.serve()).stop();
  expect((await sandbox.json("doctor")).problems).toContainEqual(expect.stringContaining("6 records"));

  sandbox.write("data/config.json", FIXED);
  expect(await listed(sandbox)).toEqual(["kept"]);
  expect(roundIds(await sandbox.json("show", "kept"))).toEqual(["req_1"]);
  await sandbox.serve();
  await expect.poll(() => kindsOf(sandbox)).toEqual(expect.arrayContaining(["exchange", "hook", "otlp", "transcript"]));
  expect(watchFor(sandbox.data, "hidden")()).toEqual([]);
});

test("a run whose config.json breaks midway holds its raw bodies too", async ({ sandbox }) => {
  const agent = sandbox.write(
    "agent.mjs",
    `import { writeFileSync } from "node:fs";
    const { env } = process;
    writeFileSync(env.REINS_HOME + "/config.json", "{");
    const path = env.OTEL_LOG_RAW_API_BODIES.slice("file:".length) + "/a.request.json";
    writeFileSync(path, '{"messages": [{"role": "user", "content": "marzipan"}]}');
    const attributes = Object.entries({ "event.name": "api_request_body", "session.id": "s", body_ref: path })
      .map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const record = { body: { stringValue: "claude_code.api_request_body" }, attributes };
    const resource = { attributes: [{ key: "service.name", value: { stringValue: "claude-code" } }] };
    await fetch(env.REINS_RECEIVER + "/v1/logs", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ resourceLogs: [{ resource, scopeLogs: [{ logRecords: [record] }] }] }),
    });`,
  );
  expect((await sandbox.reins(["run", "--no-proxy", "--", process.execPath, agent])).stderr).toContain(
    "New records are held",
  );
  sandbox.write("data/config.json", FIXED);
  await listed(sandbox);
  expect(storedEvidence(sandbox, "otlp_file").map(({ body }) => `${body}`)).toEqual([
    expect.stringContaining("marzipan"),
  ]);
});

test("records that cannot be held either wait in memory, and outlast the server", async ({ sandbox }) => {
  sandbox.write("data/config.json", HALF_WRITTEN);
  sandbox.write("data/held", "Not a folder");
  const server = await sandbox.serve(["--upstream", (await forgetfulModel()).url]);
  await ask(server.proxy, 1);
  await server.stop();
  expect(existsSync(join(sandbox.data, "waiting"))).toBe(true);
  expect(await listed(sandbox)).toEqual([]);
  sandbox.write("data/config.json", FIXED);
  expect(roundIds(await sandbox.onlySession())).toEqual(["req_1"]);
});
