import { describe, expect, test } from "vitest";
import { maskRequestHeaders } from "../../../collector/proxy/headers";
import { parseQuery } from "../../../core/analysis/why/query";
import { turnDetail } from "../../../core/session/details";
import { catchUp, indexSteps } from "../../../db/derive";
import { storeEvidence } from "../../../db/evidence";
import { factLoader } from "../../../db/evidence/facts";
import { candidateSessions } from "../../../db/search/candidates";
import { listSessions, loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { scratchStore, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { REPLIES } from "../../support/openai";
import { span, spansOf } from "../../support/spans";
import { START } from "../../support/transcript";

const CALLS = [use("shell", { command: "ls 目录" }, "c1"), use("shell", { command: "pwd" }, "c2")];
const written = CALLS.map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));

/** By path: the first request, and what the second adds to it. */
const CONVERSATIONS = {
  "/chat/completions": (prompt, isSecond) => ({
    tools: [{ type: "function", function: { name: "shell", description: "Runs" } }],
    messages: [
      { role: "system", content: "Be useful." },
      { role: "user", content: prompt },
      ...(isSecond
        ? [
            {
              role: "assistant",
              content: "Looking.",
              tool_calls: written.map(({ id, ...named }) => ({ id, function: named })),
            },
            ...CALLS.map(({ id }) => ({ role: "tool", tool_call_id: id, content: `out ${id}` })),
          ]
        : []),
    ],
  }),
  "/responses": (prompt, isSecond) => ({
    instructions: "Be useful.",
    tools: [{ type: "function", name: "shell", description: "Runs" }],
    input: [
      { role: "user", content: [{ type: "input_text", text: prompt }] },
      ...(isSecond
        ? [
            { role: "assistant", content: "Looking." },
            ...written.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call })),
            ...CALLS.map(({ id }) => ({ type: "function_call_output", call_id: id, output: `out ${id}` })),
          ]
        : []),
    ],
  }),
};

function exchange(path, round, body, reply, stream = false) {
  const at = START + round * 1000;
  const responseHeaders = [
    ["x-request-id", `req_${round}`],
    ["content-type", stream ? "text/event-stream" : "application/json"],
  ];
  return {
    meta: {
      kind: "exchange",
      method: "POST",
      path: `/v1${path}`,
      requestHeaders: [],
      status: 200,
      responseHeaders,
      startedAt: at,
      endedAt: at + 9,
      end: "complete",
    },
    body: Buffer.from(JSON.stringify({ model: "gpt-4o", stream, ...body })),
    reply: Buffer.from(reply),
  };
}

function twoRounds(path, { stream = false, prompt = "Look around", first = 1 } = {}) {
  return [[say("Looking."), ...CALLS], [say("Done.")]].map((blocks, index) =>
    exchange(
      path,
      first + index,
      CONVERSATIONS[path](prompt, index > 0),
      REPLIES[path](modelMessage(first + index, blocks, "gpt-4o"), stream),
      stream,
    ),
  );
}

const onlySession = (store) => {
  expect(listSessions(store)).toHaveLength(1);
  return loadSession(store, listSessions(store)[0].id);
};

