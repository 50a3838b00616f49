import { once } from "node:events";
import { expect } from "vitest";
import { posixTest, test } from "../support/fixtures";

const node = (script) => ["run", "--", process.execPath, "-e", script];

test("stdin, stdout and the exit code are the agent's own", async ({ sandbox }) => {
  const run = await sandbox.reins(node("process.stdin.pipe(process.stdout); process.exitCode = 7"), {
    input: "in\r\nand out",
  });
  expect([run.code, run.stdout]).toEqual([7, "in\r\nand out"]);
  expect(run.stderr).toMatch(/^reins: Recording\. Watch at http:\/\/127\.0\.0\.1:\d+\/runs\/\w+\?token=\S+\n$/);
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
