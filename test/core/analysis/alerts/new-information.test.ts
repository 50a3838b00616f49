import { describe, expect, test } from "vitest";
import { detectAlerts } from "../../../../core/analysis/alerts";
import { assembleSession } from "../../../../core/session/assemble";
import { factLoader, sessionFacts } from "../../../../db/evidence/facts";
import { user } from "../../../support/contexts";
import { exchanged, exported, hooked, logged, SESSION, sessionOf, storeOf } from "../../../support/evidence";
import { modelMessage, use } from "../../../support/model";
import { FAILURE, repeat, SUCCESS, Work } from "../../../support/work";

const look = (work) => work.run("ls src", "auth.ts");

test.each(
  Object.entries({
    "polling with a sleep": (work) => work.fail("sleep 5 && curl localhost:3000", "Connection refused"),
    "polling between sleeps": (work) => work.run("sleep 30").run("cat result.txt", "nothing"),
    "polling a job": (work) => work.call("job", { id: 7 }, '{"status": "running"}'),
    "polling in Chinese": (work) => work.call("job", { id: 7 }, "任务运行中"),
    "polling a log": (work) => work.run("tail -n 5 server.log", "listening"),
    "paged reads": (work, n) => work.read("big.log", "the same line", { offset: n * 100, limit: 100 }),
    "a key pressed again": (work) => work.call("browser_press_key", { key: "Tab" }, "Pressed"),
    "batch work": (work, n) => work.edit("a", "b", `${n}.ts`).run("git add -A").run("npm test", SUCCESS),
    "a batch over ids": (work, n) => work.run(`git branch -D a1b2c3d${n}`, `Deleted a1b2c3d${n}`),
    "a passing check": (work) => work.run("cd app && npm run build 2>&1 | tail", "built"),
    "several passing checks": (work) => work.run("npx tsc").run("cargo clippy", "Finished").run("./all.sh", SUCCESS),
    "a passing check that logs an error": (work) => work.run("pytest", "ValueError: as expected\n3 passed"),
    "a new prompt each time": (work) => work.fail().answer("It fails.").prompt("Try again"),
    "a steer each time": (work) => work.fail().attach({ type: "queued_command", prompt: "再试一次" }),
  }),
)("spares %s", (_, step) => {
  expect(repeat(10, step).kinds()).toEqual([]);
});

test("a background task's notification is not a person", () => {
  expect(repeat(3, (work, n) => work.fail().answer("Hm.").notify(`Job ${n} ended`)).kinds()).toEqual(["same-call"]);
});

test("each thread is judged apart", () => {
  const lookIn = (work, agentId) => work.together([["Bash", { command: "ls" }, "a"]], { isSidechain: true, agentId });
  expect(repeat(4, (work, n) => lookIn(work, `agent-${n}`)).kinds()).toEqual([]);
  expect(repeat(3, (work, n) => lookIn(work, "one").prompt("Go on").read(`${n}.ts`, `text ${n}`)).kinds()).toEqual([
    "same-call",
  ]);
});

test.each(
  Object.entries({
    times: (n) => `2026-03-09T12:0${n}:11.52Z no rows at 9:1${n}:07 (${n + 8}.2s, ${n * 70}ms)`,
    ids: (n) =>
      `no rows for 3f2b8c1${n}-0a1b-4c2d-8e3f-0123456789ab, req_01Fr${n}aI99Rzfs, pid ${n + 998}, 0x7ffe12a${n}`,
    "temporary paths": (n) =>
      `no rows in /tmp/tmp${"xyz"[n]}q/a.db or C:\\Users\\a\\AppData\\Local\\Temp\\${"xyz"[n]}\\a.db`,
    "Chinese times": (n) => `没有结果，耗时 ${n + 1}.5 秒`,
    "line ends and colours": (n) => (n % 2 ? "no\r\nrows\r\n" : "\u001b[31mno\u001b[0m\nrows"),
    "a huge output's time": (n) => `took ${10 ** n}ms\n${"a row\n".repeat(20_050)}`,
  }),
)("compares results without %s", (_, result) => {
  expect(repeat(3, (work, n) => work.run("./query", result(n))).kinds()).toEqual(["same-call"]);
});

