// The real client under `reins run`, with the set-ups that users already have.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { recordingServer } from "../support/http";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, FOUR_ROUNDS, FOUR_ROUNDS_USAGE, fourRounds, makeShop, outline, PROMPT } from "../support/shop";
import { storedEvidence, storedText } from "../support/stored";

async function runClaude(sandbox, script, { args = [], env = {}, flags = [], prompt = PROMPT } = {}) {
  const model = await closedAfter(scriptedModel(script));
  const run = await sandbox.reins(["run", ...flags, "--", CLAUDE, "-p", prompt, ...args], {
    env: { ANTHROPIC_BASE_URL: model.url, ...env },
  });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  return { model, run };
}

test("the model is sent the same request as without Reins", async ({ sandbox }) => {
  makeShop(sandbox);
  const script = () => [[use("Read", { file_path: join(sandbox.project, "auth.ts") })], [say("Done.")]];
  const bare = await closedAfter(scriptedModel(script()));
  const direct = sandbox.spawn([CLAUDE, "-p", PROMPT], { ANTHROPIC_BASE_URL: bare.url });
  direct.child.stdin.end();
  await direct.done;
  const { model } = await runClaude(sandbox, script());
  const [without, through] = [bare, model].map(({ requests }) => ({
    ...JSON.parse(requests[1].body),
    metadata: undefined,
  }));
  expect(through).toEqual(without);
});

test.for([false, true])(
  "a gateway in the settings gets its requests, by the proxy if named: %s",
  async (isNamed, { sandbox }) => {
    makeShop(sandbox);
    const gateway = await closedAfter(scriptedModel([[say("Hello.")]]));
    const settings = JSON.stringify({
      env: { ANTHROPIC_BASE_URL: `${gateway.url}/team/a/`, GATEWAY_PASS: "open-sesame" },
    });
    const path = sandbox.write("home/.claude/settings.json", settings);
    const { model } = await runClaude(sandbox, [], { flags: isNamed ? ["--upstream", `${gateway.url}/team/a/`] : [] });
    expect([gateway.requests.map(({ url }) => url), model.requests]).toEqual([["/team/a/v1/messages?beta=true"], []]);
    expect((await sandbox.onlySession()).rounds).toMatchObject([
      { fidelity: isNamed ? "exact" : "verified", text: "Hello." },
    ]);
    expect(storedEvidence(sandbox, "otlp_file").length > 0).toBe(!isNamed);
    expect(readFileSync(path, "utf8")).toBe(settings);
    expect(storedText(sandbox)).not.toContain("open-sesame");
  },
);

posixTest("the user's own --settings keep their hooks and the meaning of their paths", async ({ sandbox }) => {
  makeShop(sandbox);
  const secret = sandbox.write("shop/conf/private/notes.txt", "not for the model");
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo mind the gap" }] }] };
  sandbox.write(
    "shop/conf/own.json",
    `\ufeff${JSON.stringify({ hooks, permissions: { deny: ["Read(/private/**)"] } })}`,
  );
  const { model } = await runClaude(sandbox, [[use("Read", { file_path: secret })], [say("No.")]], {
    args: ["--settings", "conf/own.json"],
  });
  expect(String(model.requests[0].body)).toContain("mind the gap");
  const session = await sandbox.onlySession();
  expect(session.channels).toContain("hooks");
  expect(session.rounds[0].hooks).toMatchObject([
    { event: "UserPromptSubmit", command: "echo mind the gap", outcome: "passed" },
  ]);
  expect(session.rounds[0].toolCalls).toMatchObject([
    { outcome: "denied", decision: { by: "rule", mechanism: "permission_rule" } },
  ]);
});

test("the user's OTLP endpoint still gets its exports, and no more content than before", async ({ sandbox }) => {
  makeShop(sandbox);
  const backend = await closedAfter(recordingServer((_request, response) => response.end()));
  const env = {
    CLAUDE_CODE_ENABLE_TELEMETRY: "1",
    OTEL_LOGS_EXPORTER: "otlp",
    OTEL_METRICS_EXPORTER: "otlp",
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
    OTEL_EXPORTER_OTLP_ENDPOINT: `${backend.url}/otlp`,
    OTEL_EXPORTER_OTLP_HEADERS: "x-team-key=backend-secret",
  };
  await runClaude(sandbox, [[say("Hello.")]], { env });
  expect(new Set(backend.requests.map(({ url, headers }) => `${url} ${headers["x-team-key"]}`))).toEqual(
    new Set(["/otlp/v1/logs backend-secret", "/otlp/v1/metrics backend-secret"]),
  );
  const received = backend.requests.map(({ body }) => body).join();
  expect([received.includes("api_request"), received.includes(PROMPT)]).toEqual([true, false]);
  expect(await sandbox.onlySession()).toMatchObject({
    channels: ["wire", "otel", "hooks", "transcript"],
    turns: [{ prompt: PROMPT }],
  });
  expect(storedText(sandbox)).not.toContain("backend-secret");
});

