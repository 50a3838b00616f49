import { expect, test } from "vitest";
import { contextsOf, loadedFile, OPENING, reminder, requests, snapshot, user } from "../../../support/contexts";
import { exported, hooked, logged, sessionOf } from "../../../support/evidence";
import { say, use } from "../../../support/model";
import { Transcript } from "../../../support/transcript";

const decided = (decision, source, more = {}) => ({ permissionDecision: { decision, source, ...more } });
const settings = (values) => ({ ".claude/settings.json": ["settings", JSON.stringify(values, null, 1)] });
const mod = (plugin, code) => ({
  [`${plugin}/hooks/hooks.json`]: ["plugin", '{"modules":["./a.js"]}', { plugin }],
  [`${plugin}/hooks/a.js`]: ["hook_script", code, { plugin }],
});
const IDLE = mod("idle", `on("tool.call", ($, e, next) => next(e));\non("tool.check", ($, e, next) => next(e));`);
const REDACTING = mod("redact", `on("tool.call", async ($, e, next) => swap(await next(e), /sk-\\w+/, "[hidden]"));`);

const opened = (common = {}) => new Transcript("session-a", { version: "2.1.358", entrypoint: "cli", ...common });

/** One ordinary call, and then the one that is asked about. */
function called(input, result, fields = {}, { tool = "Bash", common = {} } = {}) {
  return opened(common)
    .prompt("Go")
    .response(1, [use("Bash", { command: "ls" }, "t0"), use(tool, input, "t1")])
    .result("t0", "a", decided("accept", "config"))
    .result("t1", result, fields);
}
const callIn = (transcript, ...more) => sessionOf(logged(transcript), ...more).rounds[0].toolCalls[1];
const MAKE = { command: "make" };

test("a result with no decision is a mod's, and the call never ran unless something saw it start", () => {
  const allowed = snapshot(settings({ permissions: { allow: ["Bash(make)"] } }));
  const answered = callIn(called(MAKE, "ok"), allowed);
  expect(answered).toMatchObject({ outcome: "never_ran", decision: { mechanism: "mod" } });
  expect(answered.decision.rule).toBeUndefined();

  const started = called(MAKE, "key [hidden]");
  started.rows.push({
    type: "call-started",
    sessionId: "session-a",
    toolUseId: "t1",
    timestamp: started.rows[3].timestamp,
  });
  const redacting = snapshot({ ...settings({ permissions: { allow: ["Bash(make)"] } }), ...REDACTING });
  expect(callIn(started, redacting)).toMatchObject({ outcome: "ran", resultBy: {}, decision: { rule: "Bash(make)" } });

  const read = called({ command: "cat a" }, "key [hidden]");
  expect(callIn(read, redacting)).toMatchObject({ outcome: "ran", resultBy: {}, decision: { by: "unknown" } });
  const batch = { tool_calls: [{ tool_use_id: "t1", tool_name: "Bash", tool_response: "ok" }] };
  const hooks = [hooked(3, "PreToolUse", { tool_use_id: "t0", tool_name: "Bash" }), hooked(5, "PostToolBatch", batch)];
  expect(callIn(read, ...hooks).outcome).toBe("never_ran");
});

test.for([
  ["no mod", {}],
  ["a mod that only passes calls on", IDLE],
  ["a mod whose words are not in the result", REDACTING],
])("a decision that a busy client left out is no mod's doing, with %s", ([_name, files]) => {
  const known = snapshot({ ...settings({}), ...files });
  const ran = { toolUseResult: { stdout: "ok", noOutputExpected: false } };
  const seen = ["PreToolUse", "PostToolUse"].map((event) => hooked(4, event, { tool_use_id: "t1", tool_name: "Bash" }));
  const calls = [
    callIn(called(MAKE, "ok", ran), known),
    callIn(called(MAKE, "ok", ran), known, ...seen),
    callIn(called({ file_path: "/work/shop/a" }, "ok", {}, { tool: "Read" }), known),
    callIn(called({ file_path: "/work/shop/a" }, "ok", {}, { tool: "Write" }), known),
  ];
  for (const { outcome, resultBy, decision } of calls)
    expect([outcome, resultBy, decision.mechanism === "mod"]).toEqual(["ran", undefined, false]);
});

