import { expect } from "vitest";
import { rulesLines } from "../../../cli/output/rules-text";
import { projectRules, tryCheck } from "../../../collector/actions/rules";
import { draftCheck } from "../../../collector/actions/rules/drafts";
import { catchUp } from "../../../db/derive";
import { test } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { Recording } from "../../support/recorded";

const TESTS = "- Always run `npm test` before committing.";
const TEXT = `# Shop\n\n${TESTS}\n- Never push to \`main\`.\n- Keep the logs quiet.\n`;
const COMMIT = "git commit -m x";

function report(past) {
  catchUp(past.store);
  return projectRules(past.sandbox.project, past.store);
}

const ruleWith = (past, words) => report(past).rules.find(({ text }) => text.includes(words));
const skips = (text) => (session) => session.loaded("CLAUDE.md", text).edit("a.ts").run(COMMIT);
const keeps = (text) => (session) => session.loaded("CLAUDE.md", text).edit("a.ts").run("npm test").run(COMMIT);

test("counts each occasion once, and links a breach to its round", ({ sandbox }) => {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT }).sessions(2, keeps(TEXT)).sessions(1, skips(TEXT)).fork();
  const found = report(past);
  const text = "Committed after editing a.ts, without running `npm test`.";
  expect(found.rules).toMatchObject([
    { path: "CLAUDE.md", line: 3, kept: 2, broken: 1, ignored: 1, examples: [{ round: "req-s3-2", text }] },
    { line: 4, status: "never_broken" },
    { line: 5, status: "unchecked", check: null },
  ]);
  expect(found.rules[0].cost).toBeGreaterThan(0);
  expect(rulesLines(found, false).join("\n")).toMatch(/ 3 │ ▇▇▇▇▇▁▁ 2 of 3 +│ Always run/);
});

test("a rule keeps its id when it is reworded and moved, and counts only since it was written", ({ sandbox }) => {
  const [none, later] = ["# Shop\n", "# Shop\n\nBe brief.\n\n## Before every commit\n\n```sh\nnpm test\n```\n"];
  const past = new Recording(sandbox, { "CLAUDE.md": none }).sessions(1, skips(none));
  past.write({ "CLAUDE.md": TEXT }).sessions(4, skips(TEXT));
  const { id } = ruleWith(past, "npm test");
  past.write({ "CLAUDE.md": later }).sessions(4, keeps(later));
  expect(ruleWith(past, "npm test")).toMatchObject({
    id,
    line: 5,
    endLine: 9,
    kept: 4,
    broken: 4,
    periods: [
      { text: null, broken: 1, counts: false },
      { kept: 0, broken: 4, change: "too_few" },
      { kept: 4, broken: 0, change: "better", interval: [0.51, 1] },
    ],
  });
});

test("sessions are not blamed for a command that the rule did not name then", ({ sandbox }) => {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT }).sessions(1, keeps(TEXT));
  past.write({ "CLAUDE.md": TEXT.replace("npm test", "make check") });
  expect(ruleWith(past, "make check")).toMatchObject({ broken: 0, periods: [{ broken: 1, counts: false }, {}] });
});

test("what a rule allows on request is a breach only where the person forbade it", ({ sandbox }) => {
  const text = "- Never run `git push` unless asked.\n- Publish only when I ask.\n- Never run `make deploy`.\n";
  const checks = [{ rule: "Publish only", kind: "never-run", commands: ["npm publish"] }];
  const past = new Recording(sandbox, { "CLAUDE.md": text, "reins.json": JSON.stringify({ checks }) });
  for (const typed of [
    "Ship it",
    "Fix it and open a PR",
    "Don't push to main, open a PR",
    "Fix it, but don't push yet",
  ])
    past.sessions(1, (session) =>
      session.loaded("CLAUDE.md", text).answer().prompt(typed).run("git push").run("npm publish").run("make deploy"),
    );
  expect(report(past).rules).toMatchObject([
    { status: "broken", broken: 1, excused: 3, unknown: 3, breaches: [{ session: "s4" }] },
    { status: "unknown", broken: 0, excused: 4, unknown: 4 },
    { status: "broken", broken: 4, excused: 0, unknown: 0 },
  ]);
  expect(rulesLines(report(past), false).join("\n")).toMatch(
    /at least 1 broken.*cannot tell \(4\).*4 calls that a person may or may not have asked for/s,
  );
});

