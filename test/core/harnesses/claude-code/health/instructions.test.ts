import { expect } from "vitest";
import { test } from "../../../../support/fixtures";
import { findingsOf } from "../../../../support/health";

const [RULE, AGENT, SKILL] = [".claude/rules/a.md", ".claude/agents/a.md", ".claude/skills/a/SKILL.md"];
const headed = (fields) => `---\n${fields}\n---\nText.\n`;

test.for([
  [RULE, '\ufeff---\r\ntitle: A\r\nglobs: "*.ts"\r\n---\r\n', 3, "`globs:`", "paths:"],
  [RULE, headed("paths:\n  - **/*.ts"), 3, "not valid YAML, so the rule is loaded in every session"],
  [RULE, `# A\n\n${headed("paths: src")}`, 3, "does not start on the first line"],
  [SKILL, headed("allowed_tools: Read"), 2, "not approved", "allowed-tools:"],
  [SKILL, headed("disableModelInvocation: true"), 2, "can still call it", "disable-model-invocation:"],
  [SKILL, headed("tools: Read"), 2, "`tools:`"],
  [SKILL, "---\nname: a\nText.", 1, "is not closed"],
  [AGENT, headed("name: a\ndescription: b\nallowed-tools: Read"), 4, "has every tool", "tools:"],
  [AGENT, headed("description: b"), 1, "has no name,"],
  [AGENT, headed('name: a\ndescription: "b "c" d"'), 3, "the agent is not loaded"],
  [SKILL, headed('description: |\n  Packs.\n  Use: now\nargument-hint: "a" "b"'), 5, "not valid YAML"],
])("wrong front matter in %s: %j", ([path, text, line, words, after], { sandbox }) => {
  const findings = findingsOf("wrong-front-matter", sandbox, { [path]: text });
  expect(findings).toMatchObject([{ path, line, message: expect.stringContaining(words) }]);
  expect(findings[0].repair?.after).toBe(after);
});

test.for([
  ["src/**/*.ts, web/**", "paths:"],
  ["web/**", undefined],
])("the key of %s is renamed only if the rule would still load", ([globs, after], { sandbox }) => {
  const [finding] = findingsOf("wrong-front-matter", sandbox, { [RULE]: headed(`globs: ${globs}`), "src/a.ts": "" });
  expect(finding.repair?.after).toBe(after);
});

test("front matter that the client reads as meant is left alone", ({ sandbox }) => {
  const files = {
    [RULE]: headed("paths: **/*.ts\nglobs: src"),
    ".claude/rules/b.md": headed("globs: src\nalwaysApply: true"),
    [AGENT]: headed("name: a\ndescription: Use when: asked\ncolour: red"),
    ".claude/agents/notes.md": "# Notes",
    [SKILL]: headed("description: a\nargument-hint: [from] [to]"),
  };
  expect(findingsOf("wrong-front-matter", sandbox, files)).toEqual([]);
});

test.for([
  ["src"],
  ["/src/**"],
  ["cart/**"],
  ["**/*.{js,TS}"],
  ["gone/**, *.ts"],
  ["made/**"],
  ["gone/**", "info"],
  ["src/gone/**, *.ts", "info"],
  ["cart/*.ts", "info"],
  ["./src/**", "error", "src/**"],
  ["src/**/*.@(js|ts)", "error", "src/**/*.{js,ts}"],
])("the glob %s", ([glob, severity, after], { sandbox }) => {
  const files = { [RULE]: headed(`paths: ${glob}`), "src/cart/sum.ts": "", ".gitignore": "made/" };
  const findings = findingsOf("glob-matches-nothing", sandbox, files);
  expect(findings.map((own) => [own.severity, own.line, own.repair?.after])).toEqual(
    severity ? [[severity, 2, after]] : [],
  );
});

test("broken lint patterns, triggers and rule files are errors at their lines", ({ sandbox }) => {
  const findings = findingsOf("broken-lint-pattern", sandbox, {
    ".claude/skills/lint/rules.json": '{"rules": [\n{"id": "a" "pattern": "x"}]}',
    ".claude/pitfalls.md": "## Reset\n- Symptom: lost work\n- Trigger: command `reset (`",
    ".claude/skills/project-lint/rules.json":
      '{"rules": [\n{"id": "ok", "pattern": "a"},\n{"id": "bad", "pattern": "a("}]}',
  });
  expect(findings.map(({ severity, path, line }) => `${severity} ${path}:${line}`)).toEqual([
    "error .claude/pitfalls.md:3",
    "error .claude/skills/lint/rules.json:2",
    "error .claude/skills/project-lint/rules.json:3",
  ]);
});

const advice = (count) =>
  Array.from(
    { length: count },
    (_, index) => `- Keep every amount of kind ${index} in cents, and round it only once.`,
  ).join("\n");

