import { dirname } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { listening } from "../support/http";
import { say, use } from "../support/model";
import { Transcript } from "../support/transcript";

async function importTwo(sandbox, text = "Fix it") {
  const first = new Transcript("abc-1").prompt(text).response(1, [use("Bash", { command: `rm -rf ${text}` })]);
  first.result("toolu_1_0", "PreToolUse:Bash hook error: no", { isError: true }).response(2, [say(text)]);
  sandbox.write("logs/1.jsonl", String(first));
  sandbox.write("logs/2.jsonl", String(new Transcript("abc-2").prompt("Other")));
  await sandbox.json("import", "../logs");
}

test("show tells the session as text", async ({ sandbox }) => {
  await importTwo(sandbox);
  const { stdout } = await sandbox.reins(["show", "abc-1"]);
  expect(stdout).toContain("A hook stopped 1 call.");
  expect(stdout).toMatch(
    /You › Fix it\n +1 +req_1.*\n +Bash +rm -rf Fix it +denied \(rule: hook\)\n +PreToolUse:Bash hook error: no\n +2 +req_2.*\n +Fix it\n +The model ended the turn/,
  );
});

test("blame names the prompt and links to the round, as text and as JSON", async ({ sandbox }) => {
  const file_path = sandbox.write("shop/-a.txt", "Open\n");
  const log = new Transcript("abc-1", { cwd: sandbox.project }).prompt("Open the \u001b[2Jshop");
  log.response(1, [use("Write", { file_path, content: "Open\n" })]).result("toolu_1_0", "Written.");
  await sandbox.json("import", sandbox.write("logs/1.jsonl", String(log)));
  const { stdout } = await sandbox.reins(["blame", "--", "-a.txt:1"]);
  expect(stdout).toMatch(/^One session probably wrote -a.txt:1\..*> Open the .*\/sessions\/abc-1\?round=req_1\n$/s);
  expect(stdout).not.toContain("\u001b");
  const { authors } = await sandbox.json("blame", "./-a.txt");
  expect(authors).toMatchObject([{ session: "abc-1", round: "req_1", certainty: "reported" }]);
  expect(await sandbox.reins(["blame", "none"])).toMatchObject({ code: 1, stderr: expect.stringContaining('"none"') });
});

test("the JSON has the documented shapes", async ({ sandbox }) => {
  await importTwo(sandbox);
  const summary = {
    id: "abc-1",
    harness: "claude-code",
    project: "/work/shop",
    usage: { input: 20, output: 40, cacheRead: 1000, cacheWrite: 200 },
  };
  expect((await sandbox.json("sessions"))[0]).toMatchObject(summary);
  const call = {
    id: "toolu_1_0",
    tool: "Bash",
    input: { command: "rm -rf Fix it" },
    outcome: "denied",
    decision: { by: "rule", mechanism: "hook", certainty: "inferred" },
  };
  expect(await sandbox.json("show", "abc-1")).toMatchObject({
    ...summary,
    alerts: [],
    rounds: [
      { id: "req_1", kind: "main", fidelity: "partial", toolCalls: [call] },
      { id: "req_2", toolCalls: [], end: { by: "model", mechanism: "end_turn", certainty: "reported" } },
    ],
  });
  expect(await sandbox.json("context", "req_1")).toMatchObject({
    fidelity: "partial",
    messages: [{ role: "user", content: [say("Fix it")] }],
    pieces: [{ text: "Fix it", source: { kind: "user" }, certainty: "reported" }],
  });
});

test("the sessions are searched and sorted by flags", async ({ sandbox }) => {
  await importTwo(sandbox);
  const titles = async (...flags) => (await sandbox.json("sessions", ...flags)).map(({ title }) => title);
  expect(await titles("--search", "it FIX", "--notable", "denied", "--project", "/work/shop")).toEqual(["Fix it"]);
  const reversed = await titles("--sort", "title", "--reverse");
  expect(reversed).toHaveLength(2);
  expect(reversed).toEqual(reversed.toSorted().reverse());
  expect((await sandbox.reins(["sessions", "--since", "2099-01-01"])).stderr).toContain("No session matches");
});

test("recorded text cannot command the terminal", async ({ sandbox }) => {
  await importTwo(sandbox, "a\x1b]0;title\x07\x1b[2J\x9b1m\rb\u202ec\x1bc");
  for (const args of [["sessions"], ["show", "abc-1"], ["context", "req_2"], ["show", "abc-1", "--json"]]) {
    expect((await sandbox.reins(args)).stdout.replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("what cannot be done exits 1, wrong usage 2, each with its reason", async ({ sandbox }) => {
  await importTwo(sandbox);
  const { port } = await closedAfter(listening(() => {}));
  const serve = ["serve", "--no-open", "--port", "0", "--proxy-port", "0", "--otlp-port", "0"];
  const cases = [
    [["show", "abc"], 1, "abc-1, or abc-2"],
    [["show", "%"], 1, "No session"],
    [["context", "req_1", "--raw"], 1, "only the proxy sees them"],
    ...["--port", "--proxy-port", "--otlp-port"].map((flag) => [
      [...serve, flag, String(port)],
      1,
      `port ${port}: it is already in use. Choose another with ${flag}`,
    ]),
    [["show"], 2, "missing required argument"],
    [["sesions"], 2, 'no command "sesions"'],
    [["serve", "--port", "http"], 2, "A port is a number"],
    [[...serve, "--upstream", "example"], 2, "--upstream must be an http"],
  ];
  for (const [args, code, reason] of cases)
    expect(await sandbox.reins(args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(reason) });
});

test("doctor says what to do about each silent channel", async ({ sandbox }) => {
  sandbox.write("shop/.claude/settings.json", { disableAllHooks: true });
  const { stdout } = await sandbox.reins(["doctor"]);
  expect(stdout).toMatch(/✗ Proxy +Nothing has arrived\.\n.*\n +.*reins\S* run --upstream anthropic -- claude/);
  expect(stdout).toMatch(/✗ Hooks.*\n +disableAllHooks is set in .*settings\.json/);
});

posixTest("doctor's lines run with no reins on the PATH, and are short with one", async ({ sandbox }) => {
  const lent = dirname(sandbox.write("node_modules/.bin/reins", "", 0o755));
  const own = dirname(sandbox.write("bin/reins", "", 0o755));
  const lineWith = async (PATH) => {
    const { stdout } = await sandbox.reins(["doctor", "--json"], { env: { PATH } });
    return JSON.parse(stdout).channels.find(({ channel }) => channel === "otel").command;
  };
  expect(await lineWith(own)).toBe("reins run -- claude");
  const line = (await lineWith(lent)).replace("run -- claude", "sessions --json");
  expect(await sandbox.spawn(["/bin/sh", "-c", line]).done).toMatchObject({ code: 0, stdout: "[]\n" });
});
