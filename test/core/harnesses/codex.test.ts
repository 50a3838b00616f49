import { describe, expect, test } from "vitest";
import { codex } from "../../../core/harnesses/codex";
import { totalUsage } from "../../../core/model/usage";
import { loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { asLive, followBoth } from "../../support/by-turn";
import { scratchStore, storeOf } from "../../support/evidence";
import { START } from "../../support/transcript";

/** A version 7 UUID, as of this second. */
const uuid = (second) => `019d0000-${String(second).padStart(4, "0")}-7000-8000-000000000000`;
const THREAD = uuid(10);

const event = (type, fields = {}) => ["event_msg", { type, ...fields }];
const item = (payload) => ["response_item", payload];
const message = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
const heading = (id, fields = {}) => ["session_meta", { id, cwd: "/work/shop", originator: "codex-tui", ...fields }];
const turn = (second, prompt) => [
  event("task_started", { turn_id: uuid(second) }),
  ["turn_context", { turn_id: uuid(second), model: "gpt-5.4" }],
  message("user", prompt),
  event("user_message", { message: prompt }),
];
const tokens = (output) => ({ input_tokens: 100, cached_input_tokens: 60, output_tokens: output });
const count = (output, total) =>
  event("token_count", { info: { last_token_usage: tokens(output), total_token_usage: tokens(total) } });
const command = (call_id, cmd) =>
  item({ type: "function_call", name: "exec_command", call_id, arguments: JSON.stringify({ cmd }) });
const script = (call_id, input) => item({ type: "custom_tool_call", name: "exec", call_id, input });
const output = (call_id, text) => item({ type: "function_call_output", call_id, output: text });
const exited = (code, text, chunk = "1") =>
  `Chunk ID: ${chunk}\nWall time: 0.${chunk} seconds\nProcess exited with code ${code}\nOutput:\n${text}`;
const ended = (state, text) => `Script ${state}\nWall time 0.1 seconds\nOutput:\n${text}`;

function rollout(rows, path = `/logs/rollout-2026-04-01T10-00-00-${rows[0][1].id}.jsonl`) {
  const lines = rows.map(([type, payload], index) =>
    JSON.stringify({ timestamp: new Date(START + index * 100).toISOString(), type, payload }),
  );
  return { meta: { kind: "transcript", path, firstLine: 1 }, body: Buffer.from(lines.join("\r\n")) };
}

function telemetry(...events) {
  const logRecords = events.map(([name, fields], index) => ({
    observedTimeUnixNano: `${START + index * 100}000000`,
    attributes: Object.entries({ "event.name": `codex.${name}`, "conversation.id": THREAD, ...fields }).map(
      ([key, value]) => ({ key, value: { stringValue: String(value) } }),
    ),
  }));
  const body = Buffer.from(JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }));
  return { meta: { kind: "otlp", signal: "logs", encoding: "json" }, body };
}

const sessionOf = (...evidence) => loadSession(storeOf(evidence), THREAD);
const replay = (...rows) => sessionOf(rollout([heading(THREAD), ...turn(11, "Go."), ...rows]));
const callsOf = ({ rounds }) => rounds.flatMap(({ toolCalls }) => toolCalls);

const PARENT = [
  heading(THREAD),
  ...turn(11, "Run the tests."),
  command("c1", "npm test"),
  count(5, 5),
  output("c1", exited(1, "1 failed")),
  count(5, 5),
  message("assistant", "One fails."),
  count(7, 12),
  event("task_complete"),
];

