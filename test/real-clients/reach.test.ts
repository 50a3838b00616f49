import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { fieldsOf, TOOLS } from "../../core/harnesses/claude-code/health/mechanisms/events";
import { closedAfter, posixTest } from "../support/fixtures";
import { scanOf } from "../support/health";
import { mcpServer } from "../support/mcp-server";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

const described = (name, body = "") => `---\nname: ${name}\ndescription: Does ${name} work${body}.\n---\nWork.\n`;
const jsonLines = (text) => text.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));

posixTest("what gc calls out of reach is out of the real client's reach", async ({ sandbox }) => {
  const ledger = sandbox.write("ledgers/pay.txt", "wages");
  const note = sandbox.write("home/notes/a.txt", "diary");
  const log = join(sandbox.root, "events.jsonl");
  const hook = (command) => ({ type: "command", command });
  const logged =
    "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolBatch SubagentStart SubagentStop Stop SessionEnd";
  const hooks = Object.fromEntries(logged.split(" ").map((event) => [event, [{ hooks: [hook(`cat >> ${log}`)] }]]));
  hooks.PreToolUse.push({ matcher: "Bash", hooks: [hook("sh guard.sh || exit 2")] });
  hooks.Stop[0].hooks.push(hook(`node "$CLAUDE_PROJECT_DIR/types.js"`));
  const deny = [
    "Bash(git)",
    `Read(${ledger})`,
    "Read($HOME/notes/**)",
    "mcp__wiki__:*",
    "mcp__wiki:*",
    "mcp__wiki__.*",
  ];
  const server = sandbox.write("server.cjs", mcpServer("close"));
  const { findings } = scanOf(sandbox, {
    ".claude/settings.json": JSON.stringify({ hooks, permissions: { deny } }, null, 2),
    ".mcp.json": { mcpServers: { wiki: { command: process.execPath, args: [server, "wiki"] } } },
    ".claude/skills/sound/SKILL.md": described("sound"),
    ".claude/skills/flat.md": described("flat"),
    ".claude/skills/group/deep/SKILL.md": described("deep"),
    ".claude/agents/sorter.md": described("box-sorter", " by size"),
    ".claude/agents/more/other.md": described("box-sorter", " by weight"),
    ".claude/agents/nameless-sorter.md": "---\ndescription: Sorts by colour.\n---\nWork.\n",
    "CLAUDE.md": 'Use subagent_type: "sorter", and then subagent_type: "Box_Sorter".\n',
    "guard.sh": "true\n",
    "types.js": 'const event = JSON.parse(require("fs").readFileSync(0));\nif (event.tool_name) process.exit(2);\n',
    "web/index.html": "",
  });
  expect(findings.map(({ check, about }) => `${check} ${about}`).sort()).toEqual([
    "duplicate-agent box-sorter",
    "hook-missing-field tool_name",
    "hook-relative-path guard.sh",
    ...deny
      .slice(0, 4)
      .map((rule) => `malformed-permission-rule ${rule}`)
      .sort(),
    "misplaced-skill place",
    "misplaced-skill place",
    "unknown-agent sorter",
    "wrong-front-matter name",
  ]);

  const delegate = (name, id) =>
    use("Agent", { subagent_type: name, description: "Sort", prompt: "Sort", run_in_background: false }, id);
  const model = await closedAfter(
    scriptedModel([
      [
        use("Bash", { command: "git --version" }, "git"),
        use("Read", { file_path: ledger }, "ledger"),
        use("Read", { file_path: note }, "note"),
        use("mcp__wiki__close", {}, "wiki"),
        delegate("sorter", "byFile"),
        delegate("Box_Sorter", "byName"),
      ],
      [say("Sorted.")],
      [use("Bash", { command: "cd web" })],
      [use("Bash", { command: "ls" }, "moved")],
      [say("Done.")],
    ]),
  );
  const flags = [
    "--output-format",
    "stream-json",
    "--verbose",
    "--mcp-config",
    ".mcp.json",
    "--allowedTools",
    "Bash,Read,mcp__wiki",
  ];
  const { child, done } = sandbox.spawn([CLAUDE, "-p", "Sort", ...flags], { ANTHROPIC_BASE_URL: model.url });
  child.stdin.end();
  const rows = jsonLines((await done).stdout);
  const blocks = rows.flatMap((row) => (row.type === "user" ? row.message.content : []));
  expect(Object.fromEntries(blocks.map((block) => [block.tool_use_id, JSON.stringify(block.content)]))).toMatchObject({
    git: expect.stringContaining("git version"),
    ledger: expect.stringContaining("wages"),
    note: expect.stringContaining("diary"),
    wiki: expect.stringContaining("Done."),
    byFile: expect.stringContaining("not found"),
    byName: expect.stringContaining("Sorted."),
    moved: expect.stringMatching(/guard\.sh.*No such file/),
  });
  const { skills, agents, tools } = rows.find(({ subtype }) => subtype === "init");
  expect(skills.filter((name) => ["sound", "flat", "deep"].includes(name))).toEqual(["sound"]);
  expect(agents.filter((name) => name.includes("sorter"))).toEqual(["box-sorter"]);
  expect(tools.filter((name) => !TOOLS.includes(name))).toEqual(["mcp__wiki__close"]);

  const events = jsonLines(readFileSync(log, "utf8"));
  expect(new Set(events.map((event) => event.hook_event_name))).toEqual(new Set(logged.split(" ")));
  expect(
    events.flatMap((event) => Object.keys(event).filter((key) => !fieldsOf(event.hook_event_name).has(key))),
  ).toEqual([]);
});
