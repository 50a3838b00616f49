import { expect, test } from "vitest";
import { replayLines } from "../../../cli/output/replay-text";
import { hookOutput } from "../../../core/model/facts";
import { loadContexts } from "../../../db/sessions/contexts";
import { exported, logged, requestBody, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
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

test("a Stop hook that is a prompt sends the model back by a model's verdict", () => {
  const hookInfos = [{ command: "Tested?", promptText: "Tested?" }];
  const transcript = answered()
    .add(summary([], ["[Tested?]: No test ran"], { hookInfos }))
    .response(2, [say("Now it is")]);
  expect(replayOf(transcript).session.rounds[0].end.overruledBy).toMatchObject({
    by: "mixed",
    mechanism: "prompt_hook",
    source: { hook: "Tested?" },
  });
});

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

test.for(["Exit code 1", "Hook [mute] exited with code 1."])(
  "a failure that is also listed as %s is one run",
  (listed) => {
    const failure = { type: "hook_non_blocking_error", hookName: "Stop", toolUseID: "u", exitCode: 1 };
    const transcript = answered()
      .attach({ ...failure, command: "tsc", stderr: "Crash" })
      .attach({ ...failure, command: "mute" });
    transcript.add(summary(["tsc", "mute"], [listed, "Crash"], { failedHookErrorIndexes: [0, 1] }));
    expect(replayOf(transcript).runs).toEqual([
      ["tsc", "failed", "Crash"],
      ["mute", "failed", ""],
    ]);
  },
);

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
  expect(text).toContain(`\n        ${denial}\n`);
});

test("an error without a row is not taken for another hook's", () => {
  const blockingError = { command: "lint", blockingError: "[lint]: No" };
  const transcript = answered().attach({ type: "hook_blocking_error", hookName: "Stop", blockingError });
  transcript.add(summary(["lint", "gate"], ["[lint]: No", "Not yet"], { failedHookErrorIndexes: [] }));
  expect(replayOf(transcript).runs).toContainEqual([undefined, "blocked", "Not yet"]);
});

test("a prompt that a hook refused is whole, and so is the reason", () => {
  const [reason, typed] = [`${"Not this. ".repeat(40)}Ask again.`, "Quote it:\n\nOriginal prompt: twice"];
  const content = `UserPromptSubmit operation blocked by hook:\n[gate]: ${reason}\n\n\nOriginal prompt: ${typed}`;
  const transcript = answered().add({ type: "system", subtype: "informational", content, promptSubmitEnding: {} });
  const { session, load } = loadContexts(storeOf([logged(transcript.prompt("Go").response(2, [say("Ok")]))]), SESSION);
  const runs = [...session.turns, ...session.rounds].map(({ hooks }) =>
    hooks.map((run) => [run.command, run.outcome, hookOutput(run, load).stderr]),
  );
  expect(runs).toEqual([[], [["gate", "blocked", reason]], [], [], []]);
  expect(replayLines(session, load).join("\n")).toMatch(
    /Original prompt: twice\n +UserPromptSubmit hook blocked: gate/,
  );
});

test("a denial that telemetry counts, and whose reason it shows, is one run", () => {
  const call = use("Bash", { command: "ls" }, "t1");
  const refusal = { type: "tool_result", tool_use_id: "t1", is_error: true, content: "PreToolUse:Bash hook error: No" };
  const asked = [{ role: "user", content: "Hi" }];
  const refused = [...asked, { role: "assistant", content: [call] }, { role: "user", content: [refusal] }];
  const round = (second, messages, content) => {
    const [request_id, query_source] = [`req_${second}`, "repl_main_thread"];
    return [
      [second, "api_request_body", { query_source, body: requestBody(messages) }],
      [second + 1, "api_request", { query_source, request_id, duration_ms: 1000 }],
      [
        second + 1,
        "api_response_body",
        { query_source, request_id, body: JSON.stringify(modelMessage(second, content)) },
      ],
    ];
  };
  const counted = { hook_name: "PreToolUse:Bash", num_hooks: 1, num_blocking: 1, total_duration_ms: 7 };
  const { rounds } = sessionOf(
    exported(...round(1, asked, [call]), [3, "hook_execution_complete", counted], ...round(4, refused, [say("Ok")])),
  );
  expect(rounds.flatMap(({ hooks }) => hooks)).toMatchObject([{ call: "t1", outcome: "blocked", durationMs: 7 }]);
});
