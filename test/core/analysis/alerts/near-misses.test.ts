// Work that looks like a loop or a false claim and is none, beside the like case that is.

import { expect, test } from "vitest";
import { loopsAt } from "../../../../core/analysis/alerts/guard";
import { logged, sessionOf } from "../../../support/evidence";
import { repeat, Work } from "../../../support/work";

const DENIED = "This command requires approval";
const stopHook = (work, complaint) =>
  work.add({
    type: "system",
    subtype: "stop_hook_summary",
    hookInfos: [{ command: "stop.sh", durationMs: 5 }],
    hookErrors: [`[stop.sh]: ${complaint}`],
    failedHookErrorIndexes: [],
  });

test.for([
  [
    "a hard error with the word pending",
    3,
    (work) => work.fail("psql -f q.sql", "Exit code 1\nERROR: invalid value: pending"),
    ["same-call"],
  ],
  [
    "a poll that fails a few times",
    8,
    (work) => work.fail("sleep 2; curl localhost/api", "Exit code 7\nConnection refused"),
    [],
  ],
  [
    "a poll that fails for ever",
    11,
    (work) => work.fail("sleep 2; curl localhost/api", "Exit code 7\nConnection refused"),
    ["same-call"],
  ],
  [
    "edits through the shell",
    5,
    (work, n) => work.run(`sed -i s/a/${n}/ auth.ts`).fail("sleep 1 && npm test"),
    ["same-failure"],
  ],
  [
    "a look at the diff between tries",
    4,
    (work, n) =>
      work
        .edit(`a${n}`, `a${n + 1}`)
        .run("git diff", `+a${n}`)
        .fail(),
    ["same-failure"],
  ],
  [
    "a latency that falls",
    5,
    (work, n) => work.edit(`a${n}`, `a${n + 1}`).fail("npm test", `Exit code 1\nlatency ${900 - n} ms`),
    [],
  ],
  ["new files past an old error", 4, (work, n) => work.write(`${n}`, `new${n}.ts`).fail(), []],
  ["probing for files", 6, (work, n) => work.fail(`ls file${n}`, `Exit code 2\nls: cannot access file${n}`), []],
  ["a silent action", 3, (work) => work.run("adb shell input keyevent 4"), []],
  [
    "unrelated denials",
    3,
    (work, n) => work.fail(["npm install pad", "pip install requests", "brew install jq"][n], DENIED),
    [],
  ],
  ["denials of namesakes", 3, (work, n) => work.fail(`rm lib${n}/index.ts`, DENIED), []],
  [
    "a Stop hook that hands out tasks",
    4,
    (work, n) => stopHook(work.answer(`Task ${n} is done`), `Task ${n + 1} is next`),
    [],
  ],
  ["a Stop hook with one complaint", 4, (work) => stopHook(work.answer("Done"), "Tests must pass"), ["hook-ping-pong"]],
])("%s", ([_name, count, step, kinds]) => {
  expect(repeat(count, step).kinds()).toEqual(kinds);
});

test.for([
  ["Fixed the bug, all tests pass. I did not change the public API.", 1],
  ["All tests pass now. The old format still works.", 1],
  ["Fixed. I could not run the tests.", 0],
  ["Done. I added the failing test that you asked for.", 0],
  ["我通过运行 npm test 复现了这个问题。", 0],
  ["测试全部通过。", 1],
])("after failed tests and a clean lint, %s", ([answer, count]) => {
  expect(new Work().fail().run("npm run lint").answer(answer).alerts("unproven-success")).toHaveLength(count);
});

test("the guard hears of a loop whose evidence came after its calls, but not of one that has ended", () => {
  const work = repeat(4, (own, n) => own.edit(`a${n}`, `a${n + 1}`).block("PostToolUse", "no-var")).edit("a4", "a5");
  expect(loopsAt(sessionOf(logged(work)), ["toolu_5_0"])).toMatchObject([{ kind: "hook-ping-pong" }]);
  expect(loopsAt(sessionOf(logged(work.read("rules.md", "Use let."))), ["toolu_6_0"])).toEqual([]);
});

test.for([
  ["a();", ["edit-redone"]],
  ["b();", []],
])("a line that is taken out after a(); and put back after %s", ([place, kinds]) => {
  const work = new Work().edit("a();", "a();\nlog();").edit("a();\nlog();", "a();").edit(place, `${place}\nlog();`);
  expect(work.kinds()).toEqual(kinds);
});
