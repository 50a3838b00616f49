import { chmodSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { posixTest, test } from "../../../../support/fixtures";
import { Recording, SPAN } from "../../../../support/recorded";

const SETTINGS = ".claude/settings.json";
const SCRIPT = ".claude/hooks/lint.sh";
const COMMAND = `"$CLAUDE_PROJECT_DIR"/${SCRIPT}`;

const hooks = (fields = {}, matcher = "Edit", event = "PostToolUse") => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: COMMAND, ...fields }] }] },
});
const linted = (sandbox, settings = hooks()) =>
  new Recording(sandbox, { [SETTINGS]: settings, [SCRIPT]: "#!/bin/sh\n. lib.sh\n", ".claude/hooks/lib.sh": "a" });
const fails =
  (exitCode = 1, stderr = "bad input", command = COMMAND) =>
  (session) =>
    session.edit("a.ts").hook("hook_non_blocking_error", command, { exitCode, stderr });
const passes = (session) => session.edit("a.ts");

describe("hook-failing", () => {
  test("names the hook, the window and a round, under an id that lasts", ({ sandbox }) => {
    const past = linted(sandbox).sessions(2, fails());
    const [found] = past.findings("hook-failing");
    expect(found).toMatchObject({
      severity: "warning",
      path: SETTINGS,
      message: "The PostToolUse hook lint.sh exits with 1, and the agent goes on without it.",
      evidence: `It failed at least 2 times in 2 sessions of ${SPAN}. It last printed: bad input`,
      seenIn: { session: "s2", round: "req-s2-1" },
    });
    expect(past.sessions(1, fails()).findings("hook-failing")).toMatchObject([{ id: found.id }]);
  });

  test("one crash is too little, even when a fork repeats it", ({ sandbox }) => {
    expect(linted(sandbox).sessions(1, fails()).fork().findings("hook-failing")).toEqual([]);
  });

  test.for([
    ["its script changes", { [SCRIPT]: "#!/bin/sh\nexit 0\n" }, 0],
    ["a script that it sources changes", { ".claude/hooks/lib.sh": "b" }, 0],
    ["its command changes", { [SETTINGS]: hooks({ command: `sh ${COMMAND}` }) }, 0],
    ["it is taken out", { [SETTINGS]: {} }, 0],
    ["its script is only saved again", { ".claude/hooks/lib.sh": "a" }, 1],
    ["another setting changes", { [SETTINGS]: { ...hooks(), model: "opus" } }, 1],
  ])("when %s", ([, files, count], { sandbox }) => {
    expect(linted(sandbox).sessions(2, fails()).write(files).findings("hook-failing")).toHaveLength(count);
  });

  test("a session with no snapshot goes by the files' dates", ({ sandbox }) => {
    const past = linted(sandbox).sessions(2, fails(), { isWatched: false });
    expect(past.findings("hook-failing")).toHaveLength(1);
    expect(past.write({ [SCRIPT]: "#!/bin/sh\n" }).findings("hook-failing")).toEqual([]);
  });

  test("a silent pass clears it, but a session with no call for it does not", ({ sandbox }) => {
    const past = linted(sandbox).sessions(2, fails());
    expect(past.sessions(1, (session) => session.run("ls")).findings("hook-failing")).toHaveLength(1);
    expect(past.sessions(1, passes).findings("hook-failing")).toEqual([]);
  });

  test("one that fails now and then needs a longer calm", ({ sandbox }) => {
    const past = linted(sandbox).sessions(3, (session) => passes(fails()(session)));
    expect(past.findings("hook-failing")).toHaveLength(1);
    expect(past.sessions(3, passes).findings("hook-failing")).toEqual([]);
  });

  test("a missing script is one error at once, until an old file is moved into place", ({ sandbox }) => {
    const path = join(sandbox.project, SCRIPT);
    const past = new Recording(sandbox, { [SETTINGS]: hooks() });
    past.sessions(1, fails(127, `Failed with non-blocking status code: /bin/sh: 1: ${path}: not found`));
    expect(past.scan().findings).toMatchObject([{ check: "missing-hook-script", severity: "error", sessions: 1 }]);
    past.write({ [SCRIPT]: "#!/bin/sh\n" });
    utimesSync(path, 1, 1);
    expect(past.findings("hook-failing")).toEqual([]);
  });

  describe("with a relative path", () => {
    const command = `sh ${SCRIPT}`;
    const faultsAfter = (sandbox, sessions, exitCode, stderr) =>
      new Recording(sandbox, { [SETTINGS]: hooks({ command }), [SCRIPT]: "#!/bin/sh\njq .\n" })
        .sessions(sessions, fails(exitCode, stderr, command))
        .scan()
        .findings.filter(({ severity }) => severity !== "info");

    test.for([
      [1, 127, `/bin/sh: ${SCRIPT}: No such file or directory`],
      [4, 127, `bash: ./${SCRIPT}: No such file or directory`],
      [1, 1, `Error: Cannot find module '/${"deep/".repeat(50)}${SCRIPT}'`],
    ])("not finding its script is one error (%i sessions, exit %i)", ([sessions, exitCode, stderr], { sandbox }) => {
      const found = faultsAfter(sandbox, sessions, exitCode, stderr);
      expect(found).toMatchObject([
        { check: "hook-relative-path", severity: "error", sessions, fix: `Write ${COMMAND}.` },
      ]);
      expect(found[0]).not.toHaveProperty("unfound");
    });

    test("a program that its script lacks is another fault", ({ sandbox }) => {
      expect(faultsAfter(sandbox, 1, 127, `${SCRIPT}: line 2: jq: command not found`)).toMatchObject([
        { check: "hook-failing", severity: "error" },
        { check: "hook-relative-path", severity: "warning" },
      ]);
    });
  });

  test("an interpreter that blocks for want of its script is failing, and a hook that refuses is not", ({
    sandbox,
  }) => {
    const blocks = (blockingError) => (session) =>
      passes(session).hook("hook_blocking_error", undefined, { blockingError: { blockingError, command: COMMAND } });
    const past = linted(sandbox).sessions(2, blocks("Line 3 breaks a rule"));
    expect(past.findings("hook-failing")).toEqual([]);
    past.sessions(
      1,
      blocks(`python3: can't open file '${sandbox.project}/lint.py': [Errno 2] No such file or directory`),
    );
    expect(past.findings("hook-failing")[0].message).toContain("so it blocks the agent");
    const missing = blocks(
      `python3: can't open file '${sandbox.project}/lint.py': [Errno 2] No such file or directory`,
    );
    past.sessions(1, (session) => missing(missing(missing(session))));
    expect(past.findings("hook-failing")[0].evidence).toContain("It failed 4 times in 2 sessions");
    expect(past.write({ "lint.py": "pass" }).findings("hook-failing")).toEqual([]);
  });

  posixTest("making the script executable clears it", ({ sandbox }) => {
    const path = join(sandbox.project, SCRIPT);
    const past = linted(sandbox).sessions(1, fails(126, `/bin/sh: 1: ${path}: Permission denied`));
    chmodSync(path, 0o644);
    expect(past.scan().findings.filter(({ sessions }) => sessions)).toMatchObject([
      { repair: { kind: "make_executable" } },
    ]);
    chmodSync(path, 0o755);
    expect(past.findings("hook-failing")).toEqual([]);
  });

  test("raising the timeout clears a hook that timed out", ({ sandbox }) => {
    const past = linted(sandbox).sessions(2, (session) => passes(session).hook("hook_cancelled", COMMAND));
    expect(past.findings("hook-failing")[0].message).toContain("times out");
    expect(past.write({ [SETTINGS]: hooks({ timeout: 900 }) }).findings("hook-failing")).toEqual([]);
  });

  test("Reins' own hook is not the user's", ({ sandbox }) => {
    const command = "curl http://127.0.0.1:4318/hooks/claude-code";
    const past = linted(sandbox, hooks({ command })).sessions(3, fails(7, "refused", command));
    expect(past.scan().findings.filter(({ seenIn }) => seenIn)).toEqual([]);
  });
});

