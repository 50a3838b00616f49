import { expect, test } from "vitest";
import { findFiles } from "../../../collector/transcripts/find";
import { loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { DshLog } from "../../support/dsh";
import { exchanged, logged, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { test as sandboxed } from "../../support/fixtures";
import { START } from "../../support/transcript";

const bash = (id) => [id, "bash", { command: `echo ${id}` }];
const decisions = ({ rounds }) =>
  rounds
    .flatMap((round) => round.toolCalls)
    .map(({ outcome, decision }) => [outcome, decision.mechanism, decision.certainty]);

function contextsOf(...evidence) {
  const store = storeOf(evidence);
  const contexts = loadContexts(store, SESSION);
  return contexts.session.rounds.map((round) => ({ round, ...contexts.of(round) }));
}

test.for([0, 4])("format %i gives the rounds, and who decided each call", (version) => {
  const hook = (point, decision) => ({ point, decision, exitCode: decision === "block" ? 2 : 0, stderrSummary: "No" });
  const log = new DshLog(SESSION, version).event("approval/policy", { policy: "ask" }).turn("修复 auth");
  log.response(10, "", bash("a")).result("a", "Error: printed by the command\n[exit code: 1]");
  log.response(20, "", bash("b")).event("hook/result", hook("PreToolUse", "block")).result("b", "Error: No", true);
  log.response(30, "", bash("c")).result("c", "Error: Not on Fridays", true);
  log.response(40, "", bash("d")).event("approval/asked", { id: "q", reason: "wider" });
  log.event("approval/decided", { id: "q", outcome: "allowed-once" }).result("d", "ok\n");
  log.event("approval/policy", { policy: "never" }).response(50, "", bash("e"));
  log.event("approval/asked", { id: "r", callId: "e" }).event("approval/decided", { id: "r", outcome: "rejected" });
  log.result("e", 'Error: the user rejected tool "bash"', true);
  log.response(60, "", ["f", "read", { file_path: "a" }]).result("f", "Error: cannot", true);
  log.response(70, "Done").event("hook/result", hook("Stop", "block")).event("step/start");
  log.response(80, "", bash("g")).end("aborted", { reason: { kind: "user" } });
  const session = sessionOf(logged(log.turn("More").response(90, "Bye").end()));

  expect(session).toMatchObject({ harness: "dsh", project: "/work/shop/api", usage: { input: 450, output: 45 } });
  expect(session.turns.map(({ prompt }) => prompt)).toEqual(["修复 auth", "More"]);
  expect(decisions(session)).toEqual([
    ["ran", "builtin_default", "inferred"],
    ["denied", "hook", "reported"],
    ["denied", "plugin", "inferred"],
    ["ran", "permission_prompt", "inferred"],
    ["denied", "permission_mode", "reported"],
    ["ran", "unknown", "inferred"],
    ["never_ran", "interrupt", "inferred"],
  ]);
  expect(session.rounds[0].toolCalls[0].failed).toBe(true);
  expect(session.rounds[1].hooks).toMatchObject([{ call: "b", outcome: "blocked" }]);
  expect(session.rounds.slice(-3).map(({ end }) => end)).toMatchObject([
    { by: "model", overruledBy: { mechanism: "hook" } },
    { by: "human", certainty: "reported" },
    { by: "model", certainty: "reported" },
  ]);
});

test.for([0, 4])("in format %i a compaction replaces its range for later rounds only", (version) => {
  const log = new DshLog(SESSION, version).turn("First");
  const from = log.rows.findLast(({ type }) => type === "user/message").seq;
  const to = log.response(10, "One").seq - 1;
  log.end().turn("Second").event("compaction/start", { turn: 2 });
  log.event("compaction/summary", { summary: [{ type: "text", text: "Gist" }], usage: { inputTokens: 7 } });
  const range = version > 0 ? { startSeq: from, endSeq: to } : { start: from, end: to };
  const source = version > 0 ? { kind: "compact-checkpoint" } : { kind: "plugin", plugin: "compact" };
  log.message("Gist", source, { op: "replace", ...range }).response(20, "Two");

  const [before, compaction, after] = contextsOf(logged(log));
  expect(before.messages.map(({ content }) => content)).toEqual(["Be useful.", "First"]);
  expect(compaction.round).toMatchObject({ kind: "compaction", start: { by: "rule" }, usage: { input: 7 } });
  expect(after.messages.map(({ content }) => content)).toEqual(["Be useful.", "Gist", "Second"]);
  expect(after.pieces.map(({ source }) => source.kind)).toEqual([
    "tool_definition",
    "system_prompt",
    "summary",
    "user",
  ]);
});

test("instructions are traced to the files that the log lists, from the project's root", () => {
  const text =
    "<system-reminder>\nRead these.\n\nInstructions from: ~/.dsh/AGENTS.md\n\nBe brief.\n\n" +
    "Instructions from: AGENTS.md\n\n\nUse cents.\nInstructions from: the boss\n\nAsk.\n</system-reminder>";
  const changes = [{ path: "~/.dsh/AGENTS.md" }, { path: "AGENTS.md" }];
  const log = new DshLog().turn("Hi");
  log.message(text, { kind: "agent-instructions", changes, baselineIdentity: '{"projectRoot":".."}' });
  log.message("Lint first.", { kind: "plugin", plugin: "hooks-codex" }).response(10, "Ok");
  const [{ pieces }] = contextsOf(logged(log));
  expect(pieces.filter(({ source }) => source.line || source.kind === "hook")).toMatchObject([
    { text: "Be brief.\n\n", source: { path: "~/.dsh/AGENTS.md", line: 1 }, certainty: "reported" },
    {
      text: "\nUse cents.\nInstructions from: the boss\n\nAsk.\n</system-reminder>",
      source: { path: "/work/shop/AGENTS.md", line: 1 },
    },
    { text: "Lint first.", source: { kind: "hook" } },
  ]);
});

test("a forked subagent is a thread of its parent, and what it inherits counts once", () => {
  const opening = (log) => log.turn("Hi").response(10, "Hello").end();
  const parent = opening(new DshLog(SESSION, 4)).turn("Ask a fork");
  parent.response(20, "", ["a", "subagent_fork", { description: "Look", prompt: "Look around" }]);
  const child = opening(new DshLog("child", 4, { parentSession: SESSION, origin: "subagent" }));
  child.time = parent.time;
  child.event("session/end-seed", { inherited: true }).turn("Look around").response(300, "Seen").end();
  const fork = opening(new DshLog("fork", 0, { parentSession: SESSION }));
  fork.rows[0].seedLength = fork.seq;
  fork.turn("Go on").response(4000, "On");

  const store = storeOf([child, fork, parent].map((log) => logged(log)));
  const session = loadSession(store, SESSION);
  expect(session).toMatchObject({ usage: { input: 330 }, threads: [{ id: "child", parentCall: "a" }] });
  expect(loadContexts(store, SESSION).of(session.rounds.at(-1)).messages).toHaveLength(4);
  expect(loadSession(store, "fork")).toMatchObject({ usage: { input: 4000 }, turns: [{ prompt: "Go on" }] });
});

sandboxed("of several generations the latest is read, also where an older one was read before", ({ sandbox }) => {
  const [old, current] = [0, 4].map((version) => new DshLog(SESSION, version).turn("Hi").response(10, `v${version}`));
  const paths = ["session.jsonl", "session.v4.jsonl"].map((name) => sandbox.write(`logs/${name}`, ""));
  expect(findFiles(`${sandbox.root}/logs`, expect.unreachable).map(({ path }) => path)).toEqual([paths[1]]);
  expect(sessionOf(logged(old, paths[0]), logged(current, paths[1])).rounds).toMatchObject([{ text: "v4" }]);
});

test("requests in the Messages protocol join the log's, a failed attempt and a title request included", () => {
  const log = new DshLog(SESSION, 4).turn("Hi");
  const second = () => (log.time - START) / 1000 + 0.01;
  const requestHeaders = [["x-deepseek-harness-session-id", SESSION]];
  const messages = [{ role: "user", content: "Hi" }];
  const reply = (id) => ({
    id,
    content: [{ type: "text", text: "Ok" }],
    stop_reason: "end_turn",
    usage: { input_tokens: 10, output_tokens: 5 },
  });
  const failed = exchanged(second(), "req_0", messages, reply("m0"), { requestHeaders, status: 500, reply: "{}" });
  const chunk = { type: "finish", reason: { kind: "error", failure: { message: "Down" } } };
  log.event("assistant/attempt", { stream: [{ chunk }] }).event("llm/retry-started");
  const title = exchanged(second(), "req_t", messages, reply("mt"), { requestHeaders });
  title.body = Buffer.from(JSON.stringify({ system: "Create a concise title.", messages }));
  const answered = exchanged(second(), "req_1", messages, reply("m1"), { requestHeaders });

  const session = sessionOf(title, answered, failed, logged(log.response(10, "Ok").end()));
  expect(session).toMatchObject({ usage: { input: 20 }, turns: [{ prompt: "Hi" }] });
  expect(session.rounds).toMatchObject([
    { id: "req_1", channels: ["wire", "transcript"], fidelity: "exact", retries: [{ id: "req_0" }] },
    { id: "req_t", kind: "auxiliary", purpose: "title" },
  ]);
});

test("a request counts once where the log's clock is not the proxy's", () => {
  const log = new DshLog(SESSION, 4).turn("Hi").response(10, "Ok").end();
  const usage = { input_tokens: 10, output_tokens: 5 };
  const reply = { id: "m1", content: [{ type: "text", text: "Ok" }], stop_reason: "end_turn", usage };
  const requestHeaders = [["x-deepseek-harness-session-id", SESSION]];
  const seen = exchanged(3600, "req_1", [{ role: "user", content: "Hi" }], reply, { requestHeaders });
  expect(sessionOf(seen, logged(log))).toMatchObject({ usage: { input: 10 }, rounds: [{ id: "req_1" }] });
});
