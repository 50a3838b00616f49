import { describe, expect, onTestFinished, test } from "vitest";
import { reportOf } from "../../../core/analysis/health/report";
import { Recording } from "../../support/recorded";
import { Sandbox } from "../../support/sandbox";

const FAILED = { isError: true };
const fail = (session, command, said, exit = 1) => session.run(command, FAILED, `Exit code ${exit}\n${said}`);

const found = (history) => history.findings("recurring-failure");
const fixed = (history) => history.scan().fixed.filter(({ check }) => check === "recurring-failure");

function recording(files = {}) {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.dispose());
  return new Recording(sandbox, files);
}

/** Three sessions that were sent these instructions. */
function withInstructions(text, work, count = 3) {
  return recording({ "CLAUDE.md": text }).sessions(count, (session, index) =>
    work(session.loaded("CLAUDE.md", text), index).answer(),
  );
}

describe("what went wrong", () => {
  test("a flag that fails in its own program and in one that it is handed to has two causes", () => {
    const history = recording().sessions(3, (session) => {
      fail(session, "cat -A a", "cat: illegal option -- A\nusage: cat [-nv] [file ...]");
      fail(session, "trim status; cat -A b", "error: unexpected argument '-A' found\n\nUsage: trim read <FILE>");
      return session.answer();
    });
    expect(Object.fromEntries(found(history).map(({ message, times }) => [message, times]))).toEqual({
      "`cat -A` fails in 3 sessions: the option `-A` is not known.": 3,
      "`cat -A` fails in 3 sessions: it is handed to `trim`, which does not know `-A`.": 3,
    });
  });

  test.each([
    ["python gen.py", "zsh:1: command not found: python", "python3 gen.py", "command python", "python", "python3"],
    [
      "python gen.py",
      "bash: Zeile 1: python: Kommando nicht gefunden.",
      "python3 gen.py",
      "command python",
      "python",
      "python3",
    ],
    [
      "pytest -q",
      "pytest : The term 'pytest' is not recognized as the name of a cmdlet",
      "uv run pytest -q",
      "command pytest",
      "pytest",
      "uv run pytest",
    ],
    ["npm run tests", 'npm error Missing script: "tests"', "npm test", "script tests", "npm run tests", "npm test"],
    [
      "make check",
      "make: *** No rule to make target 'check'.  Stop.",
      "make test",
      "script make check",
      "make check",
      "make test",
    ],
    [
      "cargo nextest run",
      "error: no such command: `nextest`",
      "cargo test",
      "subcommand cargo nextest",
      "cargo nextest",
      "cargo test",
    ],
    ["grep -rP 'a' src", "grep: invalid option -- P", "grep -E 'a' src", "flag grep -P", "grep -P", "grep -E"],
    [
      "pytest tests",
      "E   ModuleNotFoundError: No module named 'shop.db'",
      "uv run pytest tests",
      "module shop",
      "pytest tests",
      "uv run pytest tests",
    ],
    [
      "yarn install",
      "This project is configured to use pnpm",
      "pnpm install",
      "other yarn: this project is configured to use pnpm",
      "yarn install",
      "pnpm install",
    ],
    [
      "make it",
      "panic: set the variable first",
      "DB=local make it",
      "other make: panic set the variable first",
      "make it",
      "DB=local make it",
    ],
  ])("%s: %s", (command, said, next, about, did, instead) => {
    const history = recording().sessions(3, (session) => fail(session, command, said, 127).run(next).answer());
    expect(found(history)).toMatchObject([
      { about, severity: "warning", path: ".", sessions: 3, times: 3, rounds: 3, habit: { did, instead } },
    ]);
  });

  test("counts a failure behind a pipe, and a fork once", () => {
    const history = recording()
      .sessions(3, (session, index) =>
        session.run(`tox -e py${index} 2>&1 | tail -5`, {}, "bash: tox: command not found"),
      )
      .fork();
    expect(found(history)).toMatchObject([{ about: "command tox", sessions: 3, times: 3 }]);
  });

  test("keeps two missing paths, skills and agents apart", () => {
    const history = recording().sessions(3, (session) => {
      for (const name of ["docs/a.md", "docs/b.md"])
        session.call("Read", { file_path: `${session.common.cwd}/${name}` }, FAILED, "File does not exist.");
      session.call("Skill", { skill: "ship" }, FAILED, "<tool_use_error>Unknown skill: ship</tool_use_error>");
      session.call("Task", { subagent_type: "tester", prompt: "a" }, FAILED, "Agent type 'tester' not found.");
      session.call("Task", { subagent_type: "general-purpose", prompt: "a" }).answer();
    });
    const habits = found(history).map(({ habit: { kind, did, instead } }) => [kind, did, instead].join(" ").trim());
    expect(habits.sort()).toEqual(["agent tester general-purpose", "path docs/a.md", "path docs/b.md", "skill ship"]);
  });

  test.each([
    ["a failing test", (s) => fail(s, "npm test", "Tests: 1 failed, 9 passed, 10 total").edit("a.ts").run("npm test")],
    [
      "a lint that is then mended",
      (s) => fail(s, "npm run lint", "error: unused\nFound 1 error.").run("npm run lint -- --fix"),
    ],
    ["a search with no match", (s) => fail(s, "grep -r foo src", "")],
    ["a probe", (s) => fail(s, "docker --version", "bash: docker: command not found", 127)],
    ["a fallback", (s) => s.run("cat .env.local || true", {}, "cat: .env.local: No such file or directory")],
    ["a fluke", (s) => fail(s, "git push", "fatal: Could not resolve host: example.com")],
    ["a log that quotes an error", (s) => s.run("cat ci.log | tail", {}, "bash: jq: command not found")],
    [
      "a conflict",
      (s) => fail(s, "git rebase main", "error: could not apply it").edit("a.ts").run("git rebase --continue"),
    ],
    [
      "a push that is behind",
      (s) => fail(s, "git push", "error: failed to push some refs").run("git pull").run("git push"),
    ],
    [
      "the client's guard",
      (s) =>
        s.call("Edit", { file_path: "/a.ts" }, FAILED, "<tool_use_error>File has not been read yet.</tool_use_error>"),
    ],
  ])("leaves out %s", (_name, work) => {
    expect(found(recording().sessions(4, (session) => work(session).answer()))).toEqual([]);
  });

  test("gives no way out where the sessions differ", () => {
    const history = recording().sessions(3, (session, index) =>
      fail(session, "npm run check", 'Missing script: "check"').run(`npm run ${["lint", "test", "build"][index]}`),
    );
    expect(found(history).map(({ wayOut, habit }) => [wayOut, habit.instead])).toEqual([[undefined, undefined]]);
  });

  test("finds a hook that the agent keeps running into, whatever the file", () => {
    const history = recording().sessions(3, (session, index) =>
      session
        .run(`npm install left-${index}`, FAILED, "PreToolUse:Bash hook error: [guard.sh]: Use pnpm in this project")
        .run(`pnpm install left-${index}`),
    );
    expect(found(history)).toMatchObject([{ habit: { did: "npm install", instead: "pnpm install" } }]);
  });
});