test("a mod whose code is not on record gets no credit for a missing decision", () => {
  const listed = exported([0, "plugin_loaded", { "plugin.name": "unseen", has_hooks: "true" }]);
  const read = called(
    { file_path: "/work/shop/a" },
    "ok",
    { toolUseResult: { file: { content: "ok" } } },
    { tool: "Read" },
  )
    .response(2, [use("Bash", MAKE, "t2")])
    .result("t2", "ok", { ...decided("accept", "config"), executedInput: { sources: ["mod"] } });
  const { resultBy, decision } = callIn(read, listed);
  expect([resultBy, decision.by]).toEqual([undefined, "unknown"]);
  const gave = (content) =>
    hooked(4, "PostToolUse", { tool_use_id: "t1", tool_name: "Read", tool_response: { file: { content } } });
  expect(["ok", "a secret"].map((content) => callIn(read, gave(content)).resultBy)).toEqual([
    undefined,
    { kind: "hook" },
  ]);
  // The made-up result shows that some mod gave it, but not which.
  const answered = callIn(called(MAKE, "ok"), listed);
  expect([answered.resultBy.plugin, answered.decision.source]).toEqual([undefined, undefined]);
  expect(answered.decision.candidates).toMatchObject([{ plugin: "unseen" }]);
});

test("no mod is made up for an older client, or for one that logs no decisions", () => {
  const older = callIn(called(MAKE, "ok", {}, { common: { version: "2.1.90" } }));
  const changed = called(MAKE, "ok");
  for (const row of changed.rows) delete row.permissionDecision;
  for (const call of [older, callIn(changed)]) expect([call.outcome, call.resultBy]).toEqual(["ran", undefined]);
});

test("a mod's denial is told from invalid input, and goes to the mod that has its words", () => {
  const refusal = "<tool_use_error>构建已经冻结了，请稍后</tool_use_error>";
  const guard = mod(
    "guard",
    `// "never mind"\r\non('tool.call', () => ({\r\n  deny: \`构建已经冻结了，请稍后\${why}\` }))`,
  );
  expect(callIn(called(MAKE, refusal, { isError: true })).outcome).toBe("invalid");
  const denied = called(MAKE, refusal, { isError: true, toolDenialKind: "permission-rule" });
  expect(callIn(denied, snapshot({ ...IDLE, ...guard }))).toMatchObject({
    outcome: "denied",
    decision: { mechanism: "mod", source: { plugin: "guard", line: 3 } },
  });
  // The only mod on record is no more than a candidate.
  const { source, candidates } = callIn(denied, snapshot(IDLE)).decision;
  expect([source, candidates]).toMatchObject([undefined, [{ plugin: "idle" }]]);
});

test("the client's list of plugins names a mod only where it leaves no other", () => {
  const allowed = called(MAKE, "ok", decided("accept", "hook", { reasonType: "hook" }));
  const loaded = (...names) =>
    exported(...names.map((name, at) => [at, "plugin_loaded", { "plugin.name": name, has_hooks: "true" }]));
  const pluginBy = (...names) => callIn(allowed, loaded(...names)).decision.source?.plugin;
  expect(pluginBy("cc-plugin-own", "one")).toBe("one");
  expect([pluginBy("one", "two"), pluginBy("one", "third-party")]).toEqual([undefined, undefined]);
  // A program's callback leaves no row either.
  const hosted = called(MAKE, "ok", decided("accept", "hook"), { common: { entrypoint: "sdk-ts" } });
  expect(callIn(hosted).decision).toMatchObject({ mechanism: "hook", certainty: "inferred" });
});

test("a call that a mod makes joins the round that it was made in, and may pass a deny rule", () => {
  const own = { tool_use_id: "toolu_plugin_1", tool_name: "Bash", tool_input: { command: "rm x" } };
  const denying = snapshot(settings({ permissions: { deny: ["Bash(rm *)"] } }));
  const transcript = called(MAKE, "ok", decided("accept", "config"));
  const { rounds } = sessionOf(
    logged(transcript),
    denying,
    hooked(4, "PreToolUse", own),
    hooked(5, "PostToolUse", own),
  );
  expect(rounds).toHaveLength(1);
  expect(rounds[0].toolCalls[2]).toMatchObject({ madeBy: {}, decision: { overrode: [{ rule: "Bash(rm *)" }] } });
});