test("text is duplicated only where both copies can be in one window", ({ sandbox }) => {
  sandbox.write("home/.claude/CLAUDE.md", advice(30));
  const findings = findingsOf("duplicate-instruction", sandbox, {
    [RULE]: `# Money\r\n${advice(30).replaceAll("\n-", "\r\n*")}`,
    "CLAUDE.md": advice(1),
    "AGENTS.md": advice(30),
    "api/CLAUDE.md": advice(30).replaceAll("cents", "pence"),
    "web/CLAUDE.md": advice(30).replaceAll("cents", "pence"),
  });
  expect(findings).toMatchObject([{ severity: "warning", path: RULE, line: 2, about: "~/.claude/CLAUDE.md" }]);
});

test("a copy is found however it is wrapped", ({ sandbox }) => {
  const text =
    "Keep every amount of money in whole cents, and round it only once, at the very end of the sum for the whole cart.";
  const files = { "CLAUDE.md": `Be brief. ${text}`, [RULE]: `# Money\n${text.replace("it only", "it\nonly")}` };
  expect(findingsOf("duplicate-instruction", sandbox, files)).toMatchObject([
    { severity: "info", path: RULE, line: 2 },
  ]);
});

test("a misspelt key of the settings is an error", ({ sandbox }) => {
  const files = { ".claude/settings.json": { Hooks: {}, permissions: { denied: ["Bash"], allow: [] } } };
  expect(findingsOf("invalid-settings", sandbox, files).map(({ fix }) => fix)).toEqual([
    'Write "hooks".',
    'Write "deny".',
  ]);
});

test.for([
  ["You must run `npm test` before committing.", '"Bash(git commit *)"', "npm test) >&2 || exit 2"],
  ["## Before every commit\n\n```sh\nnpm test\n```", '"Bash(git commit *)"', "npm test) >&2 || exit 2"],
  ["推送前必须运行 `make check`。", '"Bash(git push *)"', "make check) >&2 || exit 2"],
  ["Never run `npm publish` without asking.", '"ask"', "Bash(npm publish *)"],
  ["未经允许不要执行 `git push`", '"ask"', "Bash(git push *)"],
])("%s is enforced by what is offered", ([text, ...pieces], { sandbox }) => {
  const open = (files) => findingsOf("unenforced-red-line", sandbox, files);
  const [{ snippet }] = open({ "CLAUDE.md": text });
  for (const piece of pieces) expect(snippet).toContain(piece);
  expect(open({ ".claude/settings.json": snippet })).toEqual([]);
});

test("a step that git's own hook runs, or that has a condition, needs no hook", ({ sandbox }) => {
  const text =
    "Always run `npm test` before committing.\n\nIf the schema changes, you must run `make db` before pushing.";
  expect(findingsOf("unenforced-red-line", sandbox, { "CLAUDE.md": text, ".husky/pre-commit": "npm test" })).toEqual(
    [],
  );
});

test("a checklist is one hook, and what is for one part of the project gets none", ({ sandbox }) => {
  const findings = findingsOf("unenforced-red-line", sandbox, {
    "CLAUDE.md":
      "## Before committing\n\n- `npm run lint`\n- `npm test`\n\n## Backend\n\nAlways run `make check` before pushing.",
    "web/CLAUDE.md": "Never use `yarn`.\n\nAlways run `npm run build` before committing.",
  });
  expect(findings).toMatchObject([{ snippet: expect.stringContaining("npm run lint && npm test)") }]);
});

test("always-loaded text counts imports, but not rules with paths", ({ sandbox }) => {
  const size = (files) => findingsOf("always-loaded-size", sandbox, files);
  expect(
    size({ "CLAUDE.md": "@big.md's end", "big.md": advice(700), [RULE]: headed("paths: src") + advice(600) }),
  ).toEqual([]);
  expect(size({ "CLAUDE.md": "@big.md" })).toMatchObject([{ severity: "info", path: "big.md" }]);
  expect(size({ [RULE]: advice(600) })).toMatchObject([{ severity: "warning" }]);
});

test("a red line gets its deny rule, unless a rule or hook guards it", ({ sandbox }) => {
  const hooks = (matcher, command) => ({ matcher, hooks: [{ type: "command", command }] });
  const settings = {
    permissions: { ask: ["Bash(terraform:*)"] },
    hooks: { PreToolUse: [hooks("Bash", "sh .claude/hooks/guard.sh"), hooks("Read", "grep gen")] },
  };
  const open = (files) => findingsOf("unenforced-red-line", sandbox, files);
  const findings = open({
    "CLAUDE.md":
      "- Never run `terraform apply`.\n- Never use `git reset --hard`.\n- 禁止修改 `gen/`\n- Never push to main.",
    ".claude/hooks/guard.sh": "#!/bin/sh\ngrep -qE 'git +reset +--hard' && exit 2",
    ".claude/settings.json": settings,
  });
  const { deny } = JSON.parse(findings[0].snippet).permissions;
  expect(findings).toMatchObject([{ severity: "info", line: 3, also: [{ line: 4 }] }]);
  expect(deny).toEqual(["Edit(**/gen/**)", "Bash(git push * main)"]);
  expect(open({ ".claude/settings.local.json": { permissions: { deny } } })).toEqual([]);
});