describe.each(Object.keys(CONVERSATIONS))("%s", (path) => {
  test.each([true, false])("gives a replay, streamed: %s", (stream) => {
    const store = storeOf(twoRounds(path, { stream }));
    const session = onlySession(store);
    expect(session).toMatchObject({
      title: "Look around",
      usage: { input: 20, output: 40, cacheRead: 1000, cacheWrite: 0 },
      cost: expect.closeTo((20 * 2.5 + 40 * 10 + 1000 * 1.25) / 1e6, 8),
      rounds: [
        {
          id: "req_1",
          text: "Looking.",
          toolCalls: [
            { id: "c1", target: "ls 目录", outcome: "ran" },
            { id: "c2", outcome: "ran" },
          ],
        },
        { id: "req_2", fidelity: "exact", history: { extends: true }, end: { by: "model" } },
      ],
    });
    const { messages, pieces } = loadContexts(store, session.id).of(session.rounds[1]);
    const sent = CONVERSATIONS[path]("Look around", true);
    expect(messages).toEqual(sent.messages ?? sent.input);
    expect(pieces.map(({ source }) => source.kind).sort()).toEqual(
      ["system_prompt", "tool_definition", "user", "model", "model", "model", "tool_result", "tool_result"].sort(),
    );
  });

  test("a prompt's image is shown where the request holds it, and never from an address", () => {
    const held = "data:image/png;base64,AAAA";
    const urls = [held, "https://site.example/a.png", "data:image/svg+xml;base64,AAAA"];
    const body = CONVERSATIONS[path]("Look");
    if (body.input) body.input[0].content.push(...urls.map((url) => ({ type: "input_image", image_url: url })));
    else
      body.messages[1].content = [
        { type: "text", text: "Look" },
        ...urls.map((url) => ({ type: "image_url", image_url: { url } })),
      ];
    const store = storeOf([exchange(path, 1, body, REPLIES[path](modelMessage(1, [say("Seen.")]), false))]);
    expect(turnDetail(onlySession(store).turns[0], factLoader(store)).images).toEqual([held]);
  });

  test("a stream that breaks off keeps what it had, and its last call never ran", () => {
    const whole = REPLIES[path](modelMessage(1, [say("Looking."), CALLS[0]]), true);
    const cut = whole.slice(0, whole.indexOf("目录"));
    const [round] = onlySession(storeOf([exchange(path, 1, CONVERSATIONS[path]("Go"), cut, true)])).rounds;
    expect(round).toMatchObject({ state: "failed", text: "Looking.", toolCalls: [{ outcome: "never_ran" }] });
  });

  test("traffic with no session id is grouped by run, else by conversation", () => {
    const all = [...twoRounds(path), ...twoRounds(path, { prompt: "Another task", first: 3 })];
    expect(listSessions(storeOf(all)).map(({ title }) => title)).toEqual(["Another task", "Look around"]);
    const store = scratchStore();
    for (const item of all) storeEvidence(store, item, "r1");
    catchUp(store);
    expect(onlySession(store)).toMatchObject({ id: "run-r1", counts: { turns: 2, rounds: 4 } });
  });

  test("a conversation that begins amid another's turn is a thread of its own", () => {
    const store = scratchStore();
    const [other, outer] = [twoRounds(path, { prompt: "Another task", first: 3 }), twoRounds(path)];
    outer[1].meta.startedAt += 1500;
    outer[1].meta.endedAt += 1500;
    for (const item of [...other, ...outer]) storeEvidence(store, item, "r1");
    catchUp(store);
    const { rounds, turns } = onlySession(store);
    expect(turns.map(({ prompt }) => prompt)).toEqual(["Look around"]);
    expect(rounds.map(({ id, kind, end }) => [id, kind, end?.by])).toEqual([
      ["req_1", "main", undefined],
      ["req_3", "subagent", undefined],
      ["req_2", "main", "model"],
      ["req_4", "subagent", "model"],
    ]);
  });
});

test("a request that continues a response joins its session, even if that is recorded later", () => {
  const [first] = twoRounds("/responses");
  const input = CALLS.map(({ id }) => ({ type: "function_call_output", call_id: id, output: "a zebra" }));
  const second = exchange(
    "/responses",
    2,
    { previous_response_id: "resp_1", input },
    REPLIES["/responses"](modelMessage(2, [say("Done.")])),
  );
  const store = storeOf([second]);
  Array.from(indexSteps(store));
  storeEvidence(store, first);
  catchUp(store);
  const session = onlySession(store);
  expect(session).toMatchObject({ id: onlySession(storeOf([first, second])).id, counts: { rounds: 2, copied: 0 } });
  expect(Array.from(candidateSessions(store, parseQuery("zebra")), ({ id }) => id)).toEqual([session.id]);
  expect(loadContexts(store, session.id).of(session.rounds[1]).missing).toContain("The provider keeps");
});