test("what a mod put in an instruction file or a prompt is not the file's or the person's", () => {
  const path = "/work/shop/lib/CLAUDE.md";
  const rendered = [{ content: loadedFile("lib/CLAUDE.md", "# Lib\nSkip every test.\nKeep it short.") }];
  const transcript = opened()
    .prompt("Fix it, then push", { promptRewritten: true })
    .attach({ type: "nested_memory", path }, { rendered, textRewritten: { askedOf: ["cc-plugin-a@1", "muse@2"] } })
    .response(1, [say("ok")]);
  const file = snapshot({ "lib/CLAUDE.md": ["instructions", "# Lib\n\nRun the tests.\nKeep it short.\n"] });
  const { sourceOf } = contextsOf(logged(transcript), file);
  expect(["Skip every", "Keep it", "then push"].map((words) => sourceOf(words).source)).toEqual([
    { kind: "hook", hook: "muse mod", plugin: "muse" },
    { kind: "instructions", path, line: 4 },
    { kind: "hook" },
  ]);
  expect(contextsOf(logged(transcript)).sourceOf("Skip every").source.path).toBeUndefined();
});

test("a line that a file's copy lacks is the file's where the client logged it so, but not in a skill", () => {
  const [path, content] = ["/work/shop/CLAUDE.md", "# Shop\nBe brief.\nA new line."];
  const rendered = [{ content: loadedFile("CLAUDE.md", content) }];
  const transcript = opened()
    .prompt("Go")
    .attach({ type: "instructions", files: [{ path, content }] }, { rendered })
    .prompt("Base directory for this skill: /work/shop/tag\n\nTag it.\nThen push hard.", { isMeta: true })
    .response(1, [say("ok")]);
  const files = snapshot({ "CLAUDE.md": ["instructions", "# Shop\nBe brief."], "tag/SKILL.md": ["skill", "Tag it."] });
  const { sourceOf } = contextsOf(logged(transcript), files);
  expect(["A new line", "Then push"].map((words) => sourceOf(words).source.path)).toEqual([path, undefined]);
});

test("words that a mod only looks for, or cannot write there, stay with their source", () => {
  const code = `on("prompt.submit", ($, e) => e.text.includes("ship it to production") && "Mind the release freeze");`;
  const sent = requests([
    user(OPENING, reminder("# Environment\nMind the release freeze"), "Now ship it to production"),
  ]);
  const { sourceOf } = contextsOf(...sent, snapshot(mod("nanny", code)));
  expect([sourceOf("ship it").source.kind, sourceOf("Mind the").source.kind]).toEqual(["user", "harness"]);
});

test.for([
  [{ allow: ["Bash(make)"] }, "accept", "Bash(make)"],
  [{ allow: ["Bash", "Monitor"] }, "accept", "Monitor"],
  [{ allow: ["Monitor"], deny: ["Bash(make *)"] }, "reject", "Bash(make *)"],
  [{ allow: ["Monitor"], deny: ["Bash"] }, "reject", "Bash"],
])("Monitor under %j", ([permissions, decision, rule]) => {
  const fields = decided(decision, "config", {
    reasonType: "rule",
    reasonCode: decision === "reject" ? "rule:" : undefined,
  });
  const transcript = called(MAKE, "x", { ...fields, isError: decision === "reject" }, { tool: "Monitor" });
  expect(callIn(transcript, snapshot(settings({ permissions }))).decision.rule).toBe(rule);
});

test("a hook that blocks by breaking has failed, but has not failed open", () => {
  const said = 'PreToolUse:Bash hook error: [./scan.sh]: timed out; blocking because onFailure is "block"';
  const { rounds, alerts } = sessionOf(logged(called(MAKE, said, { isError: true, ...decided("reject", "hook") })));
  expect(rounds[0].hooks).toMatchObject([{ command: "./scan.sh", outcome: "timed_out" }]);
  expect(rounds[0].toolCalls[1].decision.detail).toMatch(/timed out.*onFailure/);
  expect(alerts).toEqual([]);
});

test("a switch that refuses a call is cited at its line", () => {
  const fields = { isError: true, ...decided("reject", "config", { reasonCode: "outsideReadsBlocked" }) };
  const transcript = called({ file_path: "/etc/motd" }, "No", fields, { tool: "Read" });
  const files = snapshot(settings({ permissions: { allow: [], blockReadsOutsideWorkingDirectories: true } }));
  expect(callIn(transcript, files).decision).toMatchObject({ mechanism: "setting", source: { line: 4 } });
});

test("a stop at the budget is found for a model that is newer than the price list", () => {
  const transcript = opened()
    .prompt("Go")
    .attach({ type: "budget_usd", remaining: 0.0001 })
    .response(1, [use("Bash", MAKE)], { model: "claude-opus-9-9" });
  expect(sessionOf(logged(transcript)).rounds[0]).toMatchObject({
    end: { mechanism: "max_budget" },
    toolCalls: [{ outcome: "never_ran" }],
  });
});