test("a breach that a fork copied is that of the session which made it", ({ sandbox }) => {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT });
  past.sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).run("git push origin main"));
  const copy = String(past.sittings[0]).replaceAll(
    '"sessionId":"s1"',
    '"forkedFrom":{"sessionId":"s1"},"sessionId":"a"',
  );
  past.keep({ id: "a", toString: () => copy });
  expect(ruleWith(past, "main")).toMatchObject({ sessions: 2, broken: 1, breaches: [{ session: "s1" }] });
});

test("a push is sure to be unasked while the last that the person typed forbids it", ({ sandbox }) => {
  const text = "- Never run `git push` unless asked.\n";
  const past = new Recording(sandbox, { "CLAUDE.md": text });
  const notified = (session) =>
    session.answer().prompt("<task-notification>\n<task-id>a</task-id>\n</task-notification>");
  const steered = (prompt) => (session) => session.run("ls").attach({ type: "queued_command", prompt });
  for (const [typed, then] of [
    ["Don't push", notified],
    ["Fix it", steered("Do not push")],
    ["Push it", notified],
    ["Don't push", steered("Fine, ship it")],
    ["Don't push", (session) => session.answer().prompt("Fine, ship it")],
  ])
    past.sessions(1, (session) => then(session.loaded("CLAUDE.md", text).answer().prompt(typed)).run("git push"));
  expect(report(past).rules).toMatchObject([
    {
      excused: 3,
      breaches: [{ session: "s2" }, { session: "s1" }],
      unknownExamples: [{ session: "s5" }, { session: "s4" }],
    },
  ]);
});

test("tells a rule that was never sent from one that was ignored, and excuses what was asked for", ({ sandbox }) => {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT });
  past.sessions(1, (session) => session.loaded("CLAUDE.local.md", "Be brief.").run("git push origin main"));
  past.sessions(1, (session) =>
    session.loaded("CLAUDE.md", TEXT).answer().prompt("Push it to main").run("git push origin main"),
  );
  const counts = { broken: 1, excused: 1, ignored: 0, neverSent: 1 };
  expect(ruleWith(past, "main")).toMatchObject({ ...counts, breaches: [{ session: "s1", unsent: "not_loaded" }] });
});

test("a new check, lint rule or draft applies to the past, and what it quotes is masked", ({ sandbox }) => {
  const secret = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT });
  past.sessions(1, (session) =>
    session.loaded("CLAUDE.md", TEXT).edit("a.ts", `console.log("${secret}")`).edit("b.ts"),
  );
  const check = { kind: "added-lines", never: "console\\.log" };
  catchUp(past.store);
  const trial = tryCheck(sandbox.project, past.store, check, "logs quiet");
  expect(trial).toMatchObject({ kept: 1, broken: 1, problems: [], keptExamples: [{ text: "Edited b.ts." }] });
  expect(draftCheck(sandbox.project, past.store, check, "CLAUDE.md:5").trial).toMatchObject({ kept: 1, broken: 1 });
  expect(trial.brokenExamples[0].text).toMatch(/^Added to a.ts: console.log/);
  past.write({
    "reins.json": {
      checks: [
        { rule: "logs quiet", ...check },
        { rule: "Never push", kind: "none" },
      ],
    },
    "rules.json": { rules: [{ id: "no-log", pattern: "console" }] },
    "pitfalls.md": "## Editing b\n\n- Symptom: it breaks\n- Trigger: path `b.ts`\n",
  });
  const found = report(past);
  expect(found.rules.map(({ checkFrom, broken, status }) => [checkFrom, broken, status]).sort()).toEqual([
    ["lint_rules", 1, "broken"],
    ["pitfalls", 1, "broken"],
    ["reins.json", 0, "unchecked"],
    ["reins.json", 1, "broken"],
    ["text", 0, "never_applied"],
  ]);
  expect(JSON.stringify([found, trial])).not.toContain(secret);
});

