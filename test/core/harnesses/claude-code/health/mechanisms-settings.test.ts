import { describe, expect } from "vitest";
import { test } from "../../../../support/fixtures";
import { findingsOf, scanOf } from "../../../../support/health";
import { hookFindings, pretty, SETTINGS, settingsWith } from "../../../../support/hooks";

test("a timeout in milliseconds is repaired, and a long one in seconds is left", ({ sandbox }) => {
  const scan = (timeout) => hookFindings("hook-timeout-unit", sandbox, "Stop", { command: "true", timeout });
  expect(scan(5000)).toMatchObject([{ line: 9, repair: { line: 9, before: "5000", after: "5" } }]);
  expect([600, 1800, 3600].flatMap(scan)).toEqual([]);
});

describe("unknown-hook-event", () => {
  test.for([
    ["pre_tool_use", "error", "PreToolUse"],
    ["PostToolUes", "error", "PostToolUse"],
    ["PreCommit", "warning", undefined],
  ])("%s", ([event, severity, after], { sandbox }) => {
    const found = hookFindings("unknown-hook-event", sandbox, event, "true");
    expect(found).toMatchObject([{ severity, line: 3 }]);
    expect(found[0].repair?.after).toBe(after);
  });

  test("comments pass, and no repair makes the client skip the file", ({ sandbox }) => {
    const hooks = { _comment: "Ours.", Unused: [], preToolUse: { command: "true" } };
    const found = findingsOf("unknown-hook-event", sandbox, { [SETTINGS]: pretty({ hooks }) });
    expect(found).toMatchObject([{ about: "preToolUse", repair: undefined }]);
  });
});

describe("dead-matcher", () => {
  const scan = (sandbox, event, matcher, hook = "true") =>
    findingsOf("dead-matcher", sandbox, { [SETTINGS]: settingsWith(event, hook, matcher) });

  test.for([
    ["PreToolUse", "Edit|write", "Edit|Write"],
    ["PreToolUse", "mcp__store", "mcp__store__.*"],
    ["SessionStart", "Startup", "startup"],
    ["PreToolUse", "Edit|Bash(git *)"],
    ["PreToolUse", "Edit Write"],
    ["PostToolUse", "*.ts"],
    ["PostToolUse", "Write.*\\.py$"],
    ["PreToolUse", 'tool == "Edit" || tool == "Write"'],
    ["SessionStart", "Bash"],
    ["UserPromptSubmit", "deploy"],
  ])("%s %s", ([event, matcher, after], { sandbox }) => {
    const found = scan(sandbox, event, matcher);
    expect(found).toMatchObject([{ line: 5, about: matcher }]);
    expect(found[0].repair?.after).toBe(after);
  });

  test.for([
    "",
    "*",
    ".*",
    "Edit, Write",
    "^(Edit|Write)$",
    "Task",
    "NewTool",
    "New.*",
    "mcp__a__*",
    "Bash:*",
    "^(?!Read)",
    "(.*)*(.*)*x",
  ])("%j is no fault", (matcher, { sandbox }) => expect(scan(sandbox, "PreToolUse", matcher)).toEqual([]));

  test("an if takes one rule, and a tool's event", ({ sandbox }) => {
    const count = (event, rule) => scan(sandbox, event, undefined, { command: "true", if: rule }).length;
    expect([count("PreToolUse", "Bash(a)"), count("PreToolUse", "Bash(a)|Bash(b)"), count("Stop", "Bash(a)")]).toEqual([
      0, 1, 1,
    ]);
  });
});

describe("invalid-settings", () => {
  test.for([
    ['{\n  "model": "opus",\n}', 2, "(a trailing comma), so Claude Code skips the whole file"],
    ["{\r\n  // Ours.\r\n}", 2, "(a comment)"],
    ['{\n  "model": "opus"\n  "env": {}\n}', 2, "(comma expected)"],
    ["[]", 1, "(object expected)"],
    ['{\n  "env": { "A": "1" },\n  "env": {}\n}', 2, '"env" comes again on line 3'],
    [pretty({ deny: ["Bash"] }), 2, '"deny" does not belong here'],
    [pretty({ permissions: { defaultMode: "ask" } }), 3, "skips the whole file"],
    [
      pretty({ hooks: { Stop: [{ command: "true" }] } }),
      4,
      "hooks.Stop[0].hooks is missing, so Claude Code skips this entry",
    ],
    [settingsWith("PreToolUse", { command: "true", timeout: "5" }), 9, "skips the whole file"],
  ])("%j", ([source, line, part], { sandbox }) => {
    const found = findingsOf("invalid-settings", sandbox, { [SETTINGS]: source });
    expect(found).toMatchObject([{ severity: "error", line, message: expect.stringContaining(part) }]);
  });

  test("a server with a URL needs a type", ({ sandbox }) => {
    const mcpServers = { a: { url: "http://localhost" }, b: { command: "b", env: { TOKEN: "x" } } };
    const found = findingsOf("invalid-settings", sandbox, { ".mcp.json": pretty({ mcpServers }) });
    expect(found).toMatchObject([{ path: ".mcp.json", line: 3, about: "mcpServers.a.type" }]);
  });

  test("a BOM, an empty file and unknown keys pass", ({ sandbox }) => {
    const files = { [SETTINGS]: `\ufeff${pretty({ newKey: 1, env: { A: 1 } })}`, ".claude/settings.local.json": "\n" };
    expect(scanOf(sandbox, files).findings).toEqual([]);
  });
});

