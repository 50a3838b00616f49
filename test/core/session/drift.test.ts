import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { driftLines, sessionDriftLines } from "../../../cli/output/drift-text";
import { claudeCode } from "../../../core/harnesses/claude-code";
import { codex } from "../../../core/harnesses/codex";
import { messageHash } from "../../../core/protocols/wire/anthropic-messages";
import { clientDrift } from "../../../db/queries/drift";
import { loadSession } from "../../../db/sessions";
import { loadContexts } from "../../../db/sessions/contexts";
import { exchanged, exported, hooked, logged, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { ROOT } from "../../support/sandbox";
import { START, Transcript } from "../../support/transcript";

const TESTED = claudeCode.testedVersion;
const wrapped = (text) => `<system-reminder>\n${text}\n</system-reminder>`;
const signsOf = ({ drift }) => drift?.signs.map(({ kind, name, count }) => [kind, name, count]);

const HOOK = [{ type: "hook_additional_context", hookEvent: "SessionStart", content: ["Mind the cents."] }];
const SKILLS = [{ type: "skill_listing", isInitial: true }, "The following skills are available:\n\n- ship: Ships it"];
const RULES = { type: "instructions", files: [{ path: "/work/shop/CLAUDE.md", content: "Use tabs." }] };
const TODAY = [
  [...HOOK, "SessionStart hook additional context: Mind the cents."],
  SKILLS,
  [RULES, "Codebase and user instructions follow.\n\nContents of /work/shop/CLAUDE.md:\n\nUse tabs."],
];
const LATER = [
  [{ ...HOOK[0], type: "added_context" }, "Added at the start: Mind the cents."],
  [SKILLS[0], "You can use these:\n\n- ship: Ships it"],
  [RULES, "Codebase and user instructions follow.\n\nFrom /work/shop/CLAUDE.md:\n\nUse tabs."],
];

function transcriptWith(reminders, version = TESTED, id = SESSION, start = START) {
  const transcript = new Transcript(id, { version }, start).prompt("Go");
  for (const [attachment, text] of reminders)
    transcript.attach(attachment, { rendered: [{ content: wrapped(text) }], renderedRole: "user" });
  return transcript.response(1, [say("Done.")]);
}

function sourcesIn(store) {
  const contexts = loadContexts(store, SESSION);
  const { pieces } = contexts.of(contexts.session.rounds[0]);
  return ["cents", "Ships", "tabs"].map((word) => pieces.find(({ text }) => text.includes(word)).source.kind);
}

test("the tested versions are those that the tests pin", () => {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "test", "clients", "package.json"), "utf8"));
  expect([TESTED, codex.testedVersion]).toEqual([
    dependencies["@anthropic-ai/claude-code"],
    dependencies["@openai/codex"],
  ]);
});

describe("a renamed row and reworded reminders", () => {
  test("are no drift before the change", () => {
    const store = storeOf([logged(transcriptWith(TODAY))]);
    expect(loadSession(store, SESSION).drift).toBeUndefined();
    expect(sourcesIn(store)).toEqual(["hook", "skill", "instructions"]);
  });

  test("are reported, and their text is not credited to the client", () => {
    const store = storeOf([logged(transcriptWith(LATER))]);
    const session = loadSession(store, SESSION);
    expect(signsOf(session)).toEqual([
      ["text", "instructions", 1],
      ["text", "skill_listing", 1],
      ["row", "attachment/added_context", 1],
    ]);
    expect(sourcesIn(store)).toEqual(["unknown", "skill", "unknown"]);
    expect(sessionDriftLines(session).join("\n")).toContain(
      "1 row of the unknown kind attachment/added_context, from round 1.",
    );
  });

  test("show in a request alone, once", () => {
    const asked = { role: "user", content: [...LATER.slice(0, 2).map(([, text]) => say(wrapped(text))), say("Go")] };
    const answer = modelMessage(1, [say("Done.")]);
    const later = [asked, { role: "assistant", content: answer.content }, { role: "user", content: "More" }];
    const session = sessionOf(
      exchanged(1, "req_1", [asked], answer),
      exchanged(5, "req_2", later, modelMessage(2, [say("Done.")])),
    );
    expect(session.drift.signs).toMatchObject([{ kind: "text", count: 2, round: "req_1" }]);
  });

  test.for([
    ["You can use these:", "unknown", [["text", undefined, 1]]],
    ["The following skills are available:", "skill", undefined],
  ])("a list led in by “%s” is not a part of the server's instructions before it", ([lead, kind, signs]) => {
    const server = "# MCP Server Instructions\n\n## wiki\nCount cents.\n\nIts tools:\n\n- tabs: Lists them";
    const joined = { role: "system", content: `# Environment\nLinux\n\n${server}\n\n${lead}\n\n- ship: Ships it` };
    const store = storeOf([exchanged(1, "req_1", [{ role: "user", content: "Go" }, joined], modelMessage(1, []))]);
    expect(sourcesIn(store)).toEqual(["mcp", kind, "mcp"]);
    expect(signsOf(loadSession(store, SESSION))).toEqual(signs);
  });

  test("a reminder with no marker is no drift where the transcript says what it is", () => {
    const text = "The calendar has moved on by a day.";
    const asked = { role: "user", content: [say(wrapped(text)), say("Go")] };
    const wire = exchanged(2, "req_1", [asked], modelMessage(1, [say("Done.")]));
    expect(signsOf(sessionOf(wire))).toEqual([["text", undefined, 1]]);
    expect(sessionOf(wire, logged(transcriptWith([[{ type: "date_change" }, text]]))).drift).toBeUndefined();
  });
});