describe("rollouts", () => {
  test("a compaction rewinds no turn", () => {
    const { turns } = sessionOf(
      rollout([
        heading(THREAD, { base_instructions: { text: "Be brief." } }),
        ...PARENT.slice(1),
        ["compacted", { message: "One test fails." }],
        ...turn(12, "Fix it."),
        message("assistant", "Fixed."),
        count(3, 15),
      ]),
    );
    expect(turns.map(({ rewound }) => rewound)).toEqual([undefined, undefined]);
  });

  test.for([undefined, "/logs/会话 1.jsonl"])("a repeated count is no round, under the name %s", (path) => {
    const session = sessionOf(rollout(PARENT, path));
    expect(session).toMatchObject({
      harness: "codex",
      model: "gpt-5.4",
      usage: { input: 80, output: 12, cacheRead: 120 },
    });
    expect(session.turns).toMatchObject([{ prompt: "Run the tests.", start: { by: "human" } }]);
    expect(session.rounds).toMatchObject([
      { toolCalls: [{ target: "npm test", outcome: "ran", failed: true }] },
      { text: "One fails.", end: { by: "model" } },
    ]);
  });

  const child = (fields) => [
    heading(uuid(20), { forked_from_id: THREAD, ...fields }),
    ...PARENT,
    ...turn(21, "Why?"),
    count(7, 12),
    message("assistant", "Rounding."),
    count(30, 42),
  ];

  test("a fork's copy of its parent is its context, and counts once", () => {
    const store = storeOf([rollout(child()), rollout(PARENT)]);
    const contexts = loadContexts(store, uuid(20));
    expect(totalUsage([loadSession(store, THREAD).usage, contexts.session.usage]).output).toBe(42);
    expect(contexts.session.rounds).toHaveLength(1);
    expect(contexts.of(contexts.session.rounds[0]).messages.map(({ type, role }) => role ?? type)).toEqual([
      "user",
      "function_call",
      "function_call_output",
      "assistant",
      "user",
    ]);
  });

  test("a subagent is a thread of its parent's session", () => {
    const session = sessionOf(
      rollout(child({ source: { subagent: { thread_spawn: { parent_thread_id: THREAD } } } })),
      rollout(PARENT),
    );
    expect(session).toMatchObject({
      usage: { output: 42 },
      counts: { turns: 1, rounds: 3, subagents: 1, toolCalls: 1 },
    });
    expect(session.threads).toMatchObject([{ id: uuid(20), description: "Why?" }]);
  });

  test("a second prompt steers the turn, and an interruption ends it", () => {
    const { turns, rounds } = replay(
      message("assistant", "Looking."),
      count(1, 1),
      message("user", "Faster."),
      event("user_message", { message: "Faster." }),
      command("c1", "sleep 100"),
      event("turn_aborted", { reason: "interrupted" }),
    );
    expect(turns).toHaveLength(1);
    expect(rounds).toMatchObject([
      { marks: [{ kind: "steer", text: "Faster." }] },
      { end: { mechanism: "interrupt" }, toolCalls: [{ outcome: "never_ran" }] },
    ]);
  });

  test("a command that keeps failing in scripts is one loop", () => {
    const printed = (n) => JSON.stringify({ chunk_id: `a${n}`, exit_code: 1, output: "Error: no such file" });
    const rounds = [1, 2, 3, 4, 5, 6].flatMap((n) => [
      script(`c${n}`, 'text(await tools.exec_command({ cmd: "cat gone" }))'),
      count(1, n),
      output(`c${n}`, ended("completed", printed(n))),
    ]);
    expect(replay(...rounds).alerts).toMatchObject([{ family: "loop", message: expect.stringContaining("cat gone") }]);
  });
});

describe("scripts", () => {
  const [A, B] = ["a", "b"].map((cmd) => `await tools.exec_command({ cmd: "${cmd}" });`);
  const BLOCKED = ended("failed", "Script error:\nCommand blocked by PreToolUse hook: No.");
  const FORBIDDEN =
    'Script error:\nexec_command failed: CreateProcess { message: "Rejected(\\"`sh -c b` rejected: No.\\")" }';

  test.for([
    [A + B, ended("completed", "ok"), ["ran", "a ran", "b ran"]],
    [`if (x) { ${A} } ${B}`, ended("completed", "ok"), ["ran", "b ran"]],
    [`// ${A}\ntext('${B}')`, ended("completed", "ok"), ["ran"]],
    ['const o = { cmd: "a" }; o.cmd = "b"; await tools.exec_command(o)', ended("completed", ""), ["ran"]],
    [A, BLOCKED, ["ran", "a denied"]],
    [A + B, BLOCKED, ["denied"]],
    [A + B, ended("failed", FORBIDDEN), ["ran", "b denied"]],
    [`oops(); ${A}`, ended("failed", "Script error:\nReferenceError: oops is not defined"), ["ran"]],
    ["(".repeat(100_000), ended("failed", "Script error:\nSyntaxError"), ["ran"]],
  ])("show only the calls that are beyond doubt: %#", ([source, result, expected]) => {
    const calls = callsOf(replay(script("c1", source), count(1, 1), output("c1", result)));
    expect(calls.map(({ parent, target, outcome }) => (parent ? `${target} ${outcome}` : outcome))).toEqual(expected);
  });
});

