import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadSession } from "../../db/sessions";
import { SESSION } from "../support/evidence";
import { ask, connection, forgetfulModel, hook, roundIds } from "../support/faults";
import { posixTest, test } from "../support/fixtures";
import { send } from "../support/http";
import { seededBytes } from "../support/random";

const MIB = 1024 * 1024;

/**
 * A server whose files cannot grow beyond 1 or 2 MiB, as shells count blocks differently. With the database's log longer
 * than that, the system refuses each of its writes.
 */
async function serveOnSmallDisk(sandbox) {
  const [model, store, { reinsCommand }] = [await forgetfulModel(), connection(sandbox), sandbox];
  sandbox.reinsCommand = ["sh", "-c", 'ulimit -f 2048 && exec "$@"', "sh", ...reinsCommand];
  const server = await sandbox.serve(["--upstream", model.url]);
  sandbox.reinsCommand = reinsCommand;
  const fill = () =>
    store.$client.exec(`pragma wal_autocheckpoint = 0; create table ballast as select randomblob(${3 * MIB})`);
  const free = () => store.$client.pragma("wal_checkpoint(truncate)");
  return { ...server, store, fill, free };
}

posixTest("on a full disk calls succeed, and are stored once there is room", async ({ sandbox }) => {
  const { proxy, otlp, stderr, store, fill, free } = await serveOnSmallDisk(sandbox);
  fill();
  await ask(proxy, 1);
  await hook(otlp, "SessionStart", { cwd: "/work/full" });
  await expect.poll(stderr).toContain("Recording is held up");
  await ask(proxy, 2);
  expect(loadSession(store, SESSION)).toBeUndefined();
  free();
  await expect.poll(() => roundIds(loadSession(store, SESSION))).toEqual(["req_1", "req_2"]);
  expect(loadSession(store, SESSION)).toMatchObject({ project: "/work/full" });
  expect(loadSession(store, SESSION).gaps).toBeUndefined();
});

posixTest("what a full disk leaves unsaved at the end is a gap in its own session", async ({ sandbox }) => {
  const { proxy, stop, store, fill } = await serveOnSmallDisk(sandbox);
  await ask(proxy, 1);
  await expect.poll(() => roundIds(loadSession(store, SESSION))).toEqual(["req_1"]);
  fill();
  const content = seededBytes(1, 2 * MIB).toString("hex");
  await ask(proxy, 2, { content });
  await ask(proxy, 3, { session: "fits-in-a-file" });
  await ask(proxy, 4, { session: "wholly-lost", content });
  const message = "1 model request not recorded: Reins stopped while the database could not be written.";
  expect(await stop()).toMatchObject({ code: 0, stderr: expect.stringContaining(message) });

  expect((await sandbox.reins(["show", SESSION])).stdout).toContain(`Gap after round 1: ${message}`);
  expect((await sandbox.json("show", SESSION)).gaps).toMatchObject([
    { cause: "unsaved", channel: "wire", count: 1, after: "req_1", certainty: "reported" },
  ]);
  expect(loadSession(store, "wholly-lost")).toMatchObject({ rounds: [], gaps: [{ message }] });
  const saved = loadSession(store, "fits-in-a-file");
  expect([roundIds(saved), saved.gaps]).toEqual([["req_3"], undefined]);
  expect(readdirSync(join(sandbox.data, "waiting"))).toEqual([]);
});

test("a run ends under a lock, and the next command has what it recorded", async ({ sandbox }) => {
  const [model, store] = [await forgetfulModel(), connection(sandbox)];
  store.$client.exec("begin immediate");
  // What it leaves running keeps the run's server alive until the sandbox goes.
  const daemon = `setInterval(() => fs.existsSync(${JSON.stringify(sandbox.data)}) || process.exit(), 100)`;
  const agent = `child_process.spawn(process.execPath, ["-e", ${JSON.stringify(daemon)}], { cwd: os.homedir() + "/../..", stdio: "ignore" }).unref();
  fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", {
    method: "POST", headers: { "x-round": 1 }, body: '{"messages":[{"role":"user","content":"Hi"}]}',
  }).then((response) => response.text()).then(console.log)`;
  const run = await sandbox.reins(["run", "--", process.execPath, "-e", agent], {
    env: { ANTHROPIC_BASE_URL: model.url },
  });
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining("Answer 1") });
  expect(run.stderr).toContain("The next reins command adds them.");
  store.$client.exec("rollback");
  expect(await sandbox.onlySession()).toMatchObject({ id: expect.stringMatching(/^run-/), rounds: [{ id: "req_1" }] });
});

test("a long lock takes bounded memory, and what is dropped is counted in its session", async ({ sandbox }) => {
  const [model, store] = [await forgetfulModel(), connection(sandbox)];
  const { proxy, otlp, pid } = await sandbox.serve(["--upstream", model.url]);
  await ask(proxy, 1);
  await ask(proxy, 2, { session: "bystander" });
  await expect.poll(() => roundIds(loadSession(store, "bystander"))).toEqual(["req_2"]);
  store.$client.exec("begin immediate");
  await ask(proxy, 3);
  // These fill the 256 MiB while they wait behind that request, and then are quick to refuse.
  const junk = {
    headers: { "content-type": "application/json", "content-encoding": "gzip" },
    body: Buffer.alloc(31 * MIB),
  };
  const refusals = await Promise.all(Array.from({ length: 8 }, () => send(`${otlp}/v1/logs`, junk)));
  expect(refusals.map(({ status }) => status)).toEqual(Array(8).fill(503));
  for (let round = 4; round < 4 + 24; round++) await ask(proxy, round, { body: junk.body });
  if (process.platform === "linux") {
    const peakKib = Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]);
    expect(peakKib / 1024).toBeLessThan(900);
  }
  store.$client.exec("rollback");
  await expect
    .poll(() => loadSession(store, SESSION).gaps)
    .toMatchObject([{ cause: "dropped", count: 24, after: "req_3" }]);
  expect(loadSession(store, "bystander").gaps).toBeUndefined();
});
