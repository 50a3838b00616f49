import { expect, test } from "vitest";
import { loadDetail } from "../../../db/queries/round";
import { loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { exchanged, exported, hooked, logged, requestBody, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { eventStream, modelMessage, say, use } from "../../support/model";
import { shuffled } from "../../support/random";
import { Transcript } from "../../support/transcript";

const LS = use("Bash", { command: "ls" }, "t1");
const ASKED = [{ role: "user", content: "List" }];
const ANSWERED = [
  ...ASKED,
  { role: "assistant", content: [LS] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: "a.ts" }] },
];
const CALL = { tool_name: "Bash", tool_input: LS.input, tool_use_id: "t1" };
const tokens = (round) => ({
  request_id: `req_${round}`,
  query_source: "sdk",
  model: "claude-sonnet-4-5",
  duration_ms: 400,
  input_tokens: 10,
  output_tokens: 20,
  cache_creation_tokens: 100,
  cache_read_tokens: 1000 * (round - 1),
});

const CHANNELS = {
  wire: [
    exchanged(1.5, "req_1", ASKED, modelMessage(1, [LS])),
    exchanged(3.5, "req_2", ANSWERED, modelMessage(2, [say("One file.")])),
  ],
  otel: [
    exported([1, "user_prompt", { prompt: "List" }], [2, "api_request", tokens(1)]),
    exported([
      3,
      "tool_result",
      { ...CALL, tool_input: JSON.stringify(LS.input), success: "true", request_id: "req_1" },
    ]),
    exported([4, "api_request", tokens(2)], [4, "assistant_response", { request_id: "req_2", response: "One file." }]),
  ],
  hooks: [
    hooked(1, "UserPromptSubmit", { prompt: "List" }),
    hooked(2, "PreToolUse", CALL),
    hooked(3, "PostToolUse", { ...CALL, tool_response: { stdout: "a.ts" } }),
    hooked(4, "Stop", { last_assistant_message: "One file." }),
  ],
  transcript: [
    logged(
      new Transcript()
        .prompt("List", { promptId: "p1" })
        .response(1, [LS])
        .result("t1", "a.ts")
        .response(2, [say("One file.")]),
    ),
  ],
};

const withoutRefs = (session) =>
  JSON.parse(JSON.stringify(session, (key, value) => (/^refs?$/.test(key) ? undefined : value)));
const names = Object.keys(CHANNELS);
const combinations = Array.from({ length: 15 }, (_, bits) =>
  names.filter((_name, index) => (bits + 1) & (1 << index)).join("+"),
);

test.for(combinations)("%s gives one turn of two rounds", (channels) => {
  const session = sessionOf(...channels.split("+").flatMap((name) => CHANNELS[name]));
  expect(session).toMatchObject({
    turns: [{ prompt: "List" }],
    usage: { output: channels === "hooks" ? 0 : 40 },
    rounds: [{ toolCalls: [{ id: "t1", target: "ls", outcome: "ran" }] }, { text: "One file.", end: { by: "model" } }],
  });
  expect(session.rounds.map((round) => round.turn)).toEqual([session.turns[0].id, session.turns[0].id]);
});

test("order and repetition change nothing", () => {
  const all = Object.values(CHANNELS).flat();
  const late = CHANNELS.hooks.map((item) => ({ ...item, meta: { ...item.meta, at: item.meta.at + 60_000 } }));
  const expected = withoutRefs(sessionOf(...all));
  for (let seed = 0; seed < 20; seed++)
    expect(withoutRefs(sessionOf(...shuffled([...all, ...all, ...late], seed)))).toEqual(expected);
});

test("cost is at list price, and an unknown model has none", () => {
  const priced = new Transcript().prompt("Hi").response(2, [say("Hello")]);
  expect(sessionOf(logged(priced)).cost).toBeCloseTo((10 * 3 + 20 * 15 + 100 * 3.75 + 1000 * 0.3) / 1e6, 10);
  const unknown = new Transcript().prompt("Hi").response(1, [say("Hello")], { model: "home-made-1" });
  expect(sessionOf(logged(unknown))).toMatchObject({ cost: null, counts: { unpriced: 1 } });
});

test("rows that repeat a usage count once, at the largest, with or without a request id", () => {
  const transcript = new Transcript().prompt("Hi").response(1, [say("a"), LS], { requestId: undefined });
  transcript.rows[1].message = {
    ...transcript.rows[1].message,
    usage: { input_tokens: 10, output_tokens: 1, cache_read_input_tokens: null },
  };
  expect(sessionOf(logged(transcript))).toMatchObject({ usage: { input: 10, output: 20 }, rounds: [{ id: "msg_1" }] });
});

