import { describe, expect, test } from "vitest";
import { usageOf } from "../../../core/protocols/gen-ai/usage";
import { describeCall } from "../../../core/protocols/generic";
import { compareRounds } from "../../../core/session/context/changes";
import { sharesOf } from "../../../core/session/deciders/tally";
import { looseTraces, sessionWaterfall, traceWaterfall } from "../../../db/queries/traces";
import { listSessions, loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { exchanged, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { logsOf, span, spansOf } from "../../support/spans";

const said = (role, content) => ({ role, parts: [{ type: "text", content }] });
const ASK = said("user", "Check the cart.");
const CALL = {
  role: "assistant",
  parts: [{ type: "tool_call", id: "c1", name: "shell", arguments: { command: "ls" } }],
};
const RESULT = { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "cart.js" }] };
const operation = (name, more) => ({ "gen_ai.operation.name": name, ...more });
const tokens = (input, output = 20) => ({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output });
const content = (input, output) => ({ "gen_ai.input.messages": input, "gen_ai.output.messages": [output] });
const chat = (input, more) => operation("chat", { "gen_ai.request.model": "gpt-4o", ...tokens(input), ...more });
const agent = (name, more) => operation("invoke_agent", { "gen_ai.agent.name": name, ...tokens(9999), ...more });
const tool = (name, id?) =>
  operation("execute_tool", { "gen_ai.tool.name": name, ...(id && { "gen_ai.tool.call.id": id }) });
const root = span("root", [0, 9], agent("shop", { "gen_ai.conversation.id": "talk" }));

function replayOf(...evidence) {
  const store = storeOf(evidence);
  const sessions = listSessions(store);
  expect(sessions).toHaveLength(1);
  const session = loadSession(store, sessions[0].id);
  return {
    ...session,
    store,
    calls: session.rounds.map(({ toolCalls }) => toolCalls.map((call) => `${call.target} ${call.outcome}`)),
  };
}

describe("content", () => {
  const [first, second] = [content([ASK], CALL), content([ASK, CALL, RESULT], said("assistant", "Done."))];
  const asJson = (fields) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, JSON.stringify(value)]));
  const DETAILS = "gen_ai.client.inference.operation.details";
  const chats = (one = {}, two = {}, events = []) =>
    spansOf(
      span("root/a", [1, 2], chat(100, one), { events: events[0] }),
      span("root/b", [3, 4], chat(200, two), { events: events[1] }),
    );
  const tool_calls = [{ id: "c1", function: { name: "shell", arguments: '{"command":"ls"}' } }];
  const asked = (at, within) => [at, within, "gen_ai.user.message", { content: "Check the cart." }];
  const legacy = [
    logsOf(asked(1, "a")),
    logsOf(
      [2, "a", "gen_ai.choice", { index: 0, finish_reason: "tool_calls", message: { tool_calls } }],
      asked(3, "b"),
      [3, "b", "gen_ai.assistant.message", { tool_calls }],
      [3, "b", "gen_ai.tool.message", { id: "c1", content: "cart.js" }],
      [4, "b", "gen_ai.choice", { index: 0, finish_reason: "stop", message: { content: "Done." } }],
    ),
  ];

  test.each([
    ["structured attributes", [chats(first, second)]],
    ["JSON attributes", [chats(asJson(first), asJson(second))]],
    ["span events", [chats({}, {}, [[[DETAILS, first]], [[DETAILS, asJson(second)]]])]],
    ["log records", [logsOf([2, "a", DETAILS, first], [4, "b", DETAILS, second]), chats()]],
    ["a log record for each message, in two exports", [...legacy, chats()]],
  ])("as %s gives the same replay", (_form, evidence) => {
    const { id, turns, rounds, usage, calls, store } = replayOf(...evidence, spansOf(root));
    expect([id, turns.map(({ prompt }) => prompt), usage.input]).toEqual(["talk", ["Check the cart."], 300]);
    expect(calls).toEqual([["ls ran"], []]);
    expect(rounds[1]).toMatchObject({ text: "Done.", end: { by: "model" } });
    const { pieces } = loadContexts(store, id).of(rounds[1]);
    expect(pieces.map(({ source }) => source.kind)).toEqual(["user", "model", "tool_result"]);
  });

  test("that is switched off leaves rounds, calls and usage", () => {
    const { rounds, turns, usage } = replayOf(chats(), spansOf(span("root/run", [2.1, 2.6], tool("shell")), root));
    expect([turns.length, usage.input]).toEqual([1, 300]);
    expect(rounds.map(({ toolCalls }) => toolCalls)).toMatchObject([
      [{ tool: "shell", outcome: "ran", durationMs: 500 }],
      [],
    ]);
  });

  test("that was cut short is left out", () => {
    const { rounds } = replayOf(chats({ "gen_ai.input.messages": '[{"role":"us', "gen_ai.output.messages": "[{" }));
    expect(rounds.map(({ state, refs }) => [state, refs.request])).toEqual([
      ["answered", undefined],
      ["answered", undefined],
    ]);
  });
});