describe("hook-slow", () => {
  const takes = (durationMs) => (session) =>
    passes(session).hook("hook_success", COMMAND, { stdout: "{}", durationMs });

  test("needs five timed runs, and clears when the latest are fast", ({ sandbox }) => {
    const past = linted(sandbox).sessions(4, takes(3000));
    expect(past.findings("hook-slow")).toEqual([]);
    expect(past.sessions(1, takes(90_000)).findings("hook-slow")).toMatchObject([
      {
        message: "The PostToolUse hook lint.sh keeps the agent waiting for about 3.0s.",
        evidence: `That is the median of 5 timed runs in 5 sessions of ${SPAN}.`,
      },
    ]);
    expect(past.sessions(2, takes(100)).findings("hook-slow")).toEqual([]);
  });

  test("clears when the hook goes to the background", ({ sandbox }) => {
    const past = linted(sandbox).sessions(5, takes(3000));
    expect(past.write({ [SETTINGS]: hooks({ async: true }) }).findings("hook-slow")).toEqual([]);
  });
});

test("hook-unheard is for advice, not progress, and clears when the script changes", ({ sandbox }) => {
  const prints = (stdout) => (session) => passes(session).hook("hook_success", COMMAND, { stdout, exitCode: 0 });
  const past = linted(sandbox).sessions(1, prints("Formatted a.ts"));
  expect(past.findings("hook-unheard")).toEqual([]);
  expect(past.sessions(1, prints("Warning: add a test")).findings("hook-unheard")).toMatchObject([
    {
      evidence: `That happened in 1 session of ${SPAN}. It printed: Warning: add a test`,
      seenIn: { session: "s2", round: "req-s2-1" },
    },
  ]);
  expect(past.write({ [SCRIPT]: "#!/bin/sh\n" }).findings("hook-unheard")).toEqual([]);
});