test("failed attempts are folded into the round that repeated them", () => {
  const overloaded = { status: 529, reply: '{"error":{"message":"Overloaded"}}' };
  const cut = {
    end: "upstream_closed",
    reply: eventStream(modelMessage(9, [use("Bash", {}, "lost")])).split("event: content_block_stop")[0],
  };
  const any = modelMessage(0, []);
  const { rounds } = sessionOf(
    exchanged(0, "req_a", ASKED, any, overloaded),
    exchanged(1, "req_b", ASKED, any, cut),
    ...CHANNELS.wire,
  );
  expect(rounds).toMatchObject([
    {
      id: "req_1",
      retries: [{ id: "req_a", status: 529, error: "Overloaded" }, { id: "req_b" }],
      toolCalls: [{ id: "t1" }],
    },
    { id: "req_2" },
  ]);
  expect(sessionOf(exchanged(0, "req_a", ASKED, any, overloaded)).rounds).toMatchObject([
    { state: "failed", end: { by: "api", mechanism: "api_error" } },
  ]);
});

test("side requests and compactions open no turn and end none", () => {
  const side = (second, text) =>
    exchanged(
      second,
      `req_${second}`,
      [...ANSWERED, { role: "user", content: text }],
      modelMessage(second, [say("x")]),
    );
  const { rounds, turns } = sessionOf(
    ...CHANNELS.wire,
    side(5, "[SUGGESTION MODE: next"),
    side(6, "CRITICAL: Respond with TEXT ONLY"),
  );
  expect(rounds.map(({ kind, end }) => [kind, end?.by])).toEqual([
    ["main", undefined],
    ["main", "model"],
    ["auxiliary", undefined],
    ["compaction", undefined],
  ]);
  expect(turns).toHaveLength(1);
});

test("a version 1 subagent, written into the main file with no id, gets its own thread", () => {
  const transcript = new Transcript().prompt("Hi").response(1, [use("Task", { prompt: "Look" }, "task")]);
  const call = transcript.last;
  transcript.prompt("Look", { isSidechain: true, parentUuid: null }).response(2, [say("Seen")], { isSidechain: true });
  transcript.result("task", "Seen", { parentUuid: call }).response(3, [say("Done")]);
  const { rounds, threads, turns } = sessionOf(logged(transcript));
  expect([rounds.map((round) => round.kind), turns.length]).toEqual([["main", "subagent", "main"], 1]);
  expect(threads).toMatchObject([{ id: rounds[0].toolCalls[0].thread, parentCall: "task" }]);
});

test("a prompt typed mid-turn is kept, and an interrupt ends the turn", () => {
  const transcript = new Transcript()
    .prompt("Hi")
    .response(1, [LS])
    .result("t1", "a.ts")
    .attach({ type: "queued_command", prompt: "and the tests" });
  transcript
    .response(2, [use("Bash", { command: "sleep 9" })])
    .prompt("[Request interrupted by user]")
    .prompt("Stop that");
  expect(sessionOf(logged(transcript))).toMatchObject({
    turns: [{ prompt: "Hi" }, { prompt: "Stop that" }],
    rounds: [
      { marks: [{ kind: "steer", text: "and the tests" }] },
      { toolCalls: [{ outcome: "never_ran" }], end: { by: "human", mechanism: "interrupt" } },
    ],
  });
});

test("a Stop hook that sends the model back overrules its end", () => {
  const transcript = new Transcript().prompt("Hi").response(1, [say("Done")]);
  transcript
    .attach({
      type: "hook_blocking_error",
      hookName: "Stop",
      blockingError: { command: "check.sh", blockingError: "Tests fail" },
    })
    .response(2, [say("Now done")]);
  const store = storeOf([logged(transcript)]);
  const [first, second] = loadSession(store, SESSION).rounds;
  expect([first.end.overruledBy.source.hook, second.end.overruledBy]).toEqual(["check.sh", undefined]);
});

test("a context follows its own branch, holds every parallel result, and starts afresh after a compaction", () => {
  const transcript = new Transcript().prompt("Hi").response(1, [LS, use("Bash", {}, "t2")]);
  transcript.result("t2", "second").result("t1", "first", { parentUuid: "session-a-1" });
  const fork = transcript.last;
  transcript.response(2, [say("abandoned")]).response(3, [say("kept")], { parentUuid: fork });
  transcript
    .add({ type: "system", subtype: "compact_boundary" })
    .prompt("This session is being continued from…", { isCompactSummary: true })
    .response(4, [say("on")]);
  const store = storeOf([logged(transcript)]);
  const { rounds, counts } = loadSession(store, SESSION);
  const seen = (round) =>
    loadContexts(store, SESSION)
      .of(round)
      .pieces.filter(({ action }) => !action);
  expect(seen(rounds[2]).map(({ text }) => text)).toEqual(["Hi", "second", "first"]);
  expect([seen(rounds[3]).map(({ source }) => source.kind), counts.compactions]).toEqual([["summary"], 1]);
});