test.each([
  [{ input_tokens: 1000, "cache_read.input_tokens": 600, "cache_creation.input_tokens": 100 }, 300],
  [{ prompt_tokens: "1000", cache_read_input_tokens: 600, "cache_write.input_tokens": 100 }, 300],
  [{ input_tokens: 300, cache_read_input_tokens: 600, cache_creation_input_tokens: 100 }, 300],
  [{ input_tokens: 900, total_tokens: 1600, cache_read_input_tokens: 600, cache_write_input_tokens: 100 }, 900],
])("usage %j leaves cached tokens out of the input", (given, input) => {
  const attributes = Object.fromEntries(Object.entries(given).map(([name, count]) => [`gen_ai.usage.${name}`, count]));
  expect(usageOf(attributes)).toEqual({ input, output: 0, cacheRead: 600, cacheWrite: 100 });
});

test("an agent within an agent is a thread, in any order and across spans that mean nothing", () => {
  const spans = [
    span("root/a", [1, 2], chat(100)),
    span("http/b", [4, 5], chat(200)),
    span("inner/http", [3.5, 5.5]),
    span("hand/inner", [3, 6], agent("reviewer", { "gen_ai.conversation.id": "aside" })),
    span("root/hand", [2.5, 6.5], tool("review", "c9")),
    span("root/c", [7, 8], chat(300)),
    root,
  ].map((one) => spansOf(one));
  for (const order of [spans, spans.toReversed()]) {
    const { id, rounds, threads, turns, usage } = replayOf(...order);
    expect([id, turns.length, usage.input]).toEqual(["talk", 1, 600]);
    expect(rounds.map(({ kind }) => kind)).toEqual(["main", "subagent", "main"]);
    expect(threads).toMatchObject([{ agent: "reviewer", parentCall: "c9" }]);
  }
});

test("two conversations under a root that names none stay apart", () => {
  const named = (name) => span(`batch/${name}`, [1, 2], chat(100, { "session.id": name }));
  expect(listSessions(storeOf([spansOf(named("one"), named("two"))])).map(({ id }) => id)).toEqual(["one", "two"]);
});

test("a call that two instrumentations traced counts once, and a failed one shows its error", () => {
  const { rounds, usage } = replayOf(
    spansOf(span("a/a2", [1.1, 1.9], chat(100)), span("root/a", [1, 2], chat(100)), root),
    spansOf(span("root/b", [3, 4], operation("chat"), { error: "Overloaded" })),
  );
  expect(usage.input).toBe(100);
  expect(rounds).toMatchObject([{ state: "answered" }, { state: "failed", error: "Overloaded", end: { by: "api" } }]);
});

describe("with the proxy, and no id in common", () => {
  const opening = [{ role: "user", content: "Check the cart." }];
  const call = use("shell", { command: "ls" }, "c1");
  const answered = [
    ...opening,
    { role: "assistant", content: [call] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "cart.js" }] },
  ];
  const wire = (skew) => [
    exchanged(1.2 + skew, "req_1", opening, modelMessage(1, [call]), { requestHeaders: [] }),
    exchanged(3.1 + skew, "req_x", answered, undefined, { requestHeaders: [], status: 529, reply: "Overloaded" }),
    exchanged(3.5 + skew, "req_2", answered, modelMessage(2, [say("Done.")]), { requestHeaders: [] }),
  ];
  const traced = spansOf(
    span("root/a", [1, 1.6], chat(110, content([ASK], CALL))),
    span("root/b", [3, 3.9], chat(1110, content([ASK, CALL, RESULT], said("assistant", "Done.")))),
    root,
  );

  test.each([0, -3600, 90])("each round counts once, with the clocks %i s apart", (skew) => {
    const { id, rounds, turns, usage, calls, startedAt, endedAt } = replayOf(...wire(skew), traced);
    expect([id, turns.length, calls]).toEqual(["talk", 1, [["ls ran"], []]]);
    expect(usage).toEqual({ input: 20, output: 40, cacheRead: 1000, cacheWrite: 200 });
    expect(rounds).toMatchObject([
      { id: "req_1", fidelity: "exact" },
      { id: "req_2", retries: [{ status: 529 }] },
    ]);
    expect(endedAt - startedAt).toBeLessThan(10_000);
  });

  test("so it does where content is off", () => {
    const [first, , second] = wire(0);
    const { rounds } = replayOf(
      spansOf(span("root/a", [1, 1.6], chat(110)), span("root/b", [3, 3.9], chat(1110)), root),
      first,
      second,
    );
    expect(rounds.map(({ channels }) => channels.join())).toEqual(["wire,otel", "wire,otel"]);
  });

  test("Strands is known by its reminder, which has left by the next round", () => {
    const reminder = "\n\n<system-reminder>\n<AGENTS.md>\nCount in cents.\n</AGENTS.md>\n</system-reminder>";
    const reminded = [{ role: "user", content: [say("Check the cart."), say(reminder)] }];
    const first = exchanged(1, "req_1", reminded, modelMessage(1, [call]), { requestHeaders: [] });
    const { id, harness, title, rounds, store } = replayOf(first, wire(0)[2]);
    expect([harness, title]).toEqual(["strands", "Check the cart."]);
    const left = compareRounds(loadContexts(store, id), rounds[1]).changes.filter(({ kind }) => kind === "left");
    expect(left.map(({ passage }) => passage.source.path ?? passage.source.kind)).toEqual([
      "harness",
      "AGENTS.md",
      "harness",
    ]);
  });

  test("a request for a title is no round of the loop", () => {
    const titled = exchanged(0, "req_0", [], modelMessage(9, [say("Cart")]), { requestHeaders: [] });
    titled.body = Buffer.from(
      JSON.stringify({ system: "Write a short title for this conversation.", messages: opening }),
    );
    const { rounds, turns } = replayOf(titled, wire(0)[0]);
    expect([rounds.map(({ kind }) => kind), turns.length]).toEqual([["auxiliary", "main"], 1]);
  });
});