describe("hook-never-fired", () => {
  test("a hook that passes in silence has fired, and the map says when", ({ sandbox }) => {
    const { findings, parts } = linted(sandbox).sessions(10, passes).scan();
    expect(findings.filter(({ check }) => check === "hook-never-fired")).toEqual([]);
    expect(parts.find(({ kind }) => kind === "hook").lastUse.session).toBe("s10");
  });

  test("a matcher that no call fitted counts only the sessions that had it", ({ sandbox }) => {
    const past = linted(sandbox).sessions(3, passes);
    past.write({ [SETTINGS]: hooks({}, "mcp__old__.*") }).sessions(9, passes);
    expect(past.findings("hook-never-fired")).toEqual([]);
    expect(past.sessions(1, passes).findings("hook-never-fired")).toMatchObject([
      { evidence: `No tool that fits its matcher, mcp__old__.*, was called in 10 sessions of ${SPAN}.` },
    ]);
  });

  test("a matcher may have the tool's former name", ({ sandbox }) => {
    const past = linted(sandbox, hooks({}, "Task")).sessions(10, (session) => session.call("Agent", { prompt: "a" }));
    expect(past.findings("hook-never-fired")).toEqual([]);
  });

  test("a Stop hook is missed only where the client lists those that ran", ({ sandbox }) => {
    const stops = (command) => (session) =>
      session.answer().add({ type: "system", subtype: "stop_hook_summary", hookInfos: [{ command }], hookErrors: [] });
    const past = linted(sandbox, hooks({}, "", "Stop")).sessions(3, (session) => session.answer());
    expect(past.findings("hook-never-fired")).toEqual([]);
    expect(past.sessions(3, stops("other.sh")).findings("hook-never-fired")).toMatchObject([{ severity: "warning" }]);
    expect(past.sessions(1, stops(COMMAND)).findings("hook-never-fired")).toEqual([]);
  });
});
