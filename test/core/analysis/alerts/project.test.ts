import { expect, onTestFinished, test } from "vitest";
import { harnessFiles } from "../../../../collector/harnesses/claude-code/harness-files";
import { THIS_DISK } from "../../../../collector/system/disk";
import { parseQuery } from "../../../../core/analysis/why/query";
import { relativeTo } from "../../../../core/util/format";
import { askWhy } from "../../../../db/queries/search";
import { loadedFile, model, OPENING, requests, result, snapshot, user } from "../../../support/contexts";
import { exchanged, logged, SESSION, sessionOf, storeOf } from "../../../support/evidence";
import { bash, edit, read, worked, write } from "../../../support/lessons";
import { modelMessage, use } from "../../../support/model";
import { Sandbox } from "../../../support/sandbox";
import { START } from "../../../support/transcript";

const KINDS = ["lint-rule", "known-pitfall", "broken-lesson"];
const PRINT = {
  id: "no-print",
  pattern: "^\\s*print\\(",
  violation_tpl: "{{stdout}} used: {line}",
  fix: "Use the logger instead",
  ref: "style.md #logs",
};
const FORCE = `# Pitfalls

## Force push
- **Symptom**: a colleague's commits vanish
- **Right way**: Push with --force-with-lease.
- **Trigger**: command \`git push .*--force(?!-)\`
`;

const rules = (...own) => ({ "rules.json": ["lint_rules", JSON.stringify({ rules: own }, null, 2)] });
const pitfalls = (text) => ({ "pitfalls.md": ["pitfalls", text] });
const ownAlerts = (...evidence) => sessionOf(...evidence).alerts.filter(({ kind }) => KINDS.includes(kind));
const alertsOf = (files, ...calls) => ownAlerts(logged(worked(calls)), snapshot(files));
const excerpts = (files, ...calls) =>
  alertsOf(files, ...calls).flatMap(({ evidence }) => evidence.map(({ text }) => text));

test("a broken rule is one alert for all its lines, with fix, reference and place", () => {
  expect(
    alertsOf(rules(PRINT), bash("ls"), write("a.py", "x = 1\r\nprint(x)\r\n"), edit("b.py", "y", "print(y)")),
  ).toMatchObject([
    {
      kind: "lint-rule",
      level: "alert",
      message: "The agent broke the lint rule no-print, in 2 calls: a.py: {stdout} used: print(x)",
      advice: "Use the logger instead. See style.md #logs.",
      round: "req_session-a-2",
      calls: ["session-a-2", "session-a-3"],
      source: { path: "/work/shop/rules.json", line: 4 },
      known: { name: "no-print" },
    },
  ]);
});

test.each([
  ["was there before", edit("a.py", "print(1)\nx", "  print(1)\ny")],
  ["was there in the file that was read", read("a.py", "print(1)"), write("a.py", "print(1)\nx = 2")],
  ["is waived", write("a.py", "print(1)  # lint-ok: a command's output")],
  ["is waived beyond the edit", read("a.py", "log(1)  # lint-ok: shown"), edit("a.py", "log(1)", "print(1)")],
  ["starts before the edit", read("a.py", "pretty_log(1)"), edit("a.py", "log(1)", "print(1)")],
  ["was never written", edit("a.py", "x", "print(1)", { isError: true })],
  ["is quoted in prose", write("README.md", "print(1)")],
  ["is outside the project", write("../scratch/a.py", "print(1)")],
])("no alert for a line that %s", (_, ...calls) => {
  expect(alertsOf(rules(PRINT), ...calls)).toEqual([]);
});

test.each([
  [{ files: [".py"] }, ["src/a.py", "run()"], ["src/a.pyx", "run()"]],
  [{ files: ["src/**/*.{py,md}", "!*_test.py"] }, ["src/a.md", "run()"], ["src/a_test.py", "run()"]],
  [{ path_contains: ["/core/", "/shop/"] }, ["core/a.py", "run()"], ["score/a.py", "run()"]],
  [{ file_context: "(?m)^import os" }, ["a.py", "\nimport os\nrun()"], ["a.py", "run()"]],
  [{ file_context_absent: "import mock" }, ["a.py", "run()"], ["a.py", "import mock\nrun()"]],
  [{ exclude_patterns: ["patch", "#"] }, ["a.py", "run()"], ["a.py", "# run()"]],
  [{ confirm_patterns: ["shell=True", "sudo"] }, ["a.py", "run(sudo)"], ["a.py", "run()"]],
])("%j narrows a rule", (stage, broken, fine) => {
  const files = rules({ id: "no-run", pattern: "run\\(", ...stage });
  expect(alertsOf(files, write(...broken), write(...fine))).toMatchObject([{ calls: ["session-a-1"] }]);
});

test("a file's context comes from what the session shows, and what is absent only from a whole file", () => {
  const needs = rules({ pattern: "run", file_context: "import os" });
  const lacks = rules({ pattern: "run", file_context_absent: "import mock" });
  const change = edit("a.py", "x", "run()");
  expect(excerpts(needs, read("a.py", "import os\nx", { limit: 2 }), change)).toEqual(["run()"]);
  expect(excerpts(needs, change)).toEqual([]);
  expect(excerpts(lacks, read("a.py", "import os\nx"), change)).toEqual(["run()"]);
  expect(excerpts(lacks, read("a.py", "import os\nx", { limit: 2 }), change)).toEqual([]);
});

