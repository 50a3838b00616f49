import { expect, vi } from "vitest";
import { tracingBackend } from "../support/backend";
import { logsExport } from "../support/evidence";
import { test } from "../support/fixtures";
import { freeAddress, postJson } from "../support/http";
import { say, use } from "../support/model";
import { Sandbox } from "../support/sandbox";
import { storedText } from "../support/stored";
import { START, Transcript } from "../support/transcript";
import { Work } from "../support/work";

/** Two turns, with a loop, a hook's refusal and a subagent. All that is said has "PRIVATE" in it. */
async function importWork(sandbox) {
  const work = new Work().times(5, (own) => own.fail("npm test PRIVATE", "Exit code 1\nFAIL PRIVATE.test.ts"));
  work.call("Bash", { command: "rm -r PRIVATE" }, "PreToolUse:Bash hook error: [guard.sh]: PRIVATE no", true);
  work.attach({
    type: "hook_success",
    hookName: "PreToolUse:Bash",
    hookEvent: "PreToolUse",
    toolUseID: "toolu_6_0",
    command: "echo PRIVATE",
    stdout: "PRIVATE",
    exitCode: 0,
  });
  work.answer("PRIVATE answer").prompt("PRIVATE 请审查");
  work.response(50, [
    use("Agent", { description: "PRIVATE review", prompt: "PRIVATE task", subagent_type: "reviewer" }),
  ]);
  const agent = new Transcript(work.id, { agentId: "a1", isSidechain: true }, work.clock);
  agent.prompt("PRIVATE task").response(51, [say("PRIVATE verdict")]);
  work.clock = agent.clock;
  work.result("toolu_50_0", "PRIVATE verdict").response(52, [say("PRIVATE end")]);
  sandbox.write("logs/session-a.jsonl", String(work));
  sandbox.write("logs/session-a/subagents/agent-a1.jsonl", String(agent));
  await sandbox.reins(["import", `${sandbox.root}/logs`]);
}

function essence({ id, harness, project, usage, cost, counts, turns, threads, rounds, alerts }) {
  const decider = (decision) => decision && [decision.by, decision.mechanism, decision.certainty, decision.source];
  return {
    ...{ id, harness, project, usage, cost, counts },
    turns: turns.map((turn) => [turn.id, turn.startedAt, decider(turn.start)]),
    threads: threads.map((thread) => [thread.id, thread.agent, thread.parentCall]),
    rounds: rounds.map((round) => ({
      same: [
        round.id,
        round.kind,
        round.turn,
        round.thread,
        round.startedAt,
        round.durationMs,
        round.usage,
        round.window,
      ],
      end: decider(round.end),
      calls: round.toolCalls.map((call) => [call.id, call.tool, call.outcome, call.failed, decider(call.decision)]),
    })),
    alerts: alerts.map((alert) => [alert.id, alert.kind, alert.level, alert.rounds]),
  };
}

test("a second Reins shows an export as the same session, without content and then with it", async ({
  sandbox,
  onTestFinished,
}) => {
  const second = new Sandbox();
  onTestFinished(() => second.dispose());
  const [{ otlp }] = await Promise.all([second.serve(), importWork(sandbox)]);
  const original = await sandbox.json("show", "session-a");
  expect(original).toMatchObject({
    counts: { turns: 2, denied: 1, subagents: 1 },
    alerts: [{ family: "loop" }, { kind: "hook-output-unseen" }],
  });

  expect(await sandbox.json("export", "sess", "--otlp", otlp)).toMatchObject({ session: "session-a", spans: 20 });
  expect(essence(await second.onlySession())).toEqual(essence(original));
  expect(storedText(second)).not.toMatch(/PRIVATE|Fix the tests/);

  await sandbox.json("export", "sess", "--otlp", otlp, "--content", "--protocol", "http/json");
  const copy = await second.onlySession();
  expect(essence(copy)).toEqual(essence(original));
  const said = ({ title, turns, rounds, alerts }) => [
    title,
    alerts,
    turns.map(({ prompt }) => prompt),
    rounds.map(({ text, toolCalls }) => [text, toolCalls]),
  ];
  expect(said(copy)).toEqual(said(original));
});

