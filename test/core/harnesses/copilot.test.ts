import { expect, test } from "vitest";
import { scopeOf } from "../../../core/harnesses/copilot/instructions";
import { loadContexts } from "../../../db/sessions/contexts";
import { CopilotLog } from "../../support/copilot";
import { logged, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { test as sandboxed } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { START } from "../../support/transcript";

const bash = (id, command = `echo ${id}`) => [id, "bash", { command }];
const callsOf = ({ rounds }) => rounds.flatMap((round) => round.toolCalls);
const system = (rule) => ({
  role: "system",
  content: `Be brief.\n<custom_instruction>\n${rule}\n</custom_instruction>`,
});

/** For each round, the kinds and texts of what the model saw. */
function seen(log) {
  const contexts = loadContexts(storeOf([logged(log)]), SESSION);
  return contexts.session.rounds.map((round) =>
    contexts.of(round).pieces.map(({ source, text }) => `${source.kind}: ${text.replace(/<.*?>/g, "").trim()}`),
  );
}

function work() {
  const log = new CopilotLog().event("system.message", system("Use tabs")).prompt("修复 auth");
  log.response("Looking", [bash("a", "npm test"), ["b", "view", { path: "auth.ts" }]]);
  log.result("a", "no\n<shellId: 0 completed with exit code 1>").failure("b", "Path does not exist");
  log.prompt("and be quick").response("", [
    ["c", "edit", { path: "a.ts", old_str: "<", new_str: "<=" }],
    ["d", "apply_patch", "*** Begin Patch\n*** Add File: b.ts\n+x\n*** End Patch"],
    ["e", "grep", { path: "src", pattern: "expiry" }],
  ]);
  log.result("c", "ok").result("d", "ok").result("e", "<exited with exit code 1> is only quoted").response("Fixed");
  return log
    .prompt("More")
    .response("", [bash("f")])
    .event("abort", { reason: "user_initiated" });
}

test("a log gives turns, rounds, calls and how they ended", () => {
  const session = sessionOf(logged(work()));
  expect(session).toMatchObject({ harness: "copilot", project: "/work/shop", version: "1.0.68", title: "修复 auth" });
  expect(session.turns.map(({ prompt }) => prompt)).toEqual(["修复 auth", "More"]);
  expect(session.rounds).toMatchObject([
    { text: "Looking", model: "claude-sonnet-4.5", fidelity: "partial", marks: [{ kind: "steer" }], durationMs: 1000 },
    {},
    { text: "Fixed", end: { by: "model" } },
    { end: { mechanism: "interrupt" } },
  ]);
  expect(callsOf(session).map(({ target, outcome, failed }) => [target, outcome, failed])).toEqual([
    ["npm test", "ran", true],
    ["auth.ts", "ran", true],
    ["a.ts", "ran", false],
    ["b.ts", "ran", false],
    ["expiry", "ran", false],
    ["echo f", "never_ran", false],
  ]);
});

test("a log read in pieces, twice or under another path is the same session", () => {
  const log = work().shutdown(4, { inputTokens: 900, outputTokens: 40 });
  const plain = (...evidence) =>
    JSON.stringify(sessionOf(...evidence), (key, value) => (key === "ref" || key === "refs" ? undefined : value));
  const pieces = log.rows.map((row, index) => ({
    meta: { kind: "transcript", path: "/logs/a/events.jsonl", firstLine: index + 1, harness: "copilot" },
    body: Buffer.from(`${JSON.stringify(row)}\n`),
  }));
  const whole = plain(logged(log));
  expect(JSON.parse(whole).rounds).toHaveLength(5);
  expect(plain(...pieces.toReversed())).toBe(whole);
  expect(plain(logged(log), logged(log), ...pieces.slice(0, 9), logged(log, "/copy.jsonl"))).toBe(whole);
});

test("each refusal and approval has its decider, or none", () => {
  const log = new CopilotLog().prompt("Go").response(
    "",
    [..."abcdefg"].map((id) => bash(id)),
  );
  log.permission("a", { kind: "denied-by-rules", rules: [{ kind: "shell", argument: "rm" }] }).failure("a", "No");
  log.permission("b", { kind: "denied-interactively-by-user", feedback: "Not now" }).failure("b", "No");
  log.failure("c", "Denied by preToolUse hook: frozen").failure("d", "No", "denied");
  log.failure("e", "Permission denied and could not request permission from user");
  log.permission("f", { kind: "approved" }).result("f", "ok").result("g", "Denied by preToolUse hook: only printed");
  log
    .event("session.permissions_changed", { allowAllPermissions: true })
    .response("", [bash("h")])
    .result("h", "ok");
  expect(callsOf(sessionOf(logged(log)))).toMatchObject([
    { outcome: "denied", decision: { mechanism: "permission_rule", rule: "shell(rm)", certainty: "reported" } },
    { outcome: "denied", decision: { by: "human", said: "Not now" } },
    { outcome: "denied", decision: { mechanism: "hook", certainty: "inferred" } },
    { outcome: "denied", decision: { by: "unknown" } },
    { outcome: "denied", decision: { mechanism: "no_approver" } },
    { outcome: "ran", decision: { by: "human", certainty: "inferred" }, waitedMs: 1000 },
    { outcome: "ran", decision: { by: "unknown" } },
    { outcome: "ran", decision: { mechanism: "permission_mode" } },
  ]);
});

test("a hook that follows one of several calls is matched by its input", () => {
  const log = new CopilotLog().prompt("Go").response("", [bash("a"), bash("b")]);
  const run = { hookInvocationId: "h", hookType: "postToolUse" };
  log.event("hook.start", { ...run, input: { toolName: "bash", toolArgs: '{"command":"echo b"}' } });
  log.event("hook.end", { ...run, success: false, error: { message: "lint broke" } });
  expect(sessionOf(logged(log)).rounds[0].hooks).toMatchObject([{ call: "b", outcome: "failed", durationMs: 1000 }]);
});

const twoRounds = (log = new CopilotLog()) => log.prompt("Hi").response("One").prompt("More").response("Two");

test("with no total there is no price, and zeros are no usage", () => {
  expect(sessionOf(logged(twoRounds()))).toMatchObject({ usage: { input: 0, output: 20 }, cost: null });
  const zeros = new CopilotLog().prompt("Hi").response("One", [], { outputTokens: 0 }).shutdown(1, { inputTokens: 0 });
  expect(sessionOf(logged(zeros)).cost).toBeNull();
});

test("the total of one request is that round's usage", () => {
  const log = new CopilotLog().prompt("Hi").response("One");
  log.shutdown(1, { inputTokens: 1000, outputTokens: 10, cacheReadTokens: 700, cacheWriteTokens: 200 });
  const usage = { input: 100, output: 10, cacheRead: 700, cacheWrite: 200 };
  expect(sessionOf(logged(log)).rounds).toMatchObject([{ usage }]);
});

test("a total of several is not shared out, nor priced as one long request", () => {
  const { rounds, cost } = sessionOf(logged(twoRounds().shutdown(2, { inputTokens: 300_000, outputTokens: 20 })));
  expect(rounds.map(({ kind, usage }) => [kind, usage.input, usage.output])).toEqual([
    ["main", 0, 10],
    ["main", 0, 10],
    ["auxiliary", 300_000, 0],
  ]);
  expect(cost).toBeCloseTo((300_000 * 3 + 20 * 15) / 1e6, 6);
});

test.for([
  ["afresh", 2, 700, 20],
  ["on", 4, 1200, 40],
] as const)("a resumed client that counts %s is counted once", ([, count, inputTokens, outputTokens]) => {
  const log = twoRounds().shutdown(2, { inputTokens: 500, outputTokens: 20 }).event("session.resume");
  twoRounds(log).shutdown(count, { inputTokens, outputTokens });
  expect(sessionOf(logged(log)).usage).toMatchObject({ input: 1200, output: 40 });
});

test("the chunks of a response are one round, and a reused id is not", () => {
  const log = new CopilotLog().prompt("Hi").response("First", [], { apiCallId: "x" });
  log.response("", [bash("a")], { apiCallId: "x", chunkIndex: 1 }).result("a", "ok");
  const { rounds } = sessionOf(logged(log.response("Done", [], { apiCallId: "x" })));
  expect(rounds).toMatchObject([{ text: "First", toolCalls: [{ id: "a" }] }, { text: "Done" }]);
});

test.for([
  ["an agent's id", {}, { agentId: "helper" }],
  ["its call", { parentToolCallId: "t" }, {}],
] as const)("a subagent marked by %s has its own thread", ([, fields, envelope]) => {
  const log = new CopilotLog().prompt("Hi");
  log.response("", [["t", "task", { agent_type: "explore", description: "Find it", prompt: "Look" }]]);
  log.event("subagent.started", { toolCallId: "t", agentName: "explore" }, envelope);
  log.response("Seen", [], fields, envelope).result("t", "Found").response("Done");
  const session = sessionOf(logged(log));
  expect(session.threads).toMatchObject([{ agent: "explore", description: "Find it", parentCall: "t" }]);
  expect(session.rounds.map(({ kind }) => kind)).toEqual(["main", "subagent", "main"]);
  expect(seen(log)[2]).not.toContain("model: Seen");
});

test("a request has the latest system prompt, a skill after its result, and a summary in place of the past", () => {
  const log = new CopilotLog().event("system.message", system("Use tabs")).prompt("Hi");
  log.response("", [["s", "skill", { skill: "pdf" }]]).event("skill.invoked", { name: "pdf", content: "Fold it" });
  log.result("s", "Loaded").response("One").event("session.compaction_start", { trigger: "threshold" });
  log.event("system.message", system("Use spaces")).prompt("More");
  log.event("session.compaction_complete", { success: true, summaryContent: "So far" }).response("Two");
  const [, second, , last] = seen(log);
  const asked = (rule) => ["system_prompt: Be brief.", `instructions: ${rule}`];
  expect(second).toEqual([
    ...asked("Use tabs"),
    ...["harness: noon", "user: Hi", "model: skill: pdf", "tool_result: Loaded", "skill: Fold it"],
  ]);
  expect(last).toEqual([...asked("Use spaces"), "summary: So far", "harness: noon", "user: More"]);
  const { counts, rounds } = sessionOf(logged(log));
  expect(counts.compactions).toBe(1);
  expect(rounds[2]).toMatchObject({ kind: "compaction", text: "So far", start: { mechanism: "auto_compact" } });
});

test("unknown events are counted, and fields of the wrong type do no harm", () => {
  const log = new CopilotLog().prompt("Hi").response("One").event("session.dream").event("session.dream", null);
  for (const type of ["tool.execution_complete", "hook.end", "permission.completed", "session.shutdown"])
    log.event(type, { toolCallId: 7, result: "x", modelMetrics: { m: 3 }, error: [] });
  const { gaps, rounds } = sessionOf(logged(log));
  expect(gaps).toMatchObject([{ count: 2, message: expect.stringContaining("session.dream") }]);
  expect(rounds).toMatchObject([{ text: "One", marks: [{ text: "Unknown event: session.dream" }] }]);
});

sandboxed("an imported log has alerts, and can be searched", async ({ sandbox }) => {
  const log = new CopilotLog().event("system.message", system("Never touch the ledger")).prompt("Fix it");
  for (let turn = 0; turn < 6; turn++) {
    log.response("", [bash(`c${turn}`, "npm test")]);
    log.result(`c${turn}`, `FAIL auth.test.ts\n<shellId: ${turn} completed with exit code 1>`);
  }
  await sandbox.reins(["import", sandbox.write("events.jsonl", String(log))]);
  expect((await sandbox.onlySession()).alerts).toMatchObject([{ family: "loop" }]);
  expect(JSON.stringify(await sandbox.json("why", "Never touch the ledger"))).toContain('"kind":"instructions"');
  expect((await sandbox.reins(["show", SESSION])).stdout).toContain("· 10 out ·");
});

sandboxed("the rules of its own instruction file are judged on its sessions", async ({ sandbox }) => {
  const text = "# Shop\n\n- Never run `make deploy`.\n";
  repositoryIn(sandbox).commit(START - 60_000, { ".github/copilot-instructions.md": text.replaceAll("\n", "\r\n") });
  const log = new CopilotLog().event("system.message", system(text)).prompt("Fix it");
  log.rows[0].data.context.cwd = sandbox.project;
  log
    .response("", [bash("a", "make deploy")])
    .result("a", "ok")
    .response("Done");
  await sandbox.reins(["import", sandbox.write("events.jsonl", String(log))]);
  expect((await sandbox.json("rules")).rules).toMatchObject([
    { path: ".github/copilot-instructions.md", line: 3, broken: 1, ignored: 1 },
  ]);
});

test.for([
  ['applyTo: "**/*.ts,src/**/*.{js,jsx}"', ["**/*.ts", "src/**/*.{js,jsx}"]],
  ["applyTo: **/*.py # all of them\r\ndescription: Python", ["**/*.py"]],
  ["applyTo: ['*.py', \"docs/**\"]", ["/*.py", "docs/**"]],
  ["applyTo:\n  - 'web/**'\n  - api/**", ["web/**", "api/**"]],
  ["applyTo: '**'", []],
  ["description: General", []],
])("the paths of %j", ([fields, globs]) => {
  expect(scopeOf({ path: "a.instructions.md", text: `\ufeff---\n${fields}\n---\nBe brief.` })).toEqual(globs);
});

sandboxed("its modular instruction files are rules, for the paths that they apply to", async ({ sandbox }) => {
  const [all, style, web] = ["all", "style", "ui/web"].map((name) => `.github/instructions/${name}.instructions.md`);
  const files = {
    [all]: '---\napplyTo: "**"\n---\n- Never run `make deploy`.\n',
    [style]: '---\nexcludeAgent: "code-review"\n---\n- Never run `make clean`.\n',
    ".github/instructions/review.instructions.md":
      '\ufeff---\r\nexcludeAgent: "cloud-agent"\r\n---\r\n- Never run `git commit`, only comment.\r\n',
    ".github/instructions/older.instructions.md": "---\nexcludeAgent: [coding-agent]\n---\n- Do not edit `api/`.\n",
    [web]: "---\napplyTo: web/**\n---\n- Always run `npm test` before committing.\n",
  };
  repositoryIn(sandbox).commit(START - 60_000, files);
  const log = new CopilotLog().event("system.message", system(files[all] + files[style])).prompt("Fix it");
  log.rows[0].data.context.cwd = sandbox.project;
  const create = (path) => ["create", { path: `${sandbox.project}/${path}`, file_text: "x" }];
  const run = (command) => ["bash", { command }];
  const commits = (path) => [create(path), run("git commit -am x")];
  const view = ["view", { path: `${sandbox.project}/${web}` }];
  const calls = [
    run("make deploy; make clean"),
    ...commits("api/a.ts"),
    ...commits("web/a.ts"),
    view,
    ...commits("web/b.ts"),
  ];
  for (const [at, call] of calls.entries()) log.response("", [[`c${at}`, ...call]]).result(`c${at}`, "ok");
  await sandbox.reins(["import", sandbox.write("events.jsonl", String(log.response("Done")))]);
  expect((await sandbox.json("rules")).rules).toMatchObject([
    { path: all, line: 4, broken: 1, ignored: 1 },
    { path: style, line: 4, broken: 1, ignored: 1 },
    { path: web, line: 4, broken: 2, ignored: 1, neverSent: 1 },
  ]);
  expect((await sandbox.json("why", "only comment")).answer).toContain("excludeAgent");
});
