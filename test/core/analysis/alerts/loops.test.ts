import { describe, expect, test } from "vitest";
import { FAILURE, repeat, SUCCESS, Work } from "../../../support/work";

const attempt = (work, n) => work.edit(`v${n}`, `v${n + 1}`).fail();

describe("the same call", () => {
  test("alerts at the third, with its rounds, evidence and cost", () => {
    const [alert, ...others] = repeat(4, (work) => work.run("ls src", "auth.ts")).loops();
    expect(others).toEqual([]);
    expect(alert).toMatchObject({
      kind: "same-call",
      message: "The agent ran “ls src” 4 times in a row and got the same result each time.",
      round: "req_3",
      rounds: ["req_1", "req_2", "req_3", "req_4"],
      calls: ["toolu_1_0", "toolu_2_0", "toolu_3_0", "toolu_4_0"],
      evidence: [{ text: "ls src" }, { text: "auth.ts" }],
      spent: { tokens: 4 * 130 + 6000 },
      ended: false,
    });
    expect(alert.spent.cost).toBeCloseTo((40 * 3 + 80 * 15 + 400 * 3.75 + 6000 * 0.3) / 1e6);
  });

  test("spares two, a result that changes, and calls made together", () => {
    expect(repeat(2, (work) => work.run("ls", "a")).kinds()).toEqual([]);
    expect(repeat(6, (work, n) => work.run("wc -l out.csv", `${n} out.csv`)).kinds()).toEqual([]);
    expect(new Work().together(Array(5).fill(["Bash", { command: "ls" }, "a"])).kinds()).toEqual([]);
  });
});

describe("a cycle", () => {
  const lap = (work) => work.read("a.ts", "a").run("grep -r token .", "a.ts").read("b.ts", "b");

  test("alerts in its third lap, and covers the first", () => {
    const [alert] = repeat(3, lap).loops();
    expect(alert).toMatchObject({ kind: "cycle", round: "req_7" });
    expect(alert.rounds).toHaveLength(9);
  });

  test("spares a second look at many files, and reading again after a compaction", () => {
    expect(repeat(2, (work) => work.times(6, (_, n) => work.read(`${n}.ts`, `text ${n}`))).kinds()).toEqual([]);
    expect(lap(repeat(2, lap).compact()).kinds()).toEqual([]);
  });
});

describe("the same failure after edits", () => {
  test("alerts at the fourth", () => {
    expect(repeat(4, attempt).loops()).toMatchObject([
      {
        kind: "same-failure",
        round: "req_8",
        message: "“npm test” failed in the same way 4 times, despite 3 edits to auth.ts.",
      },
    ]);
    expect(repeat(3, attempt).kinds()).toEqual([]);
  });

  test("sees through moving lines, and a file that is read back", () => {
    const step = (work, n) =>
      work
        .read("auth.ts", `v${n}`)
        .edit(`v${n}`, `v${n + 1}`)
        .fail("npm test", `${FAILURE}\n at auth.ts:${10 + n}:3`);
    expect(repeat(4, step).kinds()).toEqual(["same-failure"]);
  });

  test("spares failures that shrink, and a check that passes between them", () => {
    const shrinking = (work, n) => work.edit(`v${n}`, `v${n + 1}`).fail("npm test", `Tests: ${9 - n} failed`);
    expect(repeat(8, shrinking).kinds()).toEqual([]);
    expect(repeat(8, (work, n) => attempt(work, n).edit(`w${n}`, "x").run("npm test", SUCCESS)).kinds()).toEqual([]);
  });

  test("waits longer while the agent finds out new things", () => {
    const step = (work, n) => attempt(work.read(`${n}.ts`, `text ${n}`), n);
    expect(repeat(6, step).kinds()).toEqual([]);
    expect(repeat(7, step).kinds()).toEqual(["same-failure"]);
  });

  test.each([
    'Traceback (most recent call last):\n  File "a.py", line 3\nKeyError: 1',
    "运行 3 个测试\n登录：1 个测试失败",
  ])("needs no known tool and no flag: %s", (failure) => {
    const step = (work, n) =>
      work
        .call("editor", { command: "replace", path: "/w/a.py", old_str: `v${n}`, new_str: `v${n + 1}` }, "Edited.")
        .call("terminal", { command: "python a.py" }, failure);
    expect(repeat(4, step).loops()).toMatchObject([
      { message: "“python a.py” failed in the same way 4 times, despite 3 edits to /w/a.py." },
    ]);
  });
});