test("triggers fire on a command, an output and a changed path, and not on their near misses", () => {
  const files = pitfalls(`${FORCE}## 端口\n- 触发：输出 \`EADDRINUSE\`\n## Lock\n- Trigger: path \`*.lock\`\n`);
  const failing = bash("npm start", "\x1b[31mEADDRINUSE\x1b[0m :3000");
  expect(excerpts(files, bash("git push \\\n --force"), failing, edit("app/yarn.lock", "a", "b"))).toEqual([
    "git push --force",
    "EADDRINUSE :3000",
    "app/yarn.lock",
  ]);
  const lookingAtIt = [bash("cat pitfalls.md", "EADDRINUSE"), read("a.js", "EADDRINUSE"), read("yarn.lock", "a")];
  expect(alertsOf(files, bash("git push --force-with-lease"), ...lookingAtIt)).toEqual([]);
});

test("a rule that a pitfall names counts as that pitfall", () => {
  const files = {
    ...rules(PRINT),
    ...pitfalls("## 日志丢失\n- **正确做法**：用 logger。\n- **关联**：no-print\n## B\n- 关联：no-print-2"),
  };
  expect(alertsOf(files, write("a.py", "print(1)"))).toMatchObject([
    {
      kind: "known-pitfall",
      known: { name: "日志丢失" },
      advice: "用 logger。 Use the logger instead. See style.md #logs. The entry is at pitfalls.md:1.",
      source: { path: "/work/shop/rules.json", line: 4 },
    },
  ]);
});

test("whether the entry was in the window is told only from a whole request", () => {
  const push = use("Bash", { command: "git push --force" }, "push");
  const onWire = (sent) => {
    const opening = user(OPENING, loadedFile("CLAUDE.md", sent), "Ship it");
    const [, second] = requests([], [opening, model(push), user(result("push", "ok"))]);
    return ownAlerts(exchanged(1, "req_1", [opening], modelMessage(1, [push])), second, snapshot(pitfalls(FORCE)));
  };
  expect(onWire(FORCE)[0].known).toEqual({ name: "Force push", wasInWindow: true });
  expect(onWire("See Force push in pitfalls.md")[0].known).toEqual({ name: "Force push", wasInWindow: false });
  expect(alertsOf(pitfalls(FORCE), bash("git push --force"))[0].known).toEqual({ name: "Force push" });
});

test("a broken and a runaway pattern are notes, and the other rules still hold", () => {
  const files = rules({ id: "open", pattern: "(" }, { id: "slow", pattern: "^(a+)+$" }, PRINT);
  const calls = Array.from({ length: 30 }, (_, index) => write(`${index}.py`, `${"a".repeat(60)}!\nprint(1)`));
  const alerts = alertsOf(files, ...calls);
  expect(
    alerts
      .filter(({ level }) => level === "note")
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    expect.stringMatching(/^rules\.json:5: The rule open is off.*never closed/),
    expect.stringMatching(/^rules\.json:9: The rule slow is off.*ran away/),
  ]);
  expect(alerts.find(({ kind }) => kind === "lint-rule").calls).toHaveLength(30);
});

test("the version of the last snapshot counts, even where it is an old one again", () => {
  const versions = [rules(PRINT), rules({ ...PRINT, pattern: "(" }), rules(PRINT)].map(snapshot);
  expect(ownAlerts(logged(worked([write("a.py", "print(1)")])), ...versions)).toMatchObject([{ kind: "lint-rule" }]);
});

test("why says that neither file is sent by itself", () => {
  const store = storeOf([...requests([user(OPENING, "Hi")]), snapshot({ ...rules(PRINT), ...pitfalls(FORCE) })]);
  const reason = (words) => askWhy(store, parseQuery(words), { session: SESSION, limit: 1 }).notSent[0].reason;
  expect(reason("Use the logger")).toContain("lint rules, which the client does not load");
  expect(reason("commits vanish")).toContain("import it in CLAUDE.md with @pitfalls.md");
});

test("snapshots find both files where projects keep them, and no namesakes", () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  const credentials = { rules: [{ id: "no-login", pattern: "://[^:]+:[^@]+@" }] };
  sandbox.write("shop/.claude/hooks/checks/rules.json", credentials);
  sandbox.write("shop/.claude/worktrees/copy/rules.json", credentials);
  sandbox.write("shop/rules.json", { rules: { ".read": true } });
  sandbox.write("shop/ai-docs/agents/PITFALLS.md", FORCE);
  sandbox.write("shop/.claude/rules/pitfalls.md", FORCE);
  const files = harnessFiles(THIS_DISK, sandbox.project, [], sandbox.config).filter(({ path }) =>
    path.startsWith(sandbox.project),
  );
  expect(
    files.map(({ path, role, text }) => [relativeTo(sandbox.project, path).replaceAll("\\", "/"), role, text]),
  ).toEqual([
    [".claude/hooks/checks/rules.json", "lint_rules", JSON.stringify(credentials)],
    [".claude/rules/pitfalls.md", "rule", FORCE],
    ["ai-docs/agents/PITFALLS.md", "pitfalls", FORCE],
  ]);
});

test("a lesson that is written during a session comes back only in the calls after it", () => {
  const work = worked([bash("git push --force"), write("a.py", "print(1)"), bash("git push origin --force")]);
  const { rounds } = sessionOf(logged(work));
  const [before, after] = [rounds[2].startedAt - 1, rounds[3].startedAt].map((at) => (at - START) / 1000);
  const learnedAt = (second) =>
    ownAlerts(
      logged(work),
      snapshot({ "CLAUDE.md": ["instructions", "Hi"] }),
      snapshot({ ...pitfalls(FORCE), ...rules(PRINT) }, second),
    );
  expect(learnedAt(before)).toMatchObject([{ kind: "known-pitfall", calls: ["session-a-3"] }]);
  expect(learnedAt(after)).toEqual([]);
});