describe("the cause", () => {
  const missing = (session) => fail(session, "npm run tests", 'Missing script: "tests"').run("npm test");

  test.each([
    ["# Shop\n\nRun `npm run tests` before you commit.", 3],
    ["Never commit without running `npm run tests`.", 1],
    ["提交前运行 `npm run tests`。", 1],
    ["## Commands\r\n```sh\r\nnpm run tests # all of them\r\n```\r\n", 3],
    ["Never run `npm run lint` or `npm run tests`.", undefined],
    ["`npm run tests` does not work.", undefined],
    ["不要运行 `npm run tests`。", undefined],
    ["Do not run these:\n- `npm run tests`", undefined],
    ["```sh\n# ❌ Wrong\nnpm run tests\n```", undefined],
    ["Run `npm run tests:unit`, and all the tests with npm.", undefined],
  ])("%j", (text, line) => {
    const [finding] = found(withInstructions(text, missing));
    expect([finding.path, finding.line, finding.severity]).toEqual(
      line ? ["CLAUDE.md", line, "error"] : [".", undefined, "warning"],
    );
  });

  test.each([
    ["Always run `pnpm generate` first.", undefined],
    ["Install packages with `pnpm`.", 1],
  ])("of a missing program: %s", (text, line) => {
    const history = withInstructions(text, (session) => fail(session, "pnpm add a", "sh: pnpm: not found", 127));
    expect(found(history).map((finding) => finding.line)).toEqual([line]);
  });

  test("is no line where the script is there, and the agent was in another folder", () => {
    const history = withInstructions("Run `npm run lint`.", (session) =>
      fail(session, "npm run lint", 'Missing script: "lint"').run("cd .. && npm run lint"),
    );
    expect(found(history)).toMatchObject([{ path: ".", severity: "info" }]);
  });

  test("is the rule, and not the examples under it", () => {
    const text = "# Wrap\nAlways prefix commands with `wrap`.\n```\nwrap git status\nwrap bun test\n```";
    const history = withInstructions(text, (session) =>
      fail(session, "wrap bun test", "error: unrecognized subcommand 'bun'").run("bun test"),
    );
    expect(found(history)).toMatchObject([{ line: 2, habit: { did: "wrap bun", instead: "bun" } }]);
  });

  test("is no line where the person asked for it", () => {
    const history = withInstructions("Run `npm run tests`.", (session) =>
      missing(session.prompt("Do `npm run tests`")),
    );
    expect(found(history)).toMatchObject([{ path: ".", evidence: expect.stringContaining("the prompt asked") }]);
  });
});

