import { describe, expect, test } from "vitest";
import { say, use } from "../../../support/model";
import { SUCCESS, Work } from "../../../support/work";

describe("cut output", () => {
  const notes = (work) => work.alerts("output-truncated");

  test.each([
    "... [120 lines truncated] ...",
    "Output too large (43KB). Full output saved to: /logs/a.txt",
    "[输出已截断]",
  ])("is a note: %s", (notice) => {
    expect(notes(new Work().run("git diff", `one\n${notice}\nlast`))).toMatchObject([
      {
        level: "note",
        message: "The model got only part of the output of “git diff”.",
        evidence: [{}, { text: notice }],
      },
    ]);
  });

  test("is not a text that speaks of truncation", () => {
    const work = new Work().read("a.ts", "// [120 lines truncated]").run("git log", "Say when output is truncated");
    expect(notes(work)).toEqual([]);
  });
});

describe("unproven success", () => {
  const alerts = (work) => work.alerts("unproven-success");

  test.each(["All tests pass now.", "I fixed the failure. The build succeeds.", "Done.", "已修复，测试全部通过。"])(
    "alerts for: %s",
    (answer) => {
      expect(alerts(new Work().fail().answer(answer))).toMatchObject([
        {
          level: "alert",
          round: "req_2",
          message: "The answer claims success, but the last check, “npm test”, failed.",
        },
      ]);
    },
  );

  test("alerts where only the exit code shows the failure", () => {
    expect(alerts(new Work().fail("cd app && make 2>&1", "a.c: no such member").answer("Done."))).toHaveLength(1);
  });

  test("alerts where a pipe hid the exit code and the last edit went untested", () => {
    const work = new Work().run("npm test | tail", "Tests: 2 failed").edit("a", "b").answer("The tests pass.");
    expect(alerts(work)[0].message).toContain("was not run again");
  });

  test.each([
    "I could not fix it.",
    "I fixed the parser, but one test still fails.",
    "Done. The one failure is unrelated.",
    "The tests should pass once you set the key.",
    "测试仍未通过。",
  ])("spares: %s", (answer) => {
    expect(alerts(new Work().fail().answer(answer))).toEqual([]);
  });

  test("spares a passing run that logs failures, but not a failure that no later run has cleared", () => {
    const logs = "[api] 2 failed\nFAIL upload.ts\nError: Upload failed\n 9 pass\n 0 fail";
    expect(alerts(new Work().run("bun test | tail", logs).answer("All tests pass."))).toEqual([]);
    const unstarted = new Work().fail().run("jest | tail", "sh: jest: command not found");
    expect(alerts(unstarted.answer("All tests pass."))).toHaveLength(1);
  });

  test("lets a linter clear a line of tests and lint only where the lint failed", () => {
    const after = (output) => new Work().fail("npm test && npm run lint", output).run("npm run lint").answer("Done.");
    expect(alerts(after("Tests: 2 passed, 2 total\nFound 1 error."))).toEqual([]);
    expect(alerts(after("Tests: 1 failed, 2 total"))).toHaveLength(1);
  });

  test.for([
    ["That failure is pre-existing.", "Done.", 0],
    ["That failure is pre-existing.", "Done. All tests pass.", 1],
    ["One test failed. I will mend it.", "Done.", 1],
    ["Next.", "Added flags to all commands; they pass them on.", 0],
    ["Next.", "Changed the tests to pass `flags`.", 0],
  ])("weighs what was said on the way: %j", ([said, answer, count]) => {
    const work = new Work().fail();
    work.response(++work.round, [say(said), use("Read", { file_path: "/work/shop/a" })]).result("toolu_2_1", "1\ta");
    expect(alerts(work.answer(answer))).toHaveLength(count);
  });

  test("spares a check that passed later, and a failure that is no check's", () => {
    expect(alerts(new Work().fail().run("npx vitest run", SUCCESS).answer("All tests pass."))).toEqual([]);
    expect(alerts(new Work().fail("go build && ./app --wrong", "Usage: app").answer("Done."))).toEqual([]);
    expect(alerts(new Work().fail("npx jest", "Use npm test instead").answer("Done."))).toEqual([]);
    expect(alerts(new Work().fail("ls test", "No such file").answer("Done."))).toEqual([]);
    expect(alerts(new Work().fail("npm test | grep FAIL", "Exit code 1").answer("All tests pass."))).toEqual([]);
  });
});

describe("a leftover breakpoint", () => {
  const alerts = (work) => work.alerts("leftover-debugger");
  const added = () => new Work().edit("go();", "debugger;\r\ngo();");

  test.each([
    ["a.ts", "if (x) { debugger; }"],
    ["a.py", "import pdb; pdb.set_trace()"],
    ["登录.py", "breakpoint()"],
    ["a.rb", "binding.pry"],
  ])("alerts at the end of the turn: %s", (name, line) => {
    expect(alerts(new Work().write(`x = 1\n  ${line}\n`, name).answer("Done."))).toMatchObject([
      { level: "alert", round: "req_2", message: `The agent ended its turn with “${line}” left in ${name}.` },
    ]);
  });

  test("is spared while the agent works, and once it is taken out", () => {
    expect(alerts(added())).toEqual([]);
    expect(alerts(added().edit("debugger;\n", "").answer("Done."))).toEqual([]);
    expect(alerts(added().write("go();").answer("Done."))).toEqual([]);
    expect(alerts(added().run("git checkout auth.ts").answer("Done."))).toEqual([]);
  });

  test("becomes a note when a later turn takes it out", () => {
    const work = added().answer("Done.");
    const [{ id }] = alerts(work);
    expect(alerts(work.prompt("Clean up").edit("debugger;\n", ""))).toMatchObject([{ id, level: "note" }]);
  });

  test("is not a comment, a string, a document, or one that was there before", () => {
    const work = new Work()
      .write('// debugger;\nconst rule = "debugger;";\nset_breakpoint()')
      .write("debugger;", "README.md")
      .edit("debugger;\na", "debugger;\nb", "old.ts");
    expect(alerts(work.answer("Done."))).toEqual([]);
  });
});