test("a large result is found in its side file", () => {
  const transcript = new Transcript()
    .prompt("Hi")
    .response(1, [LS])
    .result("t1", "<persisted-output>\nFull output saved to: C:\\x\\tool-results\\b1.txt\n");
  const store = storeOf([
    logged(transcript),
    { meta: { kind: "side_file", path: `/logs/${SESSION}/tool-results/b1.txt` }, body: Buffer.from("all of it") },
  ]);
  expect(loadDetail(store, loadSession(store, SESSION).rounds[0]).calls[0].fullOutput).toBe("all of it");
});

test("a body that telemetry cut short gives a partial context that says so", () => {
  const body = {
    query_source: "sdk",
    request_body_id: "b1",
    body: `${requestBody(ASKED).slice(0, 50)}[TRUNCATED`,
    body_truncated: "true",
  };
  const store = storeOf([...CHANNELS.otel, exported([1.6, "api_request_body", body])]);
  const { rounds } = loadSession(store, SESSION);
  expect([rounds.length, loadContexts(store, SESSION).of(rounds[0])]).toMatchObject([
    2,
    { fidelity: "partial", missing: expect.stringContaining("cut") },
  ]);
});

test.for([["request"], ["message"], ["request", "message"]])(
  "a gateway that reuses its %s ids loses no round, call or token",
  (reused) => {
    const reply = (round, blocks) => ({
      ...modelMessage(round, blocks),
      ...(reused.includes("message") && { id: "msg_same" }),
    });
    const id = (round) => (reused.includes("request") ? "req_same" : `req_${round}`);
    const failed = [
      ...ANSWERED,
      ANSWERED[1],
      { role: "user", content: [{ ...ANSWERED[2].content[0], is_error: true }] },
    ];
    const session = sessionOf(
      exchanged(1, id(1), ASKED, reply(1, [LS])),
      exchanged(2, id(2), ANSWERED, reply(2, [LS])),
      exchanged(3, id(3), failed, reply(3, [say("Done")])),
    );
    expect(session.usage.output).toBe(60);
    expect(session.rounds.map(({ toolCalls }) => toolCalls.map((call) => call.failed))).toEqual([[false], [true], []]);
  },
);

test("hooks with no prompt id tell a prompt from the same words typed again", () => {
  const turn = (second) => [
    hooked(second, "UserPromptSubmit", { prompt: "go on", prompt_id: undefined }),
    hooked(second + 1, "Stop", { last_assistant_message: "Done.", prompt_id: undefined }),
  ];
  expect(sessionOf(...turn(1), ...turn(9)).counts).toMatchObject({ turns: 2, rounds: 2 });
});

test("on the wire, a subagent with no header is known by the prompt that it was handed", () => {
  const task = use("Task", { prompt: "Look" }, "t1");
  const back = [...ASKED, { role: "assistant", content: [task] }, ANSWERED[2]];
  const { rounds, turns, threads } = sessionOf(
    exchanged(1, "req_1", ASKED, modelMessage(1, [task])),
    exchanged(2, "req_2", [{ role: "user", content: "Look" }], modelMessage(2, [say("Seen")])),
    exchanged(3, "req_3", back, modelMessage(3, [say("Done")])),
  );
  expect([rounds.map(({ kind }) => kind), turns.length, threads[0].parentCall]).toEqual([
    ["main", "subagent", "main"],
    1,
    "t1",
  ]);
});

test("a lost row, a row with no time and a clock set back leave the order and the context whole", () => {
  const transcript = new Transcript()
    .prompt("First")
    .response(1, [say("one")])
    .add({ type: "progress" })
    .prompt("Second");
  transcript.response(2, [say("two")], { timestamp: undefined });
  transcript.clock -= 3_600_000;
  transcript
    .prompt("Third")
    .response(3, [say("three")])
    .rows.splice(2, 1);
  const store = storeOf([logged(transcript)]);
  const { rounds, turns } = loadSession(store, SESSION);
  expect(rounds.map((round) => turns.find(({ id }) => id === round.turn).prompt)).toEqual(["First", "Second", "Third"]);
  expect(
    loadContexts(store, SESSION)
      .of(rounds[2])
      .pieces.map(({ text }) => text),
  ).toEqual(["First", "one", "Second", "two", "Third"]);
});