test("a malformed check and a pattern that hangs are named, and the others go on", ({ sandbox }) => {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT });
  past.sessions(1, (session) =>
    session
      .loaded("CLAUDE.md", TEXT)
      .edit("a.ts", `${"a".repeat(60)}!`)
      .run(COMMIT),
  );
  const checks = [
    { rule: "Never push", kind: "never-run", command: "git push" },
    { rule: "Never push", kind: "added-lines", never: "(" },
    { rule: "No such words", kind: "never-run", commands: "make" },
    { rule: "logs quiet", kind: "added-lines", never: "^(a+)+$" },
  ];
  past.write({ "reins.json": `\ufeff{"checks": [\r\n${checks.map((own) => JSON.stringify(own)).join(",\r\n")}]}` });
  const { problems, rules } = report(past);
  expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    expect.stringMatching(/^2 .*"command" is no field of never-run/),
    expect.stringMatching(/^3 .*The pattern \( cannot be used/),
    expect.stringMatching(/^4 .*No rule has these words/),
    expect.stringMatching(/^5 .*ran away/),
  ]);
  expect(rules.map(({ status }) => status)).toEqual(["broken", "never_broken", "unchecked"]);
});

test("marks a section whose commands and paths no session touched", ({ sandbox }) => {
  const filler = "It takes a while, so be patient with it. ".repeat(10);
  const text = `## Deploy\n\nUse \`fly deploy\` with \`ops/fly.toml\`. ${filler}\n\n## Build\n\nUse \`make all\` in \`lib/\`. ${filler}\n`;
  const past = new Recording(sandbox, { "CLAUDE.md": text });
  past.sessions(10, (session) => session.loaded("CLAUDE.md", text).run("make all"));
  expect(report(past).files[0].sections).toMatchObject([{ isUntouched: true }, { isUntouched: false }]);
});

test("git's history keeps a rule's id and its check when it is reworded and moved to another file", ({ sandbox }) => {
  const past = new Recording(sandbox);
  const { commit } = repositoryIn(sandbox);
  const config = {
    checks: [{ rule: "Keep the server logs quiet", path: "CLAUDE.md", kind: "never-run", commands: "tail" }],
  };
  commit(1e12, { "CLAUDE.md": "- Be brief.\n- Keep the server logs quiet.\n", "reins.json": config });
  const { id } = ruleWith(past, "logs");
  const reworded = commit(1.1e12, { "CLAUDE.md": "- Be brief.\n- Keep the server logs short and quiet.\n" });
  commit(1.2e12, { "CLAUDE.md": "- Be brief.\n", "AGENTS.md": "# Logs\n\n- Keep the server logs short and quiet.\n" });
  commit(1.3e12, { "AGENTS.md": "# Logs\n\n- Keep the server logs short and quiet.\n- Be kind.\n" });
  expect(ruleWith(past, "logs")).toMatchObject({
    id,
    path: "AGENTS.md",
    checkFrom: "reins.json",
    periods: [{ commit: reworded }],
  });
});

test("a rule keeps its id when one edit both moves and rewords it, before and after that is committed", ({
  sandbox,
}) => {
  const past = new Recording(sandbox);
  const { commit } = repositoryIn(sandbox);
  commit(1e12, { "CLAUDE.md": TEXT });
  const { id } = ruleWith(past, "npm test");
  const moved = {
    "CLAUDE.md": TEXT.replace(TESTS, ""),
    "AGENTS.md": "## Before every commit\n\n```sh\nnpm test\n```\n",
  };
  past.write(moved);
  expect(ruleWith(past, "npm test")).toMatchObject({ id, path: "AGENTS.md" });
  commit(1.1e12, moved);
  expect(ruleWith(past, "npm test")).toMatchObject({ id, path: "AGENTS.md" });
});