describe("one alert for a loop", () => {
  test("keeps its id and its round as it grows and other detectors see it", () => {
    const work = new Work();
    const seen = Array.from({ length: 8 }, (_, n) =>
      work
        .fail()
        .edit(...(n % 2 ? ["b", "a"] : ["a", "b"]))
        .loops(),
    );
    const raised = seen.filter((loops) => loops.length > 0);
    expect(raised).toHaveLength(6);
    expect(new Set(raised.flat().map(({ id, round }) => `${id} ${round}`)).size).toBe(1);
    const [last] = seen.at(-1);
    expect(last.rounds).toEqual(Array.from({ length: 16 }, (_, n) => `req_${n + 1}`));
    expect(last.spent.tokens).toBe(16 * 130 + 120_000);
    expect(last.evidence.map(({ text }) => text).join()).toContain("failed in the same way 8 times");
    expect(Object.keys(last)).not.toContain("byRound");
  });

  test("keeps its id when the rest of a round's evidence gives it a better name", () => {
    const work = repeat(2, (work) => work.answer("Done.").block("Stop", "Run the tests")).answer("Done.");
    const [before] = work.loops();
    const [after] = work.block("Stop", "Run the tests").loops();
    expect([before.kind, after.kind]).toEqual(["same-words", "hook-ping-pong"]);
    expect(after.id).toBe(before.id);
  });

  test("ends when the agent moves on, and a later loop is another alert", () => {
    const loops = repeat(3, look)
      .read("a.ts", "news")
      .times(3, (work) => work.fail())
      .loops();
    expect(loops.map(({ ended }) => ended)).toEqual([true, false]);
    expect(loops[0].id).not.toBe(loops[1].id);
  });
});

describe("one channel alone", () => {
  const input = { command: "npm test" };
  const rounds = [1, 2, 3];
  const kindsIn = (evidence) =>
    sessionOf(...evidence).alerts.flatMap(({ family, kind }) => (family === "loop" ? kind : []));

  test("hooks show a loop", () => {
    const failure = (n) => ({ tool_name: "Bash", tool_input: input, tool_use_id: `call-${n}`, error: FAILURE });
    expect(kindsIn(rounds.map((n) => hooked(n, "PostToolUseFailure", failure(n))))).toEqual(["same-call"]);
  });

  test("the wire shows a loop", () => {
    const messages = [user("Fix it")];
    const exchanges = [...rounds, 4].map((n) => {
      const reply = modelMessage(n, [use("Bash", input)]);
      const exchange = exchanged(n, `req_${n}`, messages, reply);
      const result = { type: "tool_result", tool_use_id: `toolu_${n}_0`, content: FAILURE, is_error: true };
      messages.push({ role: "assistant", content: reply.content }, user(result));
      return exchange;
    });
    expect(kindsIn(exchanges)).toEqual(["same-call"]);
  });

  test("telemetry without outputs does not take failures to be alike", () => {
    const fields = {
      tool_name: "Bash",
      tool_input: JSON.stringify(input),
      success: "false",
      error: "Shell command failed",
    };
    const events = rounds.map((n) => [n, "tool_result", { ...fields, tool_use_id: `call-${n}` }]);
    expect(sessionOf(exported(...events)).counts.failed).toBe(3);
    expect(kindsIn([exported(...events)])).toEqual([]);
  });
});

test("no call or result is read again where nothing is wrong", () => {
  const store = storeOf([logged(repeat(30, (work, n) => work.edit("a", "b", `${n}.ts`).run("npm test", SUCCESS)))]);
  const loaded = [];
  const { session } = assembleSession(
    sessionFacts(store, SESSION),
    (ref) => {
      const fact = factLoader(store)(ref);
      loaded.push(fact.type);
      return fact;
    },
    (activity) => detectAlerts(activity, {}),
  );
  expect(session.counts.toolCalls).toBe(60);
  expect(loaded.filter((type) => type === "call" || type === "result")).toEqual([]);
});