describe("a line that spells out the command", () => {
  test.each([
    [
      "cargo test --features full",
      "error: the package does not contain this feature",
      "cargo test --all-features",
      "cargo test --features full",
      "cargo test --all-features",
    ],
    [
      "dotnet test Shop.sln",
      "MSBUILD : error MSB1009: Project file does not exist.",
      "dotnet test Shop.slnx",
      "dotnet test Shop.sln",
      "dotnet test Shop.slnx",
    ],
    [
      "go test -race ./...",
      "go: -race requires cgo",
      "CGO_ENABLED=1 go test -race ./...",
      "go test",
      "CGO_ENABLED=1 go test",
    ],
    ["./seed.sh", "bash: ./seed.sh: Permission denied", "bash seed.sh", "seed.sh", "bash seed.sh"],
    [
      "jest --reporter=dot",
      'Unrecognized option "reporter".',
      "jest --reporters=dot",
      "jest --reporter",
      "jest --reporters=dot",
    ],
    [
      ".\\build.ps1 -Release",
      "A parameter cannot be found that matches parameter name 'Release'.",
      ".\\build.ps1 -Mode Release",
      "./build.ps1 -Release",
      "./build.ps1 -Mode Release",
    ],
  ])("is the cause of %s", (command, said, next, did, instead) => {
    const history = withInstructions(`# Shop\nRun \`${command}\`.`, (session) =>
      fail(session, command, said).run(next),
    );
    expect(found(history)).toMatchObject([{ severity: "error", line: 2, habit: { did, instead } }]);
  });

  test("is not at fault where the command works after an edit", () => {
    const history = withInstructions("Run `go build ./...`.", (session) =>
      fail(session, "go build ./...", "no Go files here").edit("a.go").run("go build ./..."),
    );
    expect(found(history)).toEqual([]);
  });

  test("does not have the next step of the instructions for its way out", () => {
    const history = withInstructions("Run `make lint`, then `make build`.", (session) =>
      fail(session, "make lint", "make: *** No rule to make target 'lint'.  Stop.").run("make build"),
    );
    expect(found(history)).toMatchObject([{ line: 1, wayOut: undefined }]);
  });
});

describe("calls that differ", () => {
  const write = (session, name, ...rest) =>
    session.call("Write", { file_path: `${session.common.cwd}/${name}`, content: "a" }, ...rest);

  test("are named by their folder where one hook stops them, and only work there confirms a fix", () => {
    const history = recording().sessions(3, (session, index) =>
      write(session, `notes/${index}/a.md`, FAILED, "PreToolUse:Write hook error: [a.sh]: Start with front matter"),
    );
    history.sessions(3, (session) => write(session, "src/a.ts"));
    expect(found(history)).toMatchObject([
      {
        message: "A hook stops work on files in `notes/` in 3 sessions.",
        habit: { kind: "omission", advice: expect.stringContaining("Start with front matter") },
      },
    ]);
    expect(fixed(history.sessions(3, (session) => write(session, "notes/b.md")))).toHaveLength(1);
  });

  test.each([
    [{}, ["docs/adr"]],
    [{ "docs/adr/kept.md": "" }, []],
  ])("are one fault where they look into one folder that is gone: %j", (files, paths) => {
    const history = recording(files).sessions(3, (session, index) => {
      const file_path = `${session.common.cwd}/docs/adr${["", "/a.md", "/b.md"][index]}`;
      session.call("Read", { file_path }, FAILED, "File does not exist.");
    });
    expect(found(history).map(({ habit }) => habit.did)).toEqual(paths);
  });

  test("are no fault of the words that they share", () => {
    const history = recording().sessions(3, (session, index) =>
      fail(session, `git checkout part${index}`, `error: pathspec 'part${index}' did not match`).run(
        `git checkout -b part${index}`,
      ),
    );
    expect(found(history)).toEqual([]);
  });
});