test("a check goes by its exit code, also where a later call fetches that", () => {
  const running = (id) => `Chunk ID: 1\nProcess running with session ID ${id}\nOutput:\nCompiling`;
  const poll = (call_id, session_id) =>
    item({ type: "function_call", name: "write_stdin", call_id, arguments: JSON.stringify({ session_id }) });
  const steps = [
    [command("a", "make"), output("a", exited(2, "No"))],
    [command("b", "make"), output("b", running(7))],
    [command("c", "make"), output("c", running(8))],
    [poll("d", 7), output("d", running(7))],
    [poll("e", 7), output("e", exited(0, ""))],
  ];
  const rows = [heading(THREAD), ...turn(11, "Build"), ...steps.flatMap((step, n) => [...step, count(1, n + 1)])];
  const calls = loadSession(storeOf([rollout(rows)]), THREAD).rounds.flatMap((round) => round.toolCalls);
  expect(calls.map(({ check }) => check)).toEqual(["failed", "passed", undefined, undefined, undefined]);
});

test("patches are edits and writes", () => {
  const action = (...lines) =>
    codex.tools.describeCall("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\r\n"));
  const update = ["*** Update File: a b.js", "@@ total", " keep", "-old", "+new"];
  expect(action("*** Add File: n.md", "+one", "+")).toEqual({
    kind: "write",
    path: "n.md",
    content: "one\n\n",
    creates: true,
  });
  expect(action(...update)).toEqual({
    kind: "edit",
    path: "a b.js",
    edits: [{ before: "keep\nold", after: "keep\nnew" }],
  });
  expect(action(...update, "*** Delete File: c.js").edits.map(({ path }) => path)).toEqual(["a b.js", "c.js"]);
});

describe("telemetry", () => {
  const completed = [
    "sse_event",
    { "event.kind": "response.completed", input_token_count: 9, output_token_count: 1, ttft_ms: 1 },
  ];

  test.for([
    ["codex-tui", { by: "human", certainty: "reported" }],
    ["codex_exec", { by: "rule", mechanism: "no_approver" }],
  ])("a refusal in the user's name, in %s", ([originator, decision]) => {
    const session = sessionOf(
      telemetry(
        completed,
        ["tool_decision", { originator, call_id: "c1", decision: "denied", source: "User" }],
        [
          "tool_result",
          { call_id: "c1", tool_name: "exec_command", arguments: '{"cmd":"ls"}', success: false, output: "no" },
        ],
      ),
    );
    expect(callsOf(session)).toMatchObject([{ outcome: "denied", decision }]);
  });

  test("a failed attempt is its round's retry", () => {
    const failed = ["api_request", { "http.response.status_code": 500, "error.message": "http 500" }];
    const { rounds } = sessionOf(telemetry(failed, ["api_request", { attempt: 1 }], completed));
    expect(rounds).toMatchObject([{ state: "answered", retries: [{ status: 500 }] }]);
  });
});

test("each AGENTS.md of one message has its own lines, and a user's quotation of one is the user's", () => {
  const said =
    "# AGENTS.md instructions for /work/shop/api\n\n<INSTRUCTIONS>\n# Shop\nUse cents.\n\n\nNo SQL.\n\n</INSTRUCTIONS>";
  const file = (path, text) => ({ path, text, role: "instructions", scope: "project" });
  const files = [file("/work/shop/AGENTS.md", "\n# Shop\nUse cents.\n"), file("/work/shop/api/AGENTS.md", "No SQL.\n")];
  const pieces = codex.provenance.trace(codex.messages.splitText(said, "user"), { project: "/work/shop/api", files });
  expect(pieces.map(({ text }) => text).join("")).toBe(said);
  expect(
    pieces.filter(({ source }) => source.path).map(({ source, text }) => [source.path, source.line, text.trim()]),
  ).toEqual([
    ["/work/shop/AGENTS.md", 2, "# Shop\nUse cents."],
    ["/work/shop/api/AGENTS.md", 1, "No SQL."],
  ]);
  expect(codex.messages.splitText(said, "user", "user.text")).toMatchObject([
    { source: { kind: "user" }, certainty: "reported" },
  ]);
});

