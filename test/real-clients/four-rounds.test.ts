import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { scriptedModel } from "../support/model";
import { DUMMY_KEY } from "../support/sandbox";
import {
  ANSWER,
  CLAUDE,
  CLIENTS,
  FOUR_ROUNDS,
  FOUR_ROUNDS_USAGE,
  fourRounds,
  makeShop,
  outline,
  PROMPT,
} from "../support/shop";
import { storedEvidence, storedText } from "../support/stored";

const linkIn = (stderr) => stderr.match(/http:\S+\/sessions\/\S+/)[0];

async function stepThrough({ press, selected, steps, detail }) {
  await see(steps).toHaveCount(5);
  await press("Home");
  await see(detail).toContainText(PROMPT);
  await press("j");
  await see(selected).toContainText(/npm test.*failed/);
  await see(detail.getByRole("article", { name: "Bash call" })).toContainText("FAIL a token expires on time");
  await press("j");
  await see(detail.getByRole("heading", { name: "Round 2" })).toBeVisible();
  await see(detail.getByRole("article", { name: "Read call" })).toContainText(["now > expiresAt", "1 passed"]);
  await press("j");
  await see(detail.getByRole("article", { name: "Edit call" })).toContainText(/1\+export .* now >= expiresAt/);
  await see(detail.getByRole("article", { name: "Bash call" })).toContainText("1 passed");
  await press("j");
  await see(detail).toContainText(ANSWER);
  await see(detail).toContainText("The model ended the turn");
}

test("Claude Code is recorded on every channel and replayed in the browser", async ({ sandbox }) => {
  makeShop(sandbox);
  const model = await closedAfter(scriptedModel(fourRounds(sandbox)));
  await sandbox.serve(["--no-watch"]);
  const run = await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT], { env: { ANTHROPIC_BASE_URL: model.url } });
  expect([run.code, run.stdout]).toEqual([0, `${ANSWER}\n`]);

  const session = await sandbox.onlySession();
  expect(session.drift?.signs ?? []).toEqual([]);
  expect(session).toMatchObject({
    harness: "claude-code",
    project: sandbox.project,
    title: PROMPT,
    usage: FOUR_ROUNDS_USAGE,
  });
  expect(outline(session)).toEqual(FOUR_ROUNDS);
  expect(session.rounds[2].toolCalls[0].decision).toMatchObject({
    by: "rule",
    mechanism: "permission_rule",
    certainty: "inferred",
    reported: "An allow rule in the project's settings matched.",
    source: { path: expect.stringContaining("settings.json") },
  });
  for (const [index, round] of session.rounds.entries()) {
    expect(round).toMatchObject({
      id: `req_${index + 1}`,
      fidelity: "exact",
      channels: ["wire", "otel", "hooks", "transcript"].filter((name) => name !== "hooks" || index < 3),
      hooks: [],
    });
    expect((await sandbox.reins(["context", round.id, "--raw"])).bytes.equals(model.requests[index].body)).toBe(true);
  }
  expect(model.requests[0].headers["x-api-key"]).toBe(DUMMY_KEY);
  expect(storedText(sandbox)).not.toContain(DUMMY_KEY);
  expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("reins"))).toEqual([]);

  const replay = await openPage(sandbox, linkIn(run.stderr));
  await stepThrough(replay);
  await replay.press("2");
  await see(replay.detail).toContainText("exact");
  await replay.detail.getByRole("button", { name: /^Instructions and reminders/ }).click();
  await replay.detail.getByRole("button", { name: /CLAUDE\.md/ }).click();
  await see(replay.detail).toContainText("3Run the tests after every change.");
  await replay.detail.getByRole("button", { name: /^Tools \d/ }).click();
  await see(replay.detail.getByRole("button", { name: /^Tools Bash/ })).toBeVisible();
  await replay.press("6");
  await replay.detail.getByRole("button", { name: /POST \/v1\/messages/ }).click();
  await replay.detail
    .getByRole("button", { name: /^Show all \d+ lines/ })
    .first()
    .click();
  await see(replay.detail).toContainText("x-api-key: [masked]");
});

