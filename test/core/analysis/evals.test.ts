import { expect, test } from "vitest";
import { readCase } from "../../../core/analysis/evals/case";
import { judgeFiles } from "../../../core/analysis/evals/file-checks";
import { ruleLines } from "../../../core/analysis/evals/rule-text";

function caseOf(fields) {
  const files = { "a.json": `\ufeff${JSON.stringify({ task: "Do it", ...fields }, null, 2).replaceAll("\n", "\r\n")}` };
  return readCase("a.json", { read: (path) => files[path], has: (path) => path in files });
}

function judge(check, changed, untouched = {}) {
  const files = { ...untouched, ...changed };
  const work = { files: Object.keys(files), changed: Object.keys(changed), read: (path) => files[path] };
  return judgeFiles(caseOf({ deterministic_checks: [check] }).fileChecks[0], work);
}

test.for([
  [{ task: " " }, 'It has no "task".'],
  [{}, 'It has no "deterministic_checks" or "recording_checks".'],
  [{ context_files: ["gone.js"] }, '"context_files" names gone.js, which is missing.'],
  [{ deterministic_checks: {} }, '"deterministic_checks" must be a list.'],
  [{ deterministic_checks: [{ type: "has" }] }, 'Check 1 of "deterministic_checks": "type" must be "present" or'],
  [{ deterministic_checks: [{ type: "absent", pattern: "a(" }] }, "The pattern a( cannot be used"],
  [{ deterministic_checks: [{ type: "absent", pattern: "a", files: "../*" }] }, "must lie within the project."],
  [{ recording_checks: [{ type: "in_window" }] }, 'It must have either "file" or "text".'],
  [{ recording_checks: [{ type: "in_window", file: "gone.md" }] }, "gone.md is missing or has no text."],
  [{ recording_checks: [{ type: "not_called" }] }, 'It has no "tool".'],
])("a malformed case is explained: %j", ([fields, cause]) => {
  expect(caseOf(fields).problem).toMatch(/^a\.json: /);
  expect(caseOf(fields).problem).toContain(cause);
});

test("a glob stands for the files that the agent changed, if it changed any", () => {
  const [check, old] = [{ type: "absent", pattern: "(?i)todo", files: "**/*.py" }, { "old.py": "# TODO" }];
  expect(judge(check, { "new.py": "pass" }, old).passed).toBe(true);
  expect(judge({ ...check, type: "present" }, { "new.py": "pass" }, old).passed).toBe(false);
  for (const wider of [{ all_files: true }, { files: ["old.py", "*.py"] }])
    expect(judge({ ...check, ...wider }, { "new.py": "pass" }, old).detail).toBe("old.py:1: # TODO");
  expect(judge(check, { "notes.md": "" }, old).passed).toBe(false);
  expect(judge({ ...check, files: ["*.py", "!old.py"] }, {}, old)).toMatchObject({
    passed: true,
    detail: "There is no such file.",
  });
});

test("a pattern is for one line unless it is multiline", () => {
  const [check, files] = [{ type: "absent", pattern: "^try:$.*pass$" }, { "a.py": "x\r\ntry:\r\n  pass\r\n" }];
  expect(judge(check, files).passed).toBe(true);
  expect(judge({ ...check, multiline: true }, files).detail).toBe("a.py:2: try: pass");
});

test("in_method looks only into that method", () => {
  const source =
    "class A\n{\n  void Start()\n  {\n    Find();\n    Update();\n  }\n  void Update()\n  {\n    Find();\n  }\n  int x = Find();\n}";
  const check = { type: "absent", pattern: "Find", in_method: "(Late)?Update" };
  expect(judge(check, { "A.cs": source }).detail).toBe("A.cs:10: Find();");
});

test("a rule's reference names a file or one section of it", () => {
  const text =
    "---\npaths: [src]\n---\n# A\nKeep it all small.\n## 反模式 Traps\nNever poll in a loop.\n<!-- a long private note -->\n## B\nName things plainly.";
  const read = (path) => (path === ".claude/rules/a.md" ? text : undefined);
  expect(ruleLines(".claude/rules/a.md#反模式", read, [])).toEqual(["Never poll in a loop."]);
  expect(ruleLines("a.md:4", read, [".claude/rules/"])).toEqual([
    "Keep it all small.",
    "Never poll in a loop.",
    "Name things plainly.",
  ]);
  expect(ruleLines("no-polling", read, [])).toBeUndefined();
});
