import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { isAlive } from "../../collector/system/processes";
import { posixTest, test } from "../support/fixtures";
import { send } from "../support/http";

const node = (script) => ["run", "--", process.execPath, "-e", script];

test("stdin, stdout and the exit code are the agent's own", async ({ sandbox }) => {
  const run = await sandbox.reins(node("process.stdin.pipe(process.stdout); process.exitCode = 7"), {
    input: "in\r\nand out",
  });
  expect([run.code, run.stdout]).toEqual([7, "in\r\nand out"]);
  expect(run.stderr).toMatch(/^reins: Recording\. Watch at http:\/\/127\.0\.0\.1:\d+\/runs\/\w+\?token=\S+\n$/);
});

posixTest("the run's dashboard starts at the first visit, and again after a kill", async ({ sandbox }) => {
  const notice = join(sandbox.root, "dashboard.pid");
  const preload = sandbox.write(
    "preload.cjs",
    `if (process.argv[1]?.endsWith("dashboard.js")) require("node:fs").writeFileSync(${JSON.stringify(notice)}, String(process.pid));`,
  );
  const { child, done, stderr } = sandbox.start(node("console.log('ready'); process.stdin.resume()"), {
    NODE_OPTIONS: `--require ${preload}`,
  });
  await once(child.stdout, "data");
  await expect.poll(stderr).toContain("Watch at");
  const link = new URL(stderr().match(/http\S+/)[0]);
  const status = async (url) => (await send(url, { method: "GET" }).catch(() => ({}))).status;
  expect(existsSync(notice)).toBe(false);
  expect(await Promise.all([status(`${link.origin}/api/sessions`), status(link.href)])).toEqual([401, 200]);
  process.kill(Number(readFileSync(notice, "utf8")), "SIGKILL");
  await expect.poll(() => status(link.href), { timeout: 30_000 }).toBe(200);
  child.stdin.end();
  expect((await done).code).toBe(0);
});

test("the agent's arguments are neither read as Reins' own nor by a shell", async ({ sandbox }) => {
  const args = ["--help", "$HOME", "a b", "", "'\""];
  const script = sandbox.write("args.js", "console.log(JSON.stringify(process.argv.slice(2)))");
  expect(JSON.parse((await sandbox.reins(["run", process.execPath, script, ...args])).stdout)).toEqual(args);
});

posixTest.for(["SIGTERM", "SIGINT", "SIGHUP"])(
  "%s reaches the agent, which decides what follows",
  async (signal, { sandbox }) => {
    const { child, done } = sandbox.start(
      node(`process.on("${signal}", () => process.exit(42)); console.log("ready"); setInterval(() => {}, 1000)`),
    );
    await once(child.stdout, "data");
    child.kill(signal);
    expect((await done).code).toBe(42);
  },
);

posixTest("an agent that dies of a signal ends Reins by the same one", async ({ sandbox }) => {
  expect((await sandbox.reins(node("process.kill(process.pid, 'SIGTERM')"))).signal).toBe("SIGTERM");
});

test("a missing command is named", async ({ sandbox }) => {
  expect(await sandbox.reins(["run", "--", "no-such-agent"])).toMatchObject({
    code: 127,
    stderr: expect.stringContaining("no-such-agent: command not found"),
  });
});

test("the agent runs even where nothing can be recorded", async ({ sandbox }) => {
  const unusable = await sandbox.reins(node("console.log('ran')"), {
    env: { REINS_HOME: sandbox.write("a-file", "") },
  });
  expect(unusable).toMatchObject({ code: 0, stdout: "ran\n", stderr: expect.stringContaining("Not recording") });
  sandbox.write("data/reins.db", "this is no database, and it is long enough for SQLite to say so".repeat(20));
  expect(await sandbox.reins(node("console.log('ran')"))).toMatchObject({
    code: 0,
    stdout: "ran\n",
    stderr: expect.stringContaining("not a database"),
  });
});

posixTest("under nohup, a hang-up ends neither the agent nor Reins", async ({ sandbox }) => {
  const script = `nohup "$@" sh -c 'echo $$; read line; echo finished' <&0 & echo $! >&2; wait $!`;
  const { child, done, stderr } = sandbox.spawn(["bash", "-c", script, "bash", ...sandbox.reinsCommand, "run", "--"]);
  const [agent] = await once(child.stdout, "data");
  await expect.poll(stderr).toMatch(/^\d+\n/m);
  for (const pid of [agent, stderr().match(/^\d+$/m)[0]]) process.kill(Number.parseInt(pid, 10), "SIGHUP");
  child.stdin.end("\n");
  expect(await done).toMatchObject({ code: 0, stdout: `${agent}finished\n` });
});

posixTest("the agent has the descriptors that Reins was started with, under their numbers", async ({ sandbox }) => {
  const [input, output] = [sandbox.write("in", "from a file\n"), sandbox.write("out", "")];
  const agent = `sh -c 'cat <&3; cat "$0"; echo written >&7; ls /dev/fd' <(echo from a pipe) 3<"$IN" 7>"$OUT"`;
  const start = (...words) =>
    sandbox.spawn(["bash", "-c", `"$@" ${agent}`, "bash", ...words], { IN: input, OUT: output }).done;
  const bare = await start();
  expect(bare.stdout).toMatch(/^from a file\nfrom a pipe\n/);
  sandbox.write("out", "");
  expect([(await start(...sandbox.reinsCommand, "run", "--")).stdout, readFileSync(output, "utf8")]).toEqual([
    bare.stdout,
    "written\n",
  ]);
});

posixTest("the settings of a run whose processes were all killed go with the next command", async ({ sandbox }) => {
  const folders = () => readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("reins-run"));
  const { child, done } = sandbox.start(node('console.log("ready"); setInterval(() => {}, 1000)'));
  await once(child.stdout, "data");
  await sandbox.reins(["sessions"]);
  expect(folders()).toHaveLength(1);
  const notes = join(sandbox.data, "runs");
  const { pids } = JSON.parse(readFileSync(join(notes, readdirSync(notes)[0])));
  for (const pid of pids) process.kill(pid, "SIGKILL");
  await done;
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  await sandbox.reins(["sessions"]);
  expect([folders(), readdirSync(notes)]).toEqual([[], []]);
});

test("--upstream holds where nothing is recorded, and one that cannot be set starts no agent", async ({ sandbox }) => {
  const [, ...agent] = node("console.log(process.env.ANTHROPIC_BASE_URL, process.env.OPENAI_BASE_URL)");
  const flags = ["--upstream", "http://127.0.0.1:3", "--upstream", "openai=http://127.0.0.1:4/v1"];
  sandbox.write("data/config.json", { exclude: [sandbox.project] });
  for (const REINS_HOME of [sandbox.data, sandbox.write("a-file", "")])
    expect(await sandbox.reins(["run", ...flags, ...agent], { env: { REINS_HOME } })).toMatchObject({
      code: 0,
      stdout: "http://127.0.0.1:3 http://127.0.0.1:4/v1\n",
      stderr: expect.stringMatching(/^reins: Not recording.*\n$/),
    });
  expect(readdirSync(sandbox.env.TMPDIR)).toEqual([]);
  expect(await sandbox.reins(["run", "--upstream", "other=http://127.0.0.1:3", ...agent])).toMatchObject({
    code: 1,
    stdout: "",
  });
});