test("a session whose messages are all in unknown rows is still listed", () => {
  const transcript = new Transcript().prompt("Go", { type: "said" }).response(1, [say("Done.")], { type: "said" });
  expect(signsOf(sessionOf(logged(transcript)))).toEqual([["message", "said", 2]]);
});

test.for([
  ["as it is logged", "Go", [], undefined],
  ["that the log lacks", "Stop", [], [["hash", undefined, 1]]],
  ["as it was sent", "Go", ["Go"], undefined],
  ["that is not the one sent", "Go", ["Go on"], [["hash", undefined, 1]]],
])("a listed message %s", ([_name, listed, sent, signs]) => {
  const transcript = new Transcript().prompt("Go");
  const timestamp = new Date(transcript.clock + 100).toISOString();
  const tail = [messageHash({ role: "user", content: listed })];
  transcript.rows.push(
    { type: "api-request-shape", sessionId: SESSION, shapeHash: "s", shape: { system: [], tools: [] } },
    { type: "api-request", sessionId: SESSION, id: "l1", timestamp, shapeHash: "s", tail },
  );
  transcript.response(1, [say("Done.")], { requestRef: "l1" });
  const wire = sent.map((content) =>
    exchanged(1, "req_1", [{ role: "user", content }], modelMessage(1, [say("Done.")])),
  );
  expect(signsOf(sessionOf(logged(transcript), ...wire))).toEqual(signs);
});

describe("a decision", () => {
  function decided(permissions, permissionDecision, file = {}, entrypoint = "cli", command = "make ship") {
    const text = JSON.stringify({ permissions });
    const files = [{ path: "/work/shop/.claude/settings.json", role: "settings", scope: "project", text, ...file }];
    const snapshot = {
      meta: { kind: "snapshot", harness: "claude-code", session: SESSION, at: START },
      body: Buffer.from(JSON.stringify(files)),
    };
    const transcript = new Transcript(SESSION, { entrypoint })
      .prompt("Go")
      .response(1, [use("Bash", { command }, "t")])
      .result("t", "done", {
        permissionDecision,
        isError: permissionDecision.decision === "reject",
        toolDenialKind: permissionDecision.reasonCode?.startsWith("bashMiss") ? "user-rejected" : undefined,
      });
    return signsOf(sessionOf(snapshot, logged(transcript)));
  }
  const BY_RULE = { decision: "accept", source: "config", reasonType: "rule" };
  const DENY = { deny: ["Bash(make:*)"] };

  test("against a rule of the time is drift", () => {
    for (const reasonType of ["rule", "mode"])
      expect(decided(DENY, { ...BY_RULE, reasonType })).toEqual([["decision", undefined, 1]]);
  });

  test("to ask is drift where rules allow the whole command, but not where a part only seems read-only", () => {
    const asked = { decision: "reject", source: "config", reasonCode: "bashMiss:no-rule-match" };
    const signsAt = (command) => decided({ allow: ["Bash(make:*)"] }, asked, {}, "cli", command);
    expect(["make a && make b", "git status", "git status && make"].map(signsAt)).toEqual([
      [["decision", undefined, 1]],
      undefined,
      undefined,
    ]);
  });

  test("that a flag, a hook, the SDK or an uncommitted file could explain is none", () => {
    const refused = { decision: "reject", source: "config", reasonType: "rule", reasonCode: "rule:cliArg" };
    expect(decided({}, BY_RULE)).toBeUndefined();
    expect(decided({ allow: ["Bash(make:*)"] }, refused)).toBeUndefined();
    expect(decided(DENY, { decision: "accept", source: "hook", reasonType: "hook" })).toBeUndefined();
    expect(decided(DENY, BY_RULE, {}, "sdk-ts")).toBeUndefined();
    expect(decided(DENY, BY_RULE, { commit: "abc1234" })).toBeUndefined();
  });
});