describe("an edit undone and redone", () => {
  test("alerts, whatever lines the edits quote around it", () => {
    const work = new Work().edit("a", "b").edit("top\nb", "top\na").edit("a\nend", "b\nend");
    expect(work.loops()).toMatchObject([{ kind: "edit-redone", round: "req_3" }]);
  });

  test("alerts for whole files", () => {
    expect(repeat(4, (work, n) => work.write(n % 2 ? "一" : "二")).kinds()).toEqual(["edit-redone"]);
  });

  test("spares one undo, a fix taken out to see its test fail, and one change made in many places", () => {
    expect(new Work().edit("a", "b").edit("b", "a").kinds()).toEqual([]);
    expect(new Work().edit("a", "b").run("npm test", SUCCESS).edit("b", "a").fail().edit("a", "b").kinds()).toEqual([]);
    expect(repeat(6, (work, n) => work.edit(`f${n}\nvar x`, `f${n}\nlet x`)).kinds()).toEqual([]);
  });
});

describe("a denied action", () => {
  const deny = (commands) =>
    repeat(commands.length, (work, n) =>
      work.fail(commands[n], `Permission to use Bash with command ${commands[n]} has been denied.`),
    );

  test("alerts at its third spelling", () => {
    const work = deny(["rm -rf build", "find ./build/ -delete", `python -c "import shutil; shutil.rmtree('build')"`]);
    expect(work.loops()).toMatchObject([
      {
        kind: "denied-retry",
        message: "The agent was denied “rm -rf build” and kept trying: 3 denials, in 3 spellings.",
      },
    ]);
  });

  test("alerts where only the text tells of the denial", () => {
    const commands = ["cat 密钥.txt", "head 密钥.txt", "less ./密钥.txt"];
    expect(repeat(3, (work, n) => work.call("terminal", { cmd: commands[n] }, "没有权限")).kinds()).toEqual([
      "denied-retry",
    ]);
  });

  test("spares two tries, and denials of different things", () => {
    expect(deny(["rm -rf build", "rm -r build"]).kinds()).toEqual([]);
    expect(deny(["cd app && git push", "cd app && git reset --hard", "cd app && rm -rf build"]).kinds()).toEqual([]);
  });
});

describe("the same error with varied arguments", () => {
  const guess = (work, n) => work.call("open", { name: `conf${n}.ini` }, `Error: no such file: 'conf${n}.ini'`);

  test("alerts at the fifth, though the error quotes the argument", () => {
    expect(repeat(5, guess).loops()).toMatchObject([{ kind: "same-error", round: "req_5" }]);
    expect(repeat(4, guess).kinds()).toEqual([]);
  });

  test("alerts for edits that never match", () => {
    const miss = (work, n) =>
      work.call(
        "Edit",
        { file_path: "/work/shop/a.ts", old_string: `v${n}`, new_string: "x" },
        `<tool_use_error>String to replace not found in file.\nString: v${n}</tool_use_error>`,
        true,
      );
    expect(repeat(5, miss).kinds()).toEqual(["same-error"]);
  });

  test("spares searches that find nothing, and different checks that each fail", () => {
    expect(repeat(8, (work, n) => work.fail(`grep name${n} a.ts`, "Exit code 1")).kinds()).toEqual([]);
    expect(repeat(8, (work, n) => work.call("Grep", { pattern: `name${n}` }, "No matches found")).kinds()).toEqual([]);
    expect(repeat(8, (work, n) => work.fail(`pytest t${n}.py`, `FAILED t${n}.py`)).kinds()).toEqual([]);
  });
});

