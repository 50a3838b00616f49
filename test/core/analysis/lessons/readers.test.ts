import { expect, test } from "vitest";
import { isLintRuleFile, readLintRules } from "../../../../core/analysis/lessons/lint-rules";
import { readPitfalls } from "../../../../core/analysis/lessons/pitfalls";

const asWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
const brief = ({ title, line, fields, triggers }) => ({
  title,
  line,
  ...Object.fromEntries(
    Object.entries(fields).flatMap(([name, { text }]) => (name === "trigger" ? [] : [[name, text]])),
  ),
  triggers: triggers.map(({ on, pattern }) => `${on} ${pattern.source}`),
});

const RULES = `{"rules": [
  {"_comment": "Python"},
  {"id": "good", "pattern": "a", "files": ".py", "exclude_patterns": null},
  {"id": "open", "pattern": "a",
   "confirm_patterns": ["b("]},
  {"id": "idle", "fix": "x"},
  {"id": "typed", "pattern": 3}
]}`;

test.each([RULES, asWindows(RULES)])("a bad rule is named with its line, and the others hold", (source) => {
  const { entries, problems } = readLintRules(source);
  expect(entries).toMatchObject([{ id: "good", line: 3 }]);
  expect(problems).toEqual([
    { line: 5, message: "The rule open is off. The pattern b( cannot be used: a ( is never closed, at character 2." },
    { line: 6, message: 'The rule idle is off. It must have one "pattern".' },
    { line: 7, message: 'The rule typed is off. "pattern" must hold text.' },
  ]);
});

test("a malformed file of rules is reported, not half read", () => {
  expect(readLintRules('{"rules": [\n{"pattern": "\\s"}]}')).toEqual({
    entries: [],
    problems: [{ line: 2, message: "It is not valid JSON: invalid escape character." }],
  });
  expect(readLintRules("[".repeat(100_000)).problems).toMatchObject([{ message: "It is nested too deeply." }]);
});

test.each([
  ["rules.json", '{"rules": [{"id": "a", "pattern": "b"}]}', true],
  ["rules.json", '{"rules": [{"id": "a", "pattern": "b", "owner": "me"}]}', true],
  ["rules.json", '{"rules": [{"id": "a", "pattern": "rm -rf", "action": "deny"}]}', false],
  ["rules.json", '{"rules": [{"violation_tpl": "cut off', true],
  ["tools/project-lint/rules.json", '{"rules": []}', true],
  ["rules.json", '{"rules": {".read": true}}', false],
  ["rules.json", '{"rules": [{"id": "a", "pattern": "f($X)", "languages": ["go"]}]}', false],
  ["lint/rules.json", '{"rules": {"semi": "error"}}', false],
])("%s holding %s is a file of lint rules: %s", (path, source, expected) => {
  expect(isLintRuleFile(path, source)).toBe(expected);
});

const PITFALLS = `# Pitfalls
Add yours like this:
~~~md
## Title
- **Symptom**: what you saw
~~~
<!--
## Retired
- Symptom: gone
-->
## Database
### Edited migration
- **Symptom**: the schema drifts
  between machines
- **Date**: Monday
* __Root cause:__ it had run already
- Fix: add one
- Trigger: path \`db/migrations/**\`, command \`\`a\`b\`\` or \`c\`
---
### 端口被占用
**现象：**启动失败
**根因**：旧进程还在
**正确做法** ：先停掉
**关联**：规则no-listen、\`other\`
**触发**：输出 \`EADDRINUSE\`

## In a table
| Item | Text |
|---|---|
| **Symptom** | slow |

## Under headings
### Symptom
Red.
### Solution
Green.

## Only prose
Mind the gap.

## Prose under the label
- **触发条件**：调用 \`init(\` 时
`;

test.each([PITFALLS, asWindows(PITFALLS)])("pitfalls are read however they are labelled", (source) => {
  const { entries, problems } = readPitfalls(source);
  expect(problems).toEqual([]);
  expect(entries.map(brief)).toEqual([
    {
      title: "Edited migration",
      line: 12,
      symptom: "the schema drifts\nbetween machines",
      cause: "it had run already",
      rightWay: "add one",
      triggers: ["path db/migrations/**", "command a`b", "command c"],
    },
    {
      title: "端口被占用",
      line: 20,
      symptom: "启动失败",
      cause: "旧进程还在",
      rightWay: "先停掉",
      related: "规则no-listen、`other`",
      triggers: ["output EADDRINUSE"],
    },
    { title: "In a table", line: 27, symptom: "slow", triggers: [] },
    { title: "Under headings", line: 32, symptom: "Red.", rightWay: "Green.", triggers: [] },
    { title: "Only prose", line: 38, triggers: [] },
    { title: "Prose under the label", line: 41, triggers: [] },
  ]);
  expect(entries[1].mentions).toEqual(expect.arrayContaining(["no-listen", "other"]));
});

test("a bold line over a symptom is a title", () => {
  const { entries } = readPitfalls("# 坑\n1. **甲**\n   - 现象：一\n2. **乙**\n   - 现象：二\n");
  expect(entries.map(({ title, fields }) => title + fields.symptom.text)).toEqual(["甲一", "乙二"]);
});

test("a trigger that cannot work is reported with its line", () => {
  const { problems } = readPitfalls("## A\n- Trigger: command `rm (`\n- Trigger: output: boom\n");
  expect(problems.map(({ line, message }) => [line, message])).toEqual([
    [2, expect.stringContaining("a ( is never closed")],
    [3, expect.stringContaining("between backticks")],
  ]);
});

test("an unknown key leaves its rule on, and is named if it was meant as a known one", () => {
  const { entries, problems } = readLintRules('[{"id": "a", "pattern": "b", "owner": "me",\n"excludePattern": "c"}]');
  expect(entries).toMatchObject([{ id: "a" }]);
  expect(problems).toEqual([{ line: 2, message: 'The key "excludePattern" is ignored. Write "exclude_patterns".' }]);
  expect(readLintRules('[{"pattern": "b", "fiels": ["*.py"]}]').problems[0].message).toContain('Write "files"');
});
