import { expect, test } from "vitest";
import { exchanged, logged, SESSION, sessionOf } from "../../../support/evidence";
import { say, use } from "../../../support/model";
import { START, Transcript } from "../../../support/transcript";

const streamed = (rows, path = "/out/run.txt") =>
  logged(rows.map((row) => JSON.stringify({ session_id: SESSION, ...row })).join("\n"), path);
const init = { type: "system", subtype: "init", cwd: "/work/shop", permissionMode: "default" };
const assistant = (round, content, fields = {}) => ({
  type: "assistant",
  request_id: `req_${round}`,
  message: { id: `msg_${round}`, model: "claude-sonnet-4-5", content, usage: { input_tokens: 10, output_tokens: 1 } },
  ...fields,
});
const result = (input_tokens, output_tokens, fields = {}) => ({
  type: "result",
  usage: { input_tokens, output_tokens },
  ...fields,
});
const failure = (tool_use_id, content) => ({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id, content, is_error: true }] },
});
const call = (id, name, input) => ({ ...use(name, input), id });

test("a stream with no times or ids gives its turns in order, with the true usage, denials and ends", () => {
  const rows = [
    init,
    assistant(1, [call("a", "Bash", { command: "rm x" })]),
    { type: "system", subtype: "hook_response", hook_name: "PreToolUse:Bash", exit_code: 1, outcome: "error" },
    failure("a", "Not today"),
    assistant(2, [say("Stopped")]),
    result(20, 90, { permission_denials: [{ tool_use_id: "a" }] }),
    init,
    assistant(3, [call("b", "Bash", { command: "ls" })]),
    result(10, 7, { subtype: "error_max_budget_usd" }),
  ];
  const session = sessionOf(streamed(rows), streamed(rows, "/out/copy.txt"));
  expect(session).toMatchObject({ project: "/work/shop", usage: { input: 30, output: 97 }, counts: { turns: 2 } });
  expect(session.rounds).toMatchObject([
    { toolCalls: [{ outcome: "denied" }], hooks: [{ call: "a", outcome: "failed" }] },
    { text: "Stopped", end: { by: "model" } },
    { usage: { output: 7 }, toolCalls: [{ outcome: "never_ran" }], end: { mechanism: "max_budget" } },
  ]);
});

test("partial messages give a round its own output, and what the stream leaves out is one side request", () => {
  const totals = { "claude-sonnet-4-5": { inputTokens: 130, outputTokens: 70 } };
  const session = sessionOf(
    streamed([
      init,
      assistant(1, [call("a", "Agent", { prompt: "Look" })]),
      { type: "stream_event", event: { type: "message_delta", usage: { output_tokens: 3 } } },
      assistant(2, [say("Seen")], { parent_tool_use_id: "a", agent_id: "a1" }),
      assistant(3, [say("Done")]),
      result(20, 50, { model_usage_since_last_result: totals }),
    ]),
  );
  expect(session).toMatchObject({ usage: { input: 130, output: 70 }, threads: [{ id: "a1", parentCall: "a" }] });
  expect(session.rounds.map(({ kind, usage }) => [kind, usage.output])).toEqual([
    ["main", 3],
    ["subagent", 1],
    ["main", 47],
    ["auxiliary", 19],
  ]);
});

test("beside the transcript or the request, a stream adds nothing twice", () => {
  const timestamp = new Date(START + 2000).toISOString();
  const stream = streamed([init, assistant(1, [say("Ok")], { timestamp }), result(10, 9000)]);
  const message = {
    id: "msg_1",
    content: [say("Ok")],
    stop_reason: "end_turn",
    usage: { input_tokens: 10, output_tokens: 9 },
  };
  const others = [
    logged(new Transcript().prompt("Hi").response(1, [say("Ok")])),
    exchanged(1, "req_1", [{ role: "user", content: "Hi" }], message),
  ];
  for (const other of others)
    expect(sessionOf(stream, other)).toMatchObject({
      usage: sessionOf(other).usage,
      turns: [{ prompt: "Hi" }],
      rounds: [{ id: "req_1" }],
    });
});

test.for([
  [[], ["bare-system-prompt"]],
  [["You sell hats."], []],
])("the SDK's opening sentence, followed by %j, gives %j", ([rest, kinds]) => {
  const messages = [{ role: "user", content: "Hi" }];
  const request = exchanged(1, "req_1", messages, { id: "msg_1", content: [say("Ok")], usage: {} });
  const system = ["x-anthropic-billing-header: a", "You are a Claude agent, built on an SDK.", ...rest].map((text) =>
    say(text),
  );
  request.body = Buffer.from(JSON.stringify({ system, tools: [{ name: "Bash" }], messages }));
  expect(sessionOf(request).alerts.map(({ kind }) => kind)).toEqual(kinds);
});

test.for([
  ["Run the tests", "reported"],
  ["[Were the tests run?]: No", "inferred"],
])("a stream does not show whether a model gave the hook's feedback “%s”", ([said, certainty]) => {
  const feedback = { type: "user", isSynthetic: true, message: { content: [say(`Stop hook feedback:\n${said}`)] } };
  const rows = [init, assistant(1, [say("Done")]), feedback, assistant(2, [say("Tested")]), result(20, 2)];
  expect(sessionOf(streamed(rows)).rounds[0].end.overruledBy).toMatchObject({ mechanism: "hook", certainty });
});

test("a hook's approval, whose row a stream lacks, is not taken for a mod's", () => {
  const allowed = {
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] },
    tool_result_meta: [{ id: "a", permission_decision: { decision: "accept", source: "hook", reason_type: "hook" } }],
  };
  const { rounds } = sessionOf(streamed([init, assistant(1, [call("a", "Bash", { command: "make" })]), allowed]));
  expect(rounds[0].toolCalls[0].decision).toMatchObject({ mechanism: "hook", certainty: "inferred" });
});