test.for([
  [0.018, undefined],
  [0.03, [["cost", "claude-sonnet-4-5", 1]]],
])("a request that the client prices at $%s", ([cost, signs]) => {
  const usage = { input_tokens: 1000, output_tokens: 1000 };
  const answer = { ...modelMessage(1, [say("Done.")]), model: "claude-sonnet-4-5", usage };
  const transcript = new Transcript().prompt("Go").add({ type: "assistant", requestId: "req_1", message: answer });
  const report = { request_id: "req_1", model: answer.model, cost_usd: String(cost), ...usage };
  expect(signsOf(sessionOf(logged(transcript), exported([2, "api_request", report])))).toEqual(signs);
});

test("an attempt that broke off, which the client adds to its figure, is no drift and is paid for once", () => {
  const asked = [{ role: "user", content: "Go" }];
  const usage = { input_tokens: 1000, output_tokens: 1000 };
  const answer = { ...modelMessage(2, [say("Done.")]), usage };
  const opening = { type: "message_start", message: { id: "m", model: answer.model, usage: { input_tokens: 1000 } } };
  const cut = { reply: `event: message_start\ndata: ${JSON.stringify(opening)}\n\n`, end: "upstream_closed" };
  const sent = [exchanged(1, "req_1", asked, answer, cut), exchanged(2, "req_2", asked, answer)];
  for (const [reported, paid] of [
    [0.0211, 0.0211],
    [0.018, 0.021],
  ]) {
    const report = { request_id: "req_2", model: answer.model, cost_usd: String(reported), ...usage };
    const session = sessionOf(...sent, exported([3, "api_request", report]));
    expect(session.drift).toBeUndefined();
    expect(session.cost).toBeCloseTo(paid, 6);
  }
});

test("versions are summed up, with each sign under the version that made it", () => {
  const resumed = transcriptWith(TODAY, TESTED, "resumed", START + 60_000);
  resumed.common = { version: "2.10.0" };
  resumed
    .prompt("More")
    .attach(LATER[0][0])
    .response(2, [say("Done.")]);
  const store = storeOf(
    [
      transcriptWith(TODAY, TESTED, "known"),
      transcriptWith(TODAY, "scripted", "unnumbered"),
      transcriptWith(TODAY, "2.9.0", "newer"),
      transcriptWith([LATER[0]], "2.10.0", "changed"),
      resumed,
    ]
      .map((transcript) => logged(transcript))
      .concat(hooked(1, "UserPromptSubmit", { prompt: "Go" })),
  );
  const report = clientDrift(store);
  expect(report).toMatchObject({
    quiet: 2,
    unchecked: 1,
    versions: [
      { version: "2.10.0", newerThan: TESTED, sessions: 2, signs: [{ count: 2, sessions: 2, session: "resumed" }] },
      { version: "2.9.0", newerThan: TESTED, sessions: 1, signs: [] },
    ],
  });
  expect(driftLines(report, "reins").join("\n")).toContain("2 rows of the unknown kind attachment/added_context.");
  expect(sessionDriftLines(loadSession(store, "newer")).join()).toContain(`2.9.0 is newer than ${TESTED}`);
});

test("of many versions, those with signs are shown first", () => {
  const transcripts = [1, 2, 3, 4, 5, 6].map((n) => transcriptWith(n === 1 ? LATER : TODAY, `3.0.${n}`, `s${n}`));
  const text = driftLines(clientDrift(storeOf(transcripts.map((own) => logged(own)))), "reins").join("\n");
  expect(text.match(/3\.0\.\d/g)).toEqual(["3.0.6", "3.0.5", "3.0.4", "3.0.1"]);
  expect(text).toContain("2 more versions, none with a sign");
});