test("an Agent SDK program is recorded and replayed in the browser", async ({ sandbox }) => {
  makeShop(sandbox);
  const model = await closedAfter(scriptedModel(fourRounds(sandbox)));
  await sandbox.serve(["--no-watch"]);
  const program = [process.execPath, join(CLIENTS, "agent.mjs"), CLAUDE, PROMPT];
  const run = await sandbox.reins(["run", "--", ...program], { env: { ANTHROPIC_BASE_URL: model.url } });
  expect([run.code, run.stdout]).toEqual([0, `${ANSWER}\n`]);

  const session = await sandbox.onlySession();
  expect(session.drift?.signs ?? []).toEqual([]);
  expect(session).toMatchObject({
    usage: FOUR_ROUNDS_USAGE,
    channels: ["wire", "otel", "hooks", "transcript"],
    turns: [{ origin: "host" }],
    alerts: [{ kind: "bare-system-prompt", level: "note" }],
  });
  expect(outline(session)).toEqual(FOUR_ROUNDS);
  expect(session.rounds[0].toolCalls[0].decision).toMatchObject({ by: "host", mechanism: "can_use_tool" });
  await stepThrough(await openPage(sandbox, linkIn(run.stderr)));
});

test("with no server running, rounds appear at the printed link while the agent works", async ({ sandbox }) => {
  makeShop(sandbox);
  const script = fourRounds(sandbox);
  const gates = [1, 3].map((index) => {
    const blocks = script[index];
    return new Promise((isWaiting) => {
      script[index] = () => new Promise((resolve) => isWaiting(() => resolve(blocks)));
    });
  });
  const model = await closedAfter(scriptedModel(script));
  const run = sandbox.start(["run", "--", CLAUDE, "-p", PROMPT], { ANTHROPIC_BASE_URL: model.url });
  run.child.stdin.end();
  const answerSecond = await gates[0];
  const { steps } = await openPage(sandbox, run.stderr().match(/http:\S+/)[0]);
  await see(steps.nth(1)).toContainText(/npm test.*failed/);
  answerSecond();
  await see(steps.nth(3)).toContainText("Edit");
  (await gates[1])();
  expect((await run.done).code).toBe(0);
});

posixTest.for([[[]], [["--proxy"]]])(
  "the set-up from reins env %j records through a running server",
  async ([flags], { sandbox }) => {
    makeShop(sandbox);
    const model = await closedAfter(scriptedModel(fourRounds(sandbox)));
    sandbox.env.ANTHROPIC_BASE_URL = model.url;
    const server = await sandbox.serve();
    const { stdout: exports } = await sandbox.reins(["env", ...flags]);
    const hasProxy = flags.length > 0;
    const shell = sandbox.spawn([
      "sh",
      "-c",
      `${exports}\n"$0" --settings "$REINS_SETTINGS" -p "$1" </dev/null`,
      CLAUDE,
      PROMPT,
    ]);
    expect((await shell.done).stdout).toBe(`${ANSWER}\n`);
    await expect
      .poll(async () => (await sandbox.onlySession()).channels)
      .toEqual([...(hasProxy ? ["wire"] : []), "otel", "hooks", "transcript"]);
    await server.stop();
    expect(storedEvidence(sandbox, "otlp_file").length > 0).toBe(!hasProxy);
    expect(outline(await sandbox.onlySession())).toEqual(FOUR_ROUNDS);
    expect((await sandbox.json("doctor")).channels.map((channel) => channel.arriving)).toEqual([
      hasProxy,
      true,
      true,
      true,
    ]);
    for (const name of ["", ...readdirSync(sandbox.data)])
      expect([name, statSync(join(sandbox.data, name)).mode & 0o077]).toEqual([name, 0]);
    expect(readFileSync(join(sandbox.project, "auth.ts"), "utf8")).toContain(">=");
  },
);

posixTest("with Reins stopped, that set-up troubles no client and piles up no bodies", async ({ sandbox }) => {
  makeShop(sandbox);
  sandbox.env.ANTHROPIC_BASE_URL = (await closedAfter(scriptedModel(fourRounds(sandbox)))).url;
  const server = await sandbox.serve();
  const { stdout: exports } = await sandbox.reins(["env"]);
  await server.stop();
  const before = readdirSync(sandbox.data, { recursive: true });
  const script = `${exports}\n"$0" --settings "$REINS_SETTINGS" -p "$1" </dev/null`;
  expect(await sandbox.spawn(["sh", "-c", script, CLAUDE, PROMPT]).done).toMatchObject({
    code: 0,
    stdout: `${ANSWER}\n`,
    stderr: "",
  });
  expect(readdirSync(sandbox.data, { recursive: true })).toEqual(before);
});
