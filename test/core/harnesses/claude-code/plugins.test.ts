import { expect, test } from "vitest";
import { decideCall } from "../../../../core/harnesses/claude-code/deciding";
import { contextsOf, OPENING, reminder, requests, snapshot, user } from "../../../support/contexts";

const SHOP = "/work/shop";
const RUN = `"\${CLAUDE_PLUGIN_ROOT}"/hooks/run.sh`;
const hooksAt = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });
const file = (name, role, text, more = {}) => ({ path: `${SHOP}/${name}`, role, scope: "project", text, ...more });
const plugin = (name, script) => [
  file(`${name}/hooks/hooks.json`, "plugin", JSON.stringify(hooksAt("PreToolUse", RUN)), { plugin: name }),
  file(`${name}/hooks/run.sh`, "hook_script", script, { plugin: name }),
];
const decide = (files, call) =>
  decideCall(
    { tool: "Bash", hasResult: true, isError: true, errorHead: "", signals: {}, checked: { command: "make" }, ...call },
    { project: SHOP, files },
  ).decision;
const refusal = (reason) => ({ errorHead: `PreToolUse:Bash hook error: ${reason}` });

test("two plugins with the same command are told apart by the folder, the client's note or the reason", () => {
  const files = [
    ...plugin("one", "deny 'Builds are frozen today'"),
    ...plugin("two", "deny 'Ask the release manager'"),
  ];
  const placeOf = (call) => decide(files, call).source?.path;
  expect([
    placeOf(refusal(`["${SHOP}/two"/hooks/run.sh]: No`)),
    placeOf(refusal(`[${RUN}]: No\n\nThis hook comes from the two@acme plugin.`)),
    placeOf(refusal("Ask the release manager")),
  ]).toEqual(Array(3).fill(`${SHOP}/two/hooks/hooks.json`));
  const signals = { decision: "accept", source: "hook", decidingEvent: "PreToolUse", allowingHook: RUN };
  expect(decide(files, { isError: false, signals }).source).toEqual({ kind: "hook", hook: RUN });
});

test("a plugin that is not on record is still named where the client names it", () => {
  const { source } = decide([], refusal("[/opt/kit/no.sh]: No\n\nThis hook comes from the kit@acme plugin."));
  expect(source).toEqual({ kind: "hook", hook: "/opt/kit/no.sh", plugin: "kit" });
});

test("a managed hook's refusal is no bad input, though it is wrapped like one", () => {
  const errorHead = "<tool_use_error>PreToolUse:Bash hook error: [/etc/no.sh]: No</tool_use_error>";
  expect(decide([], { errorHead })).toMatchObject({ mechanism: "hook", source: { hook: "/etc/no.sh" } });
});

const headOf = (name, fields) => `---\r\nname: ${name}\r\n${fields.join("\r\n")}\r\n---\r\nWork.`;
const GUARDED = ["hooks:", "  PreToolUse:", "    - hooks:", "        - command: ./guard.sh"];

test("an agent's hook, mode and tool lists hold for its own calls only", () => {
  const files = [
    file(".claude/agents/tester.md", "agent", headOf("tester", GUARDED)),
    file(
      ".claude/agents/reviewer.md",
      "agent",
      headOf("reviewer", [
        ...GUARDED,
        "permissionMode: acceptEdits",
        "tools: Read, Edit",
        "disallowedTools: mcp__wiki",
      ]),
    ),
    file("guard.sh", "hook_script", "deny 'Reviewers only read'"),
  ];
  const edit = { tool: "Edit", isError: false, checked: { file_path: `${SHOP}/a.ts` } };
  const missing = (tool) => ({ tool, errorHead: `<tool_use_error>Error: No such tool available: ${tool}` });
  const calls = [
    refusal("Reviewers only read"),
    { ...edit, signals: { decision: "accept", source: "config", reasonType: "mode", mode: "acceptEdits" } },
    missing("Write"),
    missing("mcp__wiki__close"),
  ];
  const linesFor = (agent) => calls.map((call) => decide(files, { ...call, agent }).source?.line);
  expect(linesFor("reviewer")).toEqual([6, 7, 8, 9]);
  expect(linesFor(undefined)).toEqual(Array(4).fill(undefined));
  expect(decide(files, { ...calls[0], agent: "reviewer" }).source.path).toBe(files[1].path);
});

test("a skill's allowed tools end with the turn that invoked it", () => {
  const files = [file(".claude/skills/build/SKILL.md", "skill", headOf("build", ["allowed-tools: Read Bash(make *)"]))];
  const signals = { decision: "accept", source: "config", reasonType: "rule", ruleSource: "command" };
  const during = (isThisTurn) => decide(files, { isError: false, signals, invoked: [{ name: "build", isThisTurn }] });
  expect(during(true)).toMatchObject({ rule: "Bash(make *)", source: { path: files[0].path, line: 3 } });
  expect(during(false).rule).toBeUndefined();
});

test("text that no script holds is not credited to the only hook, nor an unknown server's to the one before it", () => {
  const servers =
    "# MCP Server Instructions\n\n## wiki\nSearch first.\n\n## Good to know\nIt is slow.\n\n## crm\nBe polite.";
  const texts = ["UserPromptSubmit hook additional context: Think twice.", servers].map(reminder);
  const { sourceOf } = contextsOf(
    ...requests([user(OPENING, ...texts, "Go")]),
    snapshot({
      ".claude/settings.json": ["settings", JSON.stringify(hooksAt("UserPromptSubmit", "./ticket.sh"))],
      "ticket.sh": ["hook_script", `echo '{"additionalContext":"That ticket is closed."}'`],
      ".mcp.json": ["settings", JSON.stringify({ mcpServers: { wiki: {} } })],
    }),
  );
  expect(["Think twice", "It is slow", "Be polite"].map((words) => sourceOf(words).source)).toEqual([
    { kind: "hook" },
    { kind: "mcp", path: `${SHOP}/.mcp.json` },
    { kind: "mcp" },
  ]);
});