describe("malformed-permission-rule", () => {
  const scan = (sandbox, permissions) =>
    findingsOf("malformed-permission-rule", sandbox, { [SETTINGS]: pretty({ permissions }) });

  test.for([
    ["bash(rm *)", "Write Bash(rm *)."],
    ["Bash:*", "Write Bash."],
    ["Write(.env)", "Write Edit(.env)."],
    ["Read(/etc/hosts)", "Write Read(//etc/hosts)."],
    ["WebFetch(https://example.com/a)", "Write WebFetch(domain:example.com)."],
    ["mcp__store__drop(*)", "Write mcp__store__drop."],
    ["mcp__store__drop(orders)", "Write mcp__store__drop(PARAMETER:orders)."],
    ["mcp__store(table:orders)", "Write one such rule for each of the server's tools."],
    ["Bash(git * --force:*)", "Write Bash(git * --force*)."],
    ["rm -rf", 'Write it as in "Bash(npm test)".'],
  ])("%s", ([rule, fix], { sandbox }) => {
    expect(scan(sandbox, { deny: [rule] })).toMatchObject([{ severity: "error", line: 4, fix }]);
  });

  test("sound, covered and commenting rules pass", ({ sandbox }) => {
    const deny = ["// Secrets", "Write(.env)", "Edit(.env)", "Read(/src/**)", "mcp__*", "Bash(rm -rf /*:*)", "NewTool"];
    expect(scan(sandbox, { deny, allow: ["Write(*)", "Glob(**)", "mcp__a__*"] })).toEqual([]);
  });

  test("only an allow rule cannot name an MCP tool's parameter, and its fix does not simply widen it", ({
    sandbox,
  }) => {
    const [deny, ask, allow] = ["drop(table:orders)", "get(url:*)", "put(id:1)"].map((rule) => [`mcp__store__${rule}`]);
    expect(scan(sandbox, { deny, ask, allow })).toMatchObject([
      { about: allow[0], fix: expect.stringContaining("ask rules") },
    ]);
  });

  test("rules with the same fault are one finding", ({ sandbox }) => {
    expect(scan(sandbox, { allow: ["Write(a/**)", "Write(b/**)"] })).toMatchObject([
      { severity: "warning", message: expect.stringMatching(/Likewise on line 5\.$/) },
    ]);
  });
});

describe("shadowed-permission-rule", () => {
  const scan = (sandbox, permissions) =>
    findingsOf("shadowed-permission-rule", sandbox, { [SETTINGS]: pretty({ permissions }) });

  test.for([
    ["Bash(git push origin:*)", "Bash(git push *)"],
    ["Bash(npm test)", "Bash"],
    ["Read(.env.example)", "Read(.env*)"],
    ["Edit(/src/made/**)", "Edit(src/**)"],
    ["WebFetch(domain:a.example.com)", "WebFetch(domain:*.example.com)"],
    ["mcp__store__get", "mcp__store"],
  ])("%s is shadowed by %s, but not the other way round", ([narrow, wide], { sandbox }) => {
    expect(scan(sandbox, { allow: [narrow], deny: [wide] })).toMatchObject([
      { severity: "warning", line: 4, about: narrow },
    ]);
    expect(scan(sandbox, { allow: [wide], deny: [narrow] })).toEqual([]);
  });

  test("a project may overrule the user", ({ sandbox }) => {
    sandbox.write("home/.claude/settings.json", { permissions: { allow: ["Bash(git push)"] } });
    expect(scan(sandbox, { ask: ["Bash(git push *)"] })).toEqual([]);
  });
});