test("spans follow the GenAI conventions, with the original times and the same ids each time", async ({ sandbox }) => {
  const [backend] = await Promise.all([tracingBackend(), importWork(sandbox)]);
  // These are meant for the user's own programs.
  const others = {
    OTEL_TRACES_SAMPLER: "always_off",
    OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: "3",
    OTEL_EXPORTER_OTLP_PROTOCOL: "grpc",
  };
  const env = { ...others, OTEL_EXPORTER_OTLP_HEADERS: "x-team=a%20b,x-key=old" };
  await sandbox.reins(["export", "session-a", "--otlp", `${backend.url}/otel/`, "--header", "X-Key: new="], { env });
  expect(backend.requests[0]).toMatchObject({
    url: "/otel/v1/traces",
    headers: { "content-type": "application/x-protobuf", "x-team": "a b", "x-key": "new=" },
  });
  const spans = backend.spans.splice(0);
  const above = (span) => (span ? [...above(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : []);
  const inner = spans.find(({ attributes }) => attributes["gen_ai.response.id"] === "req_51");
  expect(above(inner)).toEqual([
    "invoke_agent claude-code",
    "execute_tool Agent",
    "invoke_agent reviewer",
    `chat ${inner.attributes["gen_ai.request.model"]}`,
  ]);
  const { usage } = (await sandbox.json("show", "session-a")).rounds.find(({ id }) => id === "req_51");
  expect(inner.attributes["gen_ai.usage.input_tokens"]).toBe(usage.input + usage.cacheRead + usage.cacheWrite);
  expect(spans.find(({ parentSpanId }) => !parentSpanId)).toMatchObject({
    at: START + 1000,
    endedAt: START + 15_000,
    attributes: { "gen_ai.conversation.id": "session-a", "reins.denied_calls": 1, "reins.end.by": "model" },
  });
  expect(spans.find(({ attributes }) => attributes["reins.call.outcome"] === "denied").attributes).toMatchObject({
    "reins.decision.by": "rule",
    "reins.decision.source.hook": "guard.sh",
  });

  const { traces } = await sandbox.json("export", "session-a", "--otlp", `${backend.url}/v1/traces`, "--content");
  const ids = (all) => all.map(({ traceId, spanId }) => [traceId, spanId]);
  expect(ids(backend.spans)).toEqual(ids(spans));
  expect([...new Set(spans.map(({ traceId }) => traceId))]).toEqual(traces);
});

test("a refusal and wrong usage are explained, and no secret is repeated", async ({ sandbox }) => {
  const [backend] = await Promise.all([tracingBackend(() => [401, "No such key: hunter22"]), importWork(sandbox)]);
  const run = (...args) => sandbox.reins(["export", "session-a", "--otlp", ...args]);
  const results = await Promise.all([
    run(backend.url, "--header", "authorization=Bearer hunter22"),
    run(backend.url, "--header", "hunter22"),
    run("ftp://me:hunter22@127.0.0.1"),
  ]);
  expect(results.map(({ code }) => code)).toEqual([1, 2, 2]);
  expect(results[0].stderr).toContain("401 Unauthorized No such key: [masked]");
  expect(results.map(({ stderr }) => stderr).join()).not.toContain("hunter22");
});

test("serve forwards what it records, and never to itself", async ({ sandbox }) => {
  const backend = await tracingBackend();
  const { otlp, stop } = await sandbox.serve(["--forward", backend.url, "--header", "x-key=hunter22"]);
  const answer = { request_id: "a", query_source: "sdk", input_tokens: 5, stop_reason: "end_turn" };
  await postJson(
    `${otlp}/v1/logs`,
    logsExport([
      [1, "user_prompt", { prompt: "Hi" }],
      [2, "api_request", answer],
    ]),
  );
  await postJson(`${otlp}/hooks/claude-code`, { session_id: "session-a", prompt_id: "p1", hook_event_name: "Stop" });
  expect((await sandbox.reins(["export", "session-a", "--otlp", otlp])).code).toBe(2);
  await vi.waitFor(() => expect(backend.spans).not.toEqual([]), 50_000);
  expect(await stop()).toMatchObject({ code: 0, stderr: "" });
  expect(backend.spans.map(({ name }) => name)).toEqual(["chat", "invoke_agent claude-code"]);
  expect(storedText(sandbox)).not.toContain("hunter22");

  const { port } = await freeAddress();
  await expect(sandbox.serve(["--otlp-port", String(port), "--forward", `http://localhost:${port}`])).rejects.toThrow(
    "own address",
  );
});
