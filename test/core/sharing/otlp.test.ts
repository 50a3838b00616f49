import { expect, test } from "vitest";
import { pruneChoice } from "../../../collector/actions/prune";
import { backendAt } from "../../../collector/export/backend";
import { Sender } from "../../../collector/export/sender";
import { loadEvidence } from "../../../db/evidence";
import { choose } from "../../../db/prune/choose";
import { loadExportable } from "../../../db/queries/export";
import { loadRawRecords } from "../../../db/queries/round";
import { listSessions, loadSession } from "../../../db/sessions";
import { tracingBackend } from "../../support/backend";
import { logged, storeOf } from "../../support/evidence";
import { use } from "../../support/model";
import { span, spansOf } from "../../support/spans";
import { START, Transcript } from "../../support/transcript";
import { Work } from "../../support/work";

const onlySession = (store) => loadSession(store, listSessions(store)[0].id);

/** The session as the store that recorded it has it, and as one that was sent its export does. */
async function exportedFrom(evidence) {
  const [store, backend] = [storeOf([evidence]), await tracingBackend()];
  const original = onlySession(store);
  const from = loadExportable(store, original.id, true);
  const sender = new Sender(backendAt(backend.url, "--otlp", { content: true }, {}));
  for (const { id, steps } of from.traces) await sender.send(from, id, steps, () => {});
  const meta = { kind: "otlp", signal: "traces", encoding: "protobuf" };
  return [original, onlySession(storeOf(backend.requests.map(({ body }) => ({ meta, body }))))];
}

test("a hook that ran after its call is still after it in another Reins", async () => {
  const work = new Work().run("ls");
  const hook = { hookName: "PostToolUse:Bash", hookEvent: "PostToolUse", command: "lint.sh", stdout: "ok" };
  work.attach({ type: "hook_success", toolUseID: "toolu_1_0", exitCode: 0, ...hook });
  for (const { rounds } of await exportedFrom(logged(work.answer("Done"))))
    expect(rounds[0].hooks).toMatchObject([{ command: "lint.sh", occasion: "PostToolUse", followsCall: true }]);
});

test("what a person typed, a check's verdict and a lower bound reach another Reins, without secrets", async () => {
  const key = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const refusal = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse ${key}`;
  const transcript = new Transcript().prompt("Hi").response(1, [use("Bash", { command: "make ".repeat(99) }, "t1")]);
  transcript.queue("enqueue", `Or ${key}`).result("t1", refusal, { isError: true }).queue("remove");
  transcript
    .response(2, [use("Bash", { command: "npm test" }, "t2")])
    .result("t2", "Exit code 1\n1 failed", { isError: true });
  const [original, copy] = await exportedFrom(logged(transcript));
  expect(copy.rounds).toMatchObject([
    {
      undercounted: true,
      toolCalls: [{ decision: { said: expect.stringMatching(/^Use \S/) } }],
      marks: [{ kind: "steer", text: expect.stringMatching(/^Or \S/) }],
    },
    {},
  ]);
  expect(copy.rounds[1].toolCalls[0].check).toBe(original.rounds[1].toolCalls[0].check);
  expect([original, copy].map((session) => JSON.stringify(session).includes(key))).toEqual([true, false]);
});

test("a graph's step is still a step in another Reins", async () => {
  const node = (kind, name, step) => ({
    "openinference.span.kind": kind,
    metadata: JSON.stringify({ langgraph_node: name, langgraph_step: step }),
  });
  const graph = spansOf(
    span("root/clean", [0.5, 1], node("CHAIN", "clean", 1)),
    span("think/a", [1, 2], {
      ...node("LLM", "think", 2),
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": "Check the cart.",
    }),
    span("root/think", [1, 2], node("CHAIN", "think", 2)),
    span("root", [0, 3], { "openinference.span.kind": "CHAIN", metadata: '{"ls_integration":"langgraph"}' }),
  );
  for (const { turns } of await exportedFrom(graph))
    expect(turns[0].marks).toMatchObject([{ kind: "step", text: "clean ran as code" }]);
});

test("a call that a script made is still the script's in another Reins", async () => {
  const rows = [
    ["session_meta", { id: "019d0000-0010-7000-8000-000000000000", cwd: "/work/shop", originator: "codex-tui" }],
    ["event_msg", { type: "user_message", message: "Go." }],
    [
      "response_item",
      { type: "custom_tool_call", name: "exec", call_id: "c1", input: 'await tools.exec_command({ cmd: "ls" });' },
    ],
    ["event_msg", { type: "token_count", info: { last_token_usage: { input_tokens: 9, output_tokens: 1 } } }],
    [
      "response_item",
      { type: "function_call_output", call_id: "c1", output: "Script completed\nWall time 0.1 seconds\nOutput:\nok" },
    ],
  ];
  const lines = rows.map(([type, payload], index) =>
    JSON.stringify({ timestamp: new Date(START + index * 100).toISOString(), type, payload }),
  );
  const path = `/logs/rollout-2026-04-01T10-00-00-${rows[0][1].id}.jsonl`;
  for (const { rounds } of await exportedFrom(logged(lines.join("\n"), path)))
    expect(rounds[0].toolCalls.map(({ parent }) => parent)).toEqual([undefined, "c1"]);
});

test("spans that follow a store's own returned ones keep their places, for the raw view and for a prune", () => {
  const chat = (session) =>
    span(
      session,
      [1, 2],
      { "gen_ai.operation.name": "chat", "gen_ai.conversation.id": session, "gen_ai.usage.input_tokens": 5 },
      { trace: session },
    );
  const mixed = spansOf(span("returned", [0, 1], { "reins.stores": ["own"] }), chat("kept"), chat("pruned"));
  const store = storeOf([{ ...mixed, meta: { ...mixed.meta, echoOf: "own" } }]);
  expect(loadRawRecords(store, loadSession(store, "kept").rounds[0].refs.evidence)).toMatchObject([{ title: "kept" }]);

  pruneChoice(store, choose(store, { sessions: ["pruned"] }), true);
  const left = Buffer.from(loadEvidence(store, 1).body).toString();
  expect([left.includes("kept"), left.includes("pruned")]).toEqual([true, false]);
});