describe("OpenInference", () => {
  const kind = (name, more) => ({ "openinference.span.kind": name, ...more });
  const llm = (more) =>
    kind("LLM", {
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": "Check the cart.",
      "llm.output_messages.0.message.role": "assistant",
      "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "shell",
      "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": '{"command":"ls"}',
      "llm.finish_reason": "tool_calls",
      ...more,
    });

  test("a tool's span finds its call without an id, and a tool that code ran is no call", () => {
    const run = (name, at) => span(`root/${name}`, [at, at + 0.5], kind("TOOL", { "output.value": "cart.js" }));
    expect(replayOf(spansOf(run("load", 0), span("root/a", [1, 2], llm()), run("shell", 3))).calls).toEqual([
      ["ls ran"],
    ]);
  });

  test("an edge that ends the graph before a call has run ends the turn by rule", () => {
    const node = (name, step, more) => ({
      metadata: JSON.stringify({ langgraph_node: name, langgraph_step: step }),
      ...more,
    });
    const session = replayOf(
      spansOf(
        span("root/clean", [0.5, 1], kind("CHAIN", node("clean", 1))),
        span("think/a", [1, 2], llm(node("think", 2))),
        span("think/route", [2, 2], kind("CHAIN", node("think", 2, { "output.value": "__end__" }))),
        span("root/think", [1, 2], kind("CHAIN", node("think", 2))),
        span("root", [0, 3], kind("CHAIN", { metadata: '{"ls_integration":"langgraph"}' })),
      ),
    );
    expect(session.turns[0].marks).toMatchObject([{ kind: "step", text: "clean ran as code" }]);
    expect(session.rounds[0].end).toMatchObject({ by: "rule", mechanism: "graph_edge" });
    expect(sharesOf(session)).toContainEqual({ by: "rule", phrase: "ended 1 turn, decided 2 steps" });
  });
});

describe("the waterfall", () => {
  const outline = (rows) => rows.map(({ depth, name }) => `${depth} ${name}`);

  test("has a session's plain spans, each once", () => {
    const query = span("a/query", [4.5, 9]);
    const session = replayOf(spansOf(query), spansOf(span("root/a", [1, 2], chat(100)), query, root));
    const rows = sessionWaterfall(session.store, session);
    expect(outline(rows)).toEqual(["0 root", "1 a", "2 query"]);
    expect(rows[2]).toMatchObject({ ms: 4500, left: 50, width: 50 });
    expect(looseTraces(session.store, 10)).toEqual([]);
  });

  test("has traces with no model call, which are no sessions", () => {
    const loop = [span("x/y", [2, 3]), span("y/x", [1, 3])];
    const store = storeOf([spansOf(root, span("root/run", [1, 2], tool("shell", "c1")), ...loop)]);
    const traces = looseTraces(store, 10);
    expect([listSessions(store), traces]).toMatchObject([[], [{ title: "root", spans: 4 }]]);
    expect(outline(traceWaterfall(store, traces[0].trace))).toEqual(["0 root", "1 run", "0 x", "1 y"]);
  });
});

test.each([
  ["run_shell_command", { command: "ls" }, "shell"],
  ["readFile", { filePath: "a.ts" }, "read"],
  ["write_file", { path: "a.ts", content: "" }, "write"],
  ["editor", { command: "str_replace", path: "a.ts", old_str: "a", new_str: "" }, "edit"],
  ["editor", { command: "view", path: "a.ts" }, "read"],
  ["robot", { command: "left" }, "other"],
  ["delete_file", { path: "a.ts" }, "other"],
  ["append_file", { path: "a.ts", content: "b" }, "other"],
])("the unknown tool %s with %j is %s", (name, input, kind) => {
  expect(describeCall(name, input).kind).toBe(kind);
});