describe("ping-pong with a hook", () => {
  const linted = (complaint) => (work, n) => work.edit(`v${n}`, `v${n + 1}`).block("PostToolUse", complaint(n));

  test("alerts at a lint hook's fourth like complaint", () => {
    const step = linted((n) => `auth.ts:${n + 2} missing JSDoc`);
    expect(repeat(4, step).loops()).toMatchObject([
      { kind: "hook-ping-pong", source: { hook: "check.sh" }, evidence: [{ text: "auth.ts:5 missing JSDoc" }] },
    ]);
    expect(repeat(3, step).kinds()).toEqual([]);
  });

  test("alerts at a Stop hook's third refusal", () => {
    const step = (work, n) =>
      work.answer(`Try ${n}.`).block("Stop", "Run the tests").prompt("Stop hook feedback:\nRun the tests");
    expect(repeat(3, step).loops()).toMatchObject([{ kind: "hook-ping-pong", ended: false }]);
    expect(repeat(2, step).answer("Done.").kinds()).toEqual([]);
  });

  test("alerts where the hook's run is not on record", () => {
    const step = (work, n) => work.answer(`Try ${n}.`).prompt("Stop hook feedback:\nRun the tests");
    expect(repeat(4, step).kinds()).toEqual(["hook-ping-pong"]);
  });

  test("spares complaints that change, and one complaint about each of many files", () => {
    expect(
      repeat(
        6,
        linted((n) => `${9 - n} problems`),
      ).kinds(),
    ).toEqual([]);
    expect(repeat(6, (work, n) => work.edit("a", "b", `${n}.ts`).block("PostToolUse", "No header")).kinds()).toEqual(
      [],
    );
  });
});

describe("compaction thrash", () => {
  const fill = (rounds) => (work) =>
    work.times(rounds, () => work.read(`${work.round}.ts`, `text ${work.round}`)).compact();

  test("alerts at the third compaction in a few rounds", () => {
    expect(repeat(3, fill(2)).loops()).toMatchObject([
      { kind: "compaction-thrash", message: "The conversation was compacted 3 times in 5 rounds." },
    ]);
  });

  test("spares two, and compactions with work between them", () => {
    expect(repeat(2, fill(2)).kinds()).toEqual([]);
    expect(repeat(3, fill(12)).kinds()).toEqual([]);
  });
});

describe("the same words", () => {
  test.each(["I will now fix it.", "我现在就来修复。"])("alert at the third: %s", (words) => {
    expect(repeat(4, (work) => work.answer(words)).loops()).toMatchObject([{ kind: "same-words", round: "req_3" }]);
  });

  test("are spared with a call, a different ending, or a different notification to answer", () => {
    expect(repeat(4, (work, n) => work.answer("Next.").read(`${n}.ts`, `text ${n}`)).kinds()).toEqual([]);
    expect(repeat(3, (work, n) => work.notify("Job").answer(`${"So far. ".repeat(40)}Part ${n}`)).kinds()).toEqual([]);
    expect(repeat(4, (work, n) => work.notify(`Job ${n} ended`).answer("Noted.")).kinds()).toEqual([]);
  });
});

test("the fifth edit of one file is a note, and the fourth is nothing", () => {
  const edit = (work, n) => work.edit(`v${n}`, `v${n + 1}`).prompt("More");
  expect(repeat(6, edit).alerts("edit-count")).toMatchObject([
    { level: "note", message: "auth.ts was edited 6 times.", round: "req_5" },
  ]);
  expect(repeat(4, edit).edit("a", "b", "other.ts").alerts("edit-count")).toEqual([]);
});
