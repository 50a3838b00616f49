import { describe, expect, test } from "vitest";
import { loadedFile, model, reminder, requests, result, user } from "../../../support/contexts";
import { exchanged, sessionOf } from "../../../support/evidence";
import { modelMessage, say, use } from "../../../support/model";
import { repeat, Work } from "../../../support/work";

const alertsOf = (kind, ...evidence) => sessionOf(...evidence).alerts.filter((alert) => alert.kind === kind);
const RULES = loadedFile("CLAUDE.md", "Use tabs.");
const step = (id, ...added) => [model(use("Bash", { command: `ls ${id}` }, id)), user(result(id, id), ...added)];

function hookRan(work, type, fields) {
  work.run(`ls ${work.round}`, String(work.round));
  const toolUseID = `toolu_${work.round}_0`;
  return work.attach({ type, hookName: "PreToolUse:Bash", toolUseID, command: "sh run.sh hooks/guard.py", ...fields });
}

describe("hook-failed-open", () => {
  test.for([
    ["hook_non_blocking_error", { exitCode: 1, stderr: "Not allowed" }, "exited with 1"],
    ["hook_non_blocking_error", { exitCode: 127, stderr: "not found" }, "could not find its script or a program"],
    ["hook_non_blocking_error", { exitCode: 139 }, "failed"],
    ["hook_cancelled", {}, "timed out"],
  ])("%s %j is one alert for all its runs", ([type, fields, fault]) => {
    expect(repeat(2, (work) => hookRan(work, type, fields)).alerts("hook-failed-open")).toMatchObject([
      { level: "alert", message: expect.stringContaining(`guard.py ${fault} in 2 runs`), rounds: ["req_1", "req_2"] },
    ]);
  });

  test("is not a hook that blocks, nor one that an interruption cancels", () => {
    expect(new Work().edit("a", "b").block("PostToolUse", "Lint").alerts("hook-failed-open")).toEqual([]);
    const interrupted = hookRan(new Work(), "hook_cancelled", {}).prompt("[Request interrupted by user]");
    expect(interrupted.alerts("hook-failed-open")).toEqual([]);
  });
});

test.for([
  ["Warning: do not edit generated files", ["alert"]],
  ["Formatted 1 file, no errors", ["note"]],
  ['{"hookSpecificOutput":{"additionalContext":"Warning: mind the lint"}}', []],
  ['{"additionalContext":"Read the guide"}', ["alert"]],
  ['{"systemMessage":"Warning: for the user"}', []],
])("hook-output-unseen: %s gives %j", ([stdout, levels]) => {
  const alerts = hookRan(new Work(), "hook_success", { stdout }).alerts("hook-output-unseen");
  expect(alerts.map(({ level }) => level)).toEqual(levels);
});

describe("rule-lost-at-compaction", () => {
  const greeting = reminder("SessionStart hook additional context: Never touch billing.");
  const nested = loadedFile("src/CLAUDE.md", "Money is in cents.");
  const opening = [user(RULES, greeting, "Go")];
  const lost = (...again) =>
    alertsOf(
      "rule-lost-at-compaction",
      ...requests(
        opening,
        [...opening, ...step("t1", nested)],
        [user(RULES, ...again, "This session is being continued from a summary.")],
      ),
    );

  test("is an alert for what was there from the start, and a note for what a read brought in", () => {
    expect(Object.fromEntries(lost().map(({ level, evidence }) => [level, evidence[0].text]))).toEqual({
      alert: expect.stringContaining("Never touch billing."),
      note: expect.stringContaining("Money is in cents."),
    });
  });

  test("is not a rule that is sent again", () => {
    expect(lost(greeting, nested)).toEqual([]);
  });
});

describe("subagent-without-instructions", () => {
  const levels = (prompt, call) => {
    const headers = { "x-claude-code-agent-id": "a1" };
    const own = [user(...prompt)];
    const alerts = alertsOf(
      "subagent-without-instructions",
      exchanged(1, "req_1", [user(RULES, "Go")], modelMessage(1, [use("Agent", { prompt: "Look" }, "t0")])),
      exchanged(2, "req_2", own, modelMessage(2, [call]), { headers }),
      exchanged(3, "req_3", [...own, model(call), user(result("t1", "ok"))], modelMessage(3, [say("Done")]), {
        headers,
      }),
    );
    return alerts.map(({ level }) => level);
  };
  const write = use("Write", { file_path: "/work/shop/a.ts", content: "a" }, "t1");

  test("is an alert where it changed a file, and a note where it only read", () => {
    expect(levels(["Look"], write)).toEqual(["alert"]);
    expect(levels(["Look"], use("Read", { file_path: "/work/shop/a.ts" }, "t1"))).toEqual(["note"]);
  });

  test("is not a subagent that has them", () => {
    expect(levels([RULES, "Look"], write)).toEqual([]);
  });
});

describe("repeated-injection", () => {
  const injected = (textAt) => {
    const histories = [[user("Go")]];
    for (const round of [1, 2, 3, 4, 5])
      histories.push([...histories.at(-1), ...step(`t${round}`, loadedFile("src/CLAUDE.md", textAt(round)))]);
    const reply = (round) => ({
      ...modelMessage(round, [say("ok")]),
      usage: { input_tokens: 100 + 2000 * round, output_tokens: 1 },
    });
    return alertsOf(
      "repeated-injection",
      ...histories.map((messages, round) => exchanged(round, `req_${round}`, messages, reply(round))),
    );
  };
  const long = "Money is in cents. ".repeat(400);

  test("is raised by the fourth copy of a long text", () => {
    expect(injected(() => long)).toMatchObject([
      { round: "req_4", message: expect.stringContaining("src/CLAUDE.md 5 times") },
    ]);
  });

  test("is not a short text, nor texts that differ", () => {
    expect(injected(() => "Money is in cents.")).toEqual([]);
    expect(injected((round) => `${round} ${long}`)).toEqual([]);
  });
});

describe("cache-break", () => {
  const breaks = ({ gap = 5, ruleAt = () => "Tabs.", read = 0 }) => {
    const usage = {
      input_tokens: 0,
      output_tokens: 1,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: 50_000 - read,
    };
    const history = (round) => [
      user(loadedFile("CLAUDE.md", ruleAt(round)), "Go"),
      ...["t1", "t2"].slice(0, round).flatMap((id) => step(id)),
    ];
    const exchange = (round) =>
      exchanged(round * gap, `req_${round}`, history(round), { ...modelMessage(round, [say("ok")]), usage });
    return alertsOf("cache-break", ...[0, 1, 2].map(exchange));
  };

  test("is an alert where one part keeps changing, and a note where the cache expired", () => {
    expect(breaks({ ruleAt: (round) => `It is ${round} o'clock.` })).toMatchObject([
      {
        level: "alert",
        round: "req_2",
        message: expect.stringMatching(/2 times, for 100k tokens.*CLAUDE\.md changed/),
      },
    ]);
    expect(breaks({ gap: 400 })).toMatchObject([{ level: "note", message: expect.stringContaining("expired") }]);
  });

  test("is not a request that was read from the cache", () => {
    expect(breaks({ read: 49_900 })).toEqual([]);
  });
});