describe("did it help", () => {
  const [BAD, GOOD] = ["Run `npm run tests` before you commit.", "Run `npm test` before you commit."];
  const missing = (session) => fail(session, "npm run tests", 'Missing script: "tests"').run("npm test").answer();
  const works = (session) => session.loaded("CLAUDE.md", GOOD).run("npm test").answer();

  test("a corrected line is changed at once, fixed by sessions with the occasion, and reopened by a failure", () => {
    const history = withInstructions(BAD, missing);
    const [{ id }] = found(history);
    history.write({ "CLAUDE.md": GOOD });
    expect(found(history)).toMatchObject([{ id, severity: "info", progress: { state: "changed" } }]);
    history.sessions(4, (session) => session.run("git status").answer());
    expect(found(history)).toMatchObject([{ progress: { state: "changed", since: { of: 0 } } }]);
    history.sessions(2, works).write({ "CLAUDE.md": `${GOOD}\nBe brief.` });
    expect(fixed(history)).toMatchObject([
      { id, progress: { before: { failed: 3, of: 3 }, since: { failed: 0, of: 2 } } },
    ]);
    history.sessions(1, missing);
    expect(found(history)).toMatchObject([{ id, severity: "error", progress: { state: "reopened" } }]);
  });

  test("sessions show when a line went, where no copy of the file does", () => {
    const unwatched = { isWatched: false };
    const history = recording()
      .sessions(3, (session) => missing(session.loaded("CLAUDE.md", BAD)), unwatched)
      .sessions(3, works, unwatched)
      .write({ "CLAUDE.md": GOOD });
    expect(fixed(history)).toMatchObject([{ progress: { since: { failed: 0, of: 3 } } }]);
  });

  test.each([
    [{ "CLAUDE.md": "Be brief.\nDo not use `npm run tests`." }, "changed"],
    [{ ".claude/settings.json": '{"permissions":{"deny":["Bash(npm run tests:*)"]}}' }, "changed"],
    [{ "package.json": '{"scripts":{"tests":"vitest"}}' }, "changed"],
    [{ ".claude/settings.json": '{"permissions":{"allow":["Bash(npm run tests:*)"]}}' }, "open"],
    [{ "CLAUDE.md": "Be very brief." }, "open"],
  ])("%j leaves it %s", (files, state) => {
    expect(found(withInstructions("Be brief.", missing).write(files))).toMatchObject([{ progress: { state } }]);
  });

  test("follows a line that only moved, and tells when it came", () => {
    const history = recording({ "CLAUDE.md": "Be brief." })
      .sessions(2, (session) => session.run("npm test").answer())
      .write({ "CLAUDE.md": BAD })
      .sessions(3, (session) => missing(session.loaded("CLAUDE.md", BAD)))
      .write({ "CLAUDE.md": `# Shop\n${BAD}` });
    expect(found(history)).toMatchObject([{ line: 2, cause: { began: true }, progress: { state: "open" } }]);
  });
});