test("telemetry alone gives the replay and the requests", async ({ sandbox }) => {
  makeShop(sandbox, { disableAllHooks: true });
  const { model, run } = await runClaude(sandbox, fourRounds(sandbox), {
    flags: ["--no-proxy"],
    args: ["--no-session-persistence"],
  });
  expect(run.stderr).toContain("disableAllHooks is set in");
  const session = await sandbox.onlySession();
  expect(session).toMatchObject({
    channels: ["otel"],
    usage: FOUR_ROUNDS_USAGE,
    project: sandbox.project,
    title: PROMPT,
  });
  expect(outline(session)).toEqual(FOUR_ROUNDS);
  expect((await sandbox.json("context", "req_4")).messages).toEqual(JSON.parse(model.requests[3].body).messages);
});

test("a transcript alone gives requests that are verified against their hashes", async ({ sandbox }) => {
  makeShop(sandbox);
  const { model } = await runClaude(sandbox, fourRounds(sandbox));
  sandbox.env.REINS_HOME = join(sandbox.root, "second");
  await sandbox.json("import", join(sandbox.config, "projects"));
  expect((await sandbox.onlySession()).rounds.map((round) => round.fidelity)).toEqual(Array(4).fill("verified"));
  const unmarked = (value) =>
    JSON.parse(JSON.stringify(value, (key, field) => (key === "cache_control" ? undefined : field)));
  const { messages, tools } = await sandbox.json("context", "req_4");
  const sent = unmarked(JSON.parse(model.requests[3].body));
  expect(messages).toEqual(
    sent.messages.map((message) =>
      typeof message.content === "string" ? { ...message, content: [say(message.content)] } : message,
    ),
  );
  expect(tools).toEqual(sent.tools);
});

test("a subagent hangs under the call that started it, and a fork counts only its own request", async ({ sandbox }) => {
  makeShop(sandbox);
  const task = {
    description: "Look around",
    prompt: "List the files.",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  const model = await closedAfter(
    scriptedModel([[use("Agent", task)], [say("Three files.")], [say("Done.")], [say("Forked.")]]),
  );
  const claude = (...args) =>
    sandbox.reins(["run", "--", CLAUDE, "-p", ...args], { env: { ANTHROPIC_BASE_URL: model.url } });
  await claude(PROMPT);
  const parent = await sandbox.onlySession();
  expect(parent.rounds.map((round) => round.kind)).toEqual(["main", "subagent", "main"]);
  expect(parent.threads).toMatchObject([{ agent: "general-purpose", parentCall: "toolu_1_0" }]);
  await claude("Go on.", "--resume", parent.id, "--fork-session");
  expect((await sandbox.json("sessions")).map(({ usage, counts }) => [usage.output, counts.copied])).toEqual([
    [20, 2],
    [60, 0],
  ]);
});

test("the harness files are kept as they were at the start and after each change", async ({ sandbox }) => {
  makeShop(sandbox, { permissions: { allow: ["Edit(CLAUDE.md)"] } });
  const file_path = join(sandbox.project, "CLAUDE.md");
  await runClaude(sandbox, [
    [use("Read", { file_path })],
    [use("Edit", { file_path, old_string: "every", new_string: "no" })],
    [say("Done.")],
  ]);
  const versions = storedEvidence(sandbox, "snapshot").map(
    ({ body }) => JSON.parse(body).find((file) => file.path === file_path).text,
  );
  expect([...new Set(versions)]).toEqual([
    "# Shop\n\nRun the tests after every change.\n",
    "# Shop\n\nRun the tests after no change.\n",
  ]);
});

posixTest("a session that moves into the background goes on, and is recorded", async ({ sandbox }) => {
  makeShop(sandbox);
  const model = await closedAfter(scriptedModel(Array(4).fill([say("From behind.")])));
  const env = { ANTHROPIC_BASE_URL: model.url };
  const run = await sandbox.reins(["run", "--", CLAUDE, "--bg", PROMPT], { env });
  const [job] = readdirSync(join(sandbox.config, "jobs")).filter((name) => /^[0-9a-f]{8}$/.test(name));
  try {
    expect(run.stderr).toContain("goes on in the background");
    await expect
      .poll(async () => (await sandbox.onlySession()).rounds)
      .toContainEqual(expect.objectContaining({ kind: "main", fidelity: "exact", text: "From behind." }));
  } finally {
    await sandbox.spawn([CLAUDE, "stop", job], env).done;
    await sandbox.spawn([CLAUDE, "daemon", "stop", "--any"], env).done;
  }
  const folder = readdirSync(sandbox.env.TMPDIR).find((name) => name.startsWith("reins-run"));
  await expect
    .poll(() => JSON.parse(readFileSync(join(sandbox.env.TMPDIR, folder, "settings.json"))))
    .toEqual({ env: {}, hooks: {} });
});
