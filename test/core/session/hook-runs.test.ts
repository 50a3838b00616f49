import { expect, test } from "vitest";
import { replayLines } from "../../../cli/output/replay-text";
import { hookOutput } from "../../../core/model/facts";
import { loadContexts } from "../../../db/sessions/contexts";
import { logged, SESSION, storeOf } from "../../support/evidence";
import { say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const answered = () => new Transcript().prompt("Hi").response(1, [say("Done")]);
const summary = (commands, hookErrors, more = {}) => ({
  type: "system",
  subtype: "stop_hook_summary",
  hookInfos: commands.map((command) => ({ command })),
  hookErrors,
  ...more,
});

function replayOf(transcript) {
  const { session, load } = loadContexts(storeOf([logged(transcript)]), SESSION);
  const runs = session.rounds[0].hooks.map((run) => [run.command, run.outcome, hookOutput(run, load).stderr]);
  return { session, runs, text: replayLines(session, load).join("\n") };
}

test("an error that names no hook is the only hook's, or else stands by itself", () => {
  const { runs, text } = replayOf(answered().add(summary(["tsc"], ["a.ts(1,1): error TS1005"])));
  expect(runs).toEqual([["tsc", "failed", "a.ts(1,1): error TS1005"]]);
  expect(text).toMatch(/Stop hook failed: tsc\n +a\.ts\(1,1\)/);
  expect(replayOf(answered().add(summary(["tsc", "lint", "say"], ["[lint]: No", "Bad JSON", "Crash"]))).runs).toEqual([
    ["tsc", "unknown", ""],
    ["say", "unknown", ""],
    ["lint", "blocked", "No"],
    [undefined, "failed", "Bad JSON"],
    [undefined, "failed", "Crash"],
  ]);
});

test("a failure that has a row of its own is one run", () => {
  const failure = { type: "hook_non_blocking_error", hookName: "Stop", toolUseID: "u", exitCode: 1 };
  const transcript = answered()
    .attach({ ...failure, command: "tsc", stderr: "Crash" })
    .attach({ ...failure, command: "mute" });
  transcript.add(summary(["tsc", "mute"], ["Crash", "Exit code 1"], { failedHookErrorIndexes: [0, 1] }));
  expect(replayOf(transcript).runs).toEqual([
    ["tsc", "failed", "Crash"],
    ["mute", "failed", ""],
  ]);
});

test("an error that the model was sent back with is an objection", () => {
  const transcript = answered().prompt("Stop hook feedback:\nRun the tests", { isMeta: true });
  transcript.add(summary(["gate"], ["Run the tests"])).response(2, [say("Ran them")]);
  expect(replayOf(transcript).runs).toEqual([["gate", "blocked", "Run the tests"]]);
});

test("each run of a hook is kept", () => {
  const transcript = answered()
    .add(summary(["tsc"], []))
    .add(summary(["tsc"], ["Crash"]))
    .add(summary(["tsc"], []));
  expect(replayOf(transcript).runs.map(([, outcome]) => outcome)).toEqual(["passed", "failed", "passed"]);
});

test("a hook's bare denial is a hook's, and a failed read is nobody's", () => {
  const denial = "Hook PreToolUse:Bash denied this tool";
  const transcript = new Transcript()
    .prompt("Hi")
    .response(1, [use("Bash", { command: "ls" }, "t1"), use("Read", {}, "t2")]);
  transcript.result("t1", denial, { isError: true });
  transcript.result("t2", "<tool_use_error>File does not exist.</tool_use_error>", { isError: true });
  const { session, runs, text } = replayOf(transcript);
  expect(runs).toEqual([[undefined, "blocked", denial]]);
  expect(session.rounds[0].toolCalls).toMatchObject([
    { outcome: "denied", decision: { mechanism: "hook" } },
    { outcome: "ran", failed: true },
  ]);
  expect(text).toContain("rule stopped 1\n");
});