describe("what no known message tells", () => {
  const glob = (session, pattern) => session.call("Glob", { pattern }, {}, "No files found");

  test.each([
    ["Plans are in `plans/`.", "plans/**/*.md", "plans"],
    ["Plans are in `docs/plans/`.", "**/plans/**", "docs/plans"],
    ["Routes are in `src/routes.ts`.", "**/routes.ts", "src/routes.ts"],
    ["Code is in `src/`.", "src/**/*.test.ts", undefined],
    ["Code is in `src/`.", ".github/workflows/*", undefined],
    ["Read `notes/` if it exists.", "notes/*", undefined],
  ])("after “%s”, an empty search for %s", (text, pattern, did) => {
    const history = withInstructions(text, (session) => glob(session, pattern)).write({ "src/a.ts": "" });
    expect(found(history)).toMatchObject(did ? [{ line: 1, sessions: 3, habit: { kind: "path", did } }] : []);
  });

  test.each([
    ["cat doku/a.md", "cat: doku/a.md: Datei oder Verzeichnis nicht gefunden", "ls", "doku/a.md", undefined],
    ["make check", "make: *** 没有规则可制作目标“check”。 停止。", "make test", "make check", "make test"],
    ["git log --kurz", "致命错误：未能识别的参数：--kurz", "git log --oneline", "git log --kurz", "git log --oneline"],
    [
      "DB=a npm run seed",
      "Error: DB_URL is unset",
      "DB_URL=a npm run seed",
      "DB=a npm run seed",
      "DB_URL=a npm run seed",
    ],
    ["cd ui && npm run build", "bash: cd: ui: No such file or directory", "cd web && npm run build", "ui", "web"],
    ["./bin/up.sh", "bash: ./bin/up.sh: No such file or directory", "./bin/db-up.sh", "bin/up.sh", "bin/db-up.sh"],
  ])("%s", (command, said, next, did, instead) => {
    const history = withInstructions(`Run \`${command}\`.`, (session) => fail(session, command, said).run(next));
    expect(found(history).map(({ line, habit }) => [line, habit.did, habit.instead])).toEqual([[1, did, instead]]);
  });

  test("a file that is there and cannot be opened is not missing", () => {
    const history = withInstructions("Read `a.md`.", (session) =>
      fail(session, "cat a.md", "cat: a.md: Keine Berechtigung"),
    );
    expect(found(history.write({ "a.md": "" }))).toEqual([]);
  });

  test("an MCP tool counts only if it never works", () => {
    const call = (session, id, ...rest) => session.call("mcp__tickets__get", { id }, ...rest);
    const history = recording().sessions(3, (session) => call(session, "a", FAILED, "The login has expired"));
    expect(found(history)).toMatchObject([{ severity: "warning", fix: "Repair the MCP server, or remove it." }]);
    history.sessions(1, (session) => call(call(session, "a", FAILED, "The login has expired"), "b"));
    expect(found(history)).toEqual([]);
  });

  test("a hook that blocks with an error in its own script has crashed", () => {
    const command = "bun stop.ts";
    const hookErrors = [`[${command}]: TypeError: x is undefined\n  at main (/a/stop.ts:3:1)`];
    const history = recording().sessions(3, (session) =>
      session.answer().add({ type: "system", subtype: "stop_hook_summary", hookInfos: [{ command }], hookErrors }),
    );
    expect(found(history)).toMatchObject([{ message: "The Stop hook `stop.ts` fails in 3 sessions." }]);
  });

  test("a hook that gives no reason sets no condition", () => {
    const history = recording().sessions(3, (session) =>
      session.call("WebFetch", { url: "https://a.example" }, FAILED, "Hook PreToolUse:WebFetch denied this tool"),
    );
    expect(found(history)).toMatchObject([{ habit: { kind: "tool", did: "WebFetch", isBlocked: true } }]);
  });
});

describe("one fault, one finding", () => {
  test("a dead path is not called fixed when sessions begin to look for it", () => {
    const text = "Read `docs/design.md` first.";
    const history = recording({ "CLAUDE.md": text, "docs/a.md": "" });
    const earlier = history.scan();
    expect(earlier.findings.map(({ check }) => check)).toContain("dead-reference");
    history.sessions(3, (session) =>
      fail(session.loaded("CLAUDE.md", text), "cat docs/design.md", "cat: docs/design.md: No such file or directory"),
    );
    expect(reportOf(history.scan(), earlier, []).mended).toEqual([]);
  });

  test("a dead path that the agent looks for", () => {
    const history = withInstructions("Read `docs/design.md` first.", (session) =>
      session.call("Read", { file_path: `${session.common.cwd}/docs/design.md` }, FAILED, "File does not exist."),
    );
    const about = history.scan().findings.filter(({ message }) => message.includes("docs/design.md"));
    expect(about).toMatchObject([{ check: "recurring-failure", path: "CLAUDE.md", line: 1, sessions: 3 }]);
  });

  test("a hook that crashes, until it is changed", () => {
    const command = ".claude/format.sh";
    const settings = { hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command }] }] } };
    const history = recording({ ".claude/settings.json": JSON.stringify(settings), [command]: "#!/bin/sh\nfmt" });
    history.sessions(3, (session) =>
      session
        .edit("a.ts")
        .hook("hook_non_blocking_error", command, { exitCode: 127, stderr: "fmt: not found" })
        .answer(),
    );
    const about = () =>
      history
        .scan()
        .findings.filter(({ check, message }) => check !== "hook-relative-path" && message.includes("format.sh"));
    const [{ id }] = about();
    expect(about()).toMatchObject([{ check: "hook-failing", sessions: 3, habit: { kind: "hook" } }]);
    history.write({ [command]: "#!/bin/sh\ngofmt" });
    expect(about()).toMatchObject([{ id, severity: "info", progress: { state: "changed" } }]);
    history.sessions(2, (session) => session.edit("a.ts").answer());
    expect(fixed(history)).toMatchObject([{ id }]);
  });
});
