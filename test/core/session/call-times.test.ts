import { expect, test } from "vitest";
import { logged, sessionOf } from "../../support/evidence";
import { use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const EDIT = ["Edit", { file_path: "/work/shop/a.ts", old_string: "a", new_string: "b" }];
const BASH = ["Bash", { command: "make", timeout: 60_000 }];

/** Each row takes a second, besides the `seconds` that pass before each result. */
function timesOf(calls, seconds, { mode = "default", before = (_log) => {}, result = "ok" } = {}) {
  const log = new Transcript().prompt("Go", { permissionMode: mode });
  log.response(
    1,
    calls.map(([tool, input]) => use(tool, input)),
  );
  for (const index of calls.keys()) {
    log.clock += seconds * 1000;
    before(log);
    log.result(`toolu_1_${index}`, result);
  }
  const { toolCalls } = sessionOf(logged(log)).rounds[0];
  return toolCalls.map(({ durationMs, waitedMs, heldMs }) => ({ durationMs, waitedMs, heldMs }));
}

test("an edit that took forty minutes waited for a person", () => {
  expect(timesOf([EDIT], 2400)).toEqual([{ waitedMs: 2_400_000 }]);
  expect(timesOf([EDIT], 0)).toEqual([{ durationMs: 1000 }]);
});

test("where nobody is asked, or a hook could be as slow, the delay has no cause", () => {
  expect(timesOf([EDIT], 2400, { mode: "bypassPermissions" })).toEqual([{ heldMs: 2_400_000 }]);
  expect(timesOf([EDIT], 15)).toEqual([{ heldMs: 15_000 }]);
});

test("a call is not charged the time of the one before it", () => {
  expect(timesOf([EDIT, EDIT], 60)).toEqual([{ waitedMs: 61_000 }, { waitedMs: 60_000 }]);
  expect(timesOf([BASH, EDIT], 4)).toEqual([{ durationMs: 6000 }, { durationMs: 5000 }]);
});

test("a hook's time is not the tool's", () => {
  const hook = { type: "hook_success", hookName: "PreToolUse:Edit", toolUseID: "toolu_1_0", command: "lint" };
  const before = (log) => log.attach({ ...hook, durationMs: 91_000 });
  expect(timesOf([EDIT], 90, { before })).toEqual([{ durationMs: 1000 }]);
});

test("a command waited only for as long as it cannot have run", () => {
  expect(timesOf([BASH], 50)).toEqual([{ durationMs: 51_000 }]);
  expect(timesOf([BASH], 599)).toEqual([{ waitedMs: 540_000 }]);
  const result = "Command running in background with ID: b1. Output is being written to: /tmp/b1";
  expect(timesOf([BASH], 599, { result })).toEqual([{ durationMs: 600_000 }]);
  const data = { type: "bash_progress", elapsedTimeSeconds: 2 };
  const before = (log) => log.add({ type: "progress", data, parentToolUseID: "toolu_1_0" });
  expect(timesOf([BASH], 50, { before })).toEqual([{ durationMs: 3000, waitedMs: 49_000 }]);
});

test("a question only waits", () => {
  expect(timesOf([["AskUserQuestion", {}]], 9)).toEqual([{ waitedMs: 10_000 }]);
});