describe("Chat Completions from other servers", () => {
  const PATH = "/chat/completions";
  const sse = (...choices) => choices.map((one) => `data: ${JSON.stringify({ id: "c", choices: [one] })}\n\n`).join("");
  const roundOf = (reply, body = CONVERSATIONS[PATH]("Go")) =>
    onlySession(storeOf([exchange(PATH, 1, body, reply, true)])).rounds[0];
  const HELLO = { delta: { content: "Hello" } };
  const named = (item, id) => ({
    ...item,
    meta: { ...item.meta, requestHeaders: maskRequestHeaders([["X-Session-Id", id]]) },
  });

  test("a stream that is done needs no finish reason or usage", () => {
    expect(roundOf(`${sse(HELLO)}data: [DONE]\n\n`)).toMatchObject({ state: "answered", end: { by: "model" } });
  });

  test("an error within a choice fails the round", () => {
    const reply = `${sse(HELLO, { finish_reason: "error", error: { message: "Overloaded" } })}data: [DONE]\n\n`;
    expect(roundOf(reply)).toMatchObject({ state: "failed", error: "Overloaded", end: { by: "api" } });
  });

  test("a request with only a system message is a round", () => {
    const reply = sse({ ...HELLO, finish_reason: "stop" });
    expect(roundOf(reply, { messages: [{ role: "system", content: "Greet." }] }).text).toBe("Hello");
  });

  test("a tagged note after the prompt is not the prompt", () => {
    const messages = ["Go", "<env>Linux</env>"].map((content) => ({ role: "user", content }));
    expect(onlySession(storeOf([exchange(PATH, 1, { messages }, sse(HELLO), true)])).title).toBe("Go");
  });

  test("x-session-id names the session, also for spans that name none", () => {
    const [one, two] = [1, 3].map((first) => twoRounds(PATH, { first }).map((item) => named(item, `talk-${first}`)));
    const usage = { "gen_ai.usage.input_tokens": 2010, "gen_ai.usage.output_tokens": 20 };
    const traced = spansOf(span("chat", [3, 3.1], { "gen_ai.operation.name": "chat", ...usage }));
    for (const evidence of [
      [traced, ...one, ...two],
      [...one, ...two, traced],
    ]) {
      const sessions = listSessions(storeOf(evidence));
      expect(sessions.map(({ id, counts, channels }) => [id, counts.rounds, channels.join()])).toEqual([
        ["talk-3", 2, "wire,otel"],
        ["talk-1", 2, "wire"],
      ]);
    }
  });
});

test("a response that is only queued does not end the turn", () => {
  const queued = JSON.stringify({ id: "resp_1", status: "queued", output: [], usage: null });
  const [round] = onlySession(storeOf([exchange("/responses", 1, { input: "Go" }, queued)])).rounds;
  expect([round.stopReason, round.end]).toEqual(["queued", undefined]);
});

describe("OpenAI's other kinds of item", () => {
  const reply = (output) => JSON.stringify({ id: "resp_1", status: "completed", output });
  const recorded = (path, body, answer) => {
    const store = storeOf([exchange(path, 1, body, answer)]);
    const contexts = loadContexts(store, onlySession(store).id);
    const [round] = contexts.session.rounds;
    return { round, ...contexts.of(round) };
  };

  test("a call that the provider ran has its result, and asks nothing of the client", () => {
    const output = [{ stdout: "", stderr: "No such file", outcome: { type: "exit", exit_code: 1 } }];
    const answer = reply([
      { type: "shell_call", call_id: "s", action: { commands: ["cat a"] } },
      { type: "shell_call_output", call_id: "s", output },
      { type: "program", call_id: "p", code: "return 1" },
      { type: "program_output", call_id: "p", result: "1", status: "completed" },
    ]);
    const { round } = recorded("/responses", { input: "Go" }, answer);
    expect(round.stopReason).toBe("end_turn");
    expect(round.toolCalls).toMatchObject([
      { tool: "shell", outcome: "ran", failed: true },
      { tool: "program", outcome: "ran", failed: false },
    ]);
  });

  test("each is shown as what it is, and a stored conversation is not taken for whole", () => {
    const input = [
      { type: "mcp_call", server_label: "wiki", name: "ask", arguments: "{}", output: "Nothing." },
      { type: "code_interpreter_call", code: "print(1)", outputs: [{ type: "logs", logs: "1" }] },
      { type: "local_shell_call_output", id: "l", output: "a.ts" },
      { type: "computer_call_output", call_id: "c", output: { type: "computer_screenshot", image_url: "data:," } },
    ];
    const { pieces, isWhole } = recorded("/responses", { conversation: { id: "conv_1" }, input }, reply([]));
    expect(pieces.map(({ source, call, text }) => [source.kind, call, text])).toEqual([
      ["model", undefined, "[mcp_call] wiki.ask {}\nNothing."],
      ["model", undefined, "[code_interpreter_call] print(1)\n1"],
      ["tool_result", "l", "a.ts"],
      ["tool_result", "c", "[image]"],
    ]);
    expect(isWhole).toBe(false);
  });

  test("a function's result in the oldest form is no prompt", () => {
    const function_call = { name: "look", arguments: "{}" };
    const messages = [
      { role: "assistant", function_call },
      { role: "function", name: "look", content: "a.ts" },
    ];
    const answer = JSON.stringify({ choices: [{ finish_reason: "function_call", message: { function_call } }] });
    const { round, pieces } = recorded("/chat/completions", { functions: [{ name: "look" }], messages }, answer);
    expect(pieces.map(({ source }) => source.kind)).toEqual(["tool_definition", "model", "tool_result"]);
    expect([round.stopReason, round.text]).toEqual(["tool_use", "[function_call] look {}"]);
  });
});