describe("rows that only some versions write", () => {
  const answer = (text, total) => [message("assistant", text), count(5, total), event("task_complete")];
  const lastRequest = (...evidence) => {
    const contexts = loadContexts(storeOf(evidence), THREAD);
    return contexts.of(contexts.session.rounds.at(-1)).pieces.map(({ text }) => text);
  };

  test("an MCP call is named with its server, and fails with it", () => {
    const ask = (call_id, result) => [
      item({ type: "function_call", namespace: "mcp__wiki", name: "ask", call_id, arguments: "{}" }),
      event("mcp_tool_call_end", { call_id, invocation: { server: "wiki", tool: "ask", arguments: {} }, result }),
      output(call_id, "text"),
    ];
    const results = [{ Ok: { content: [] } }, { Ok: { content: [], isError: true } }, { Err: "The server is down." }];
    const calls = callsOf(replay(...results.flatMap((result, index) => ask(`c${index}`, result))));
    expect(calls.map(({ tool, failed }) => [tool, failed])).toEqual([
      ["mcp__wiki__ask", false],
      ["mcp__wiki__ask", true],
      ["mcp__wiki__ask", true],
    ]);
  });

  test("a request has another agent's message, and no snapshot or turn that was rolled back", () => {
    const rows = [
      heading(THREAD),
      ...[...turn(11, "One."), item({ type: "ghost_snapshot" }), ...answer("First.", 5)],
      ...[...turn(12, "Two."), ...answer("Second.", 10)],
      event("thread_rolled_back", { num_turns: 1 }),
      ...turn(13, "Three."),
      ["inter_agent_communication", { author: "/root/look", recipient: "/root", content: "Found it." }],
      ...answer("Third.", 15),
    ];
    expect(lastRequest(rollout(rows))).toEqual(["One.", "First.", "Three.", "Found it."]);
    expect(sessionOf(rollout(rows)).drift).toBeUndefined();
  });

  test("the two files of a reverted thread are not mixed", () => {
    const rows = [heading(THREAD, { history_base: { thread_id: THREAD } }), ...turn(20, "Again."), ...answer("So.", 5)];
    const later = rollout(rows, `/logs/rollout-2026-04-01T11-00-00-${THREAD}_${uuid(19)}.jsonl`);
    later.body = Buffer.from(String(later.body).replaceAll("T12:00:", "T13:00:"));
    const { rounds } = sessionOf(rollout(PARENT), later);
    expect(rounds.map(({ text, usage }) => [text, usage.output])).toEqual([
      ["", 5],
      ["One fails.", 7],
      ["So.", 5],
    ]);
    expect(lastRequest(rollout(PARENT), later)).toEqual(["Again."]);
  });

  test.for([1, -1])("copies of a rollout from two moments give what the later gives alone (%i)", (direction) => {
    const later = [...PARENT, ...answer("And more.", 20)];
    const copies = [rollout(PARENT, "/logs/a.jsonl"), rollout(later, "/logs/b.jsonl")];
    const bills = (...logs) =>
      sessionOf(...logs).rounds.map(({ model, cost, turn, window }) => [model, cost, turn, window]);
    expect(bills(...copies.sort(() => direction))).toEqual(bills(rollout(later)));
  });

  test("a live rollout is assembled from checkpoints as it is whole, over turns and a compaction", () => {
    const work = (from) =>
      [1, 2, 3, 4].flatMap((step) => [
        command(`c${from + step}`, `cat ${from + step}`),
        count(5, 5 * (from + step)),
        output(`c${from + step}`, exited(0, "a".repeat(100 * step))),
      ]);
    const rows = [
      heading(THREAD, { base_instructions: { text: "Be useful." } }),
      ...[0, 10, 20].flatMap((from) => [
        ...turn(11 + from, `Task ${from}`),
        ...work(from),
        ...(from === 10 ? [["compacted", { message: "So far." }]] : []),
        ...work(from + 4),
        ...answer("Done.", 5 * (from + 9)),
      ]),
    ];
    const stores = { byTurn: scratchStore(), whole: scratchStore() };
    const { steps, resumed, differences } = followBoth(stores, asLive([rollout(rows)], 2), {
      first: 4,
      apart: 2,
      open: 3,
    });
    expect(differences).toEqual([]);
    expect(resumed).toBeGreaterThan(steps / 2);
  });

  test("a budget ends a turn by rule, and a permission profile names the sandbox", () => {
    const permission_profile = { type: "managed", file_system: { type: "restricted", entries: [{ access: "read" }] } };
    const { rounds } = replay(
      ["turn_context", { turn_id: uuid(11), approval_policy: { granular: {} }, permission_profile }],
      ...[command("c1", "ls"), count(5, 5), output("c1", exited(0, "a"))],
      event("turn_aborted", { reason: "budget_limited" }),
    );
    expect(rounds[0].end).toMatchObject({ by: "rule", mechanism: "max_budget" });
    expect(rounds[0].toolCalls[0].decision.mode).toBe("granular, read-only");
  });

  test("a kind that no version has written is drift", () => {
    const { drift } = replay(...answer("Done.", 5), event("tokens_used"), ["checkpoint", {}]);
    expect(drift.signs.map(({ name }) => name)).toEqual(["checkpoint", "event_msg/tokens_used"]);
  });
});
