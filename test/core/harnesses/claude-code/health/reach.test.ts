// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands

import { expect } from "vitest";
import { test } from "../../../../support/fixtures";
import { findingsOf, scanOf } from "../../../../support/health";
import { hookFindings, pretty, SETTINGS } from "../../../../support/hooks";

const agent = (name, body = "Work.") => `---\nname: ${name}\ndescription: Does its work.\n---\n${body}\n`;
const abouts = (findings) => findings.flatMap((one) => [one, ...(one.also ?? [])]).map(({ about }) => about);

test.for([
  ["node tools/a.js", true],
  ['node "$PWD/tools/a.js"', true],
  ["cd tools && node a.js", true],
  ["[ -f tools/a.js ] && node ./tools/a.js || true", true],
  [{ command: "node", args: ["tools/a.js"] }, true],
  ['cd "$CLAUDE_PROJECT_DIR" && node tools/a.js', false],
  ['node "${CLAUDE_PROJECT_DIR:-.}/tools/a.js"', false],
  ['cd "$(git rev-parse --show-toplevel)"; node tools/a.js', false],
  ['node tools/a.js || node "$CLAUDE_PROJECT_DIR/tools/a.js"', false],
  ['sh "$CLAUDE_PROJECT_DIR/run.sh" tools/a.js', false],
  ["node tools/gone.js", false],
])("whether %j depends on the current folder: %s", ([hook, depends], { sandbox }) => {
  const files = { "tools/a.js": "1;\n", "run.sh": 'cd "$(dirname "$0")"; node "$1"\n' };
  expect(abouts(hookFindings("hook-relative-path", sandbox, "Stop", hook, files))).toEqual(
    depends ? ["tools/a.js"] : [],
  );
});

test("a relative path is sound at the start, and where the client returns to the project", ({ sandbox }) => {
  const scan = (event, files?) =>
    hookFindings("hook-relative-path", sandbox, event, "sh a.sh", { "a.sh": ":", ...files });
  expect(scan("SessionStart")).toEqual([]);
  const env = { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" };
  expect(scan("Stop", { ".claude/settings.local.json": { env } })).toEqual([]);
});

const PYTHON = "import json, sys\nevent = json.load(sys.stdin)\n";
test.for([
  ["Stop", "a.sh", 'IN=$(cat)\nT=$(echo "$IN" | jq -r \'.tool_name // ""\')', "tool_name"],
  ["PreToolUse", "a.sh", 'IN="$(cat)"\njq -r .tool_response.stdout <<< "$IN"', "tool_response"],
  ["PostToolUse", "a.sh", "F=$(jq -r '.file_path // empty')", "file_path"],
  ["Stop", "a.sh", `cat | python3 -c "import json,sys; print(json.load(sys.stdin).get('prompt'))"`, "prompt"],
  ["PostToolUse", "a.py", `${PYTHON}out = event.get("tool_output", "")`, "tool_output"],
  ["SessionEnd", "a.py", `${PYTHON}path = event["tool_input"]["file_path"]`, "tool_input"],
  [
    "UserPromptSubmit",
    "a.py",
    "def read():\n  raw = sys.stdin.read()\n  return json.loads(raw)\ne = read()\ne['user_prompt']",
    "user_prompt",
  ],
  ["Stop", "a.js", 'const { cwd, tool_name } = JSON.parse(fs.readFileSync(0, "utf8"));', "tool_name"],
  [
    "PreToolUse",
    "a.js",
    'let s = "";\nprocess.stdin.on("data", (c) => (s += c));\nconst e = JSON.parse(s);\ne.toolName;',
    "toolName",
  ],
  ["PreToolUse", "a.sh", "jq -r '.tool_input | .command'"],
  ["PreToolUse", "a.sh", "jq -r '.tool_input.command // .command'"],
  ["PreToolUse", "a.sh", 'IN=$(cat)\nIN=$(echo "$IN" | jq .tool_input)\necho "$IN" | jq .command'],
  ["Stop", "a.sh", 'IN=$(cat)\njq -r .tool_name log.jsonl\ntail log | jq .tool_name\n# echo "$IN" | jq .tool_name'],
  ["PostToolUse", "a.py", `${PYTHON}out = event.get("tool_response") or event.get("tool_output")`],
  [
    "Stop",
    "a.py",
    `${PYTHON}for line in open(event["transcript_path"]):\n  row = json.loads(line)\n  row["tool_name"]`,
  ],
  ["Stop", "a.py", `${PYTHON}if event["hook_event_name"] == "PreToolUse":\n  event["tool_name"]`],
  ["PreToolUse", "a.py", 'given = json.load(sys.stdin).get("tool_input", {})\ngiven.get("command")'],
])("at %s, %s with %j lacks %s", ([event, name, source, field], { sandbox }) => {
  const command = `${{ sh: "bash", py: "python3", js: "node" }[name.slice(2)]} ${name}`;
  expect(abouts(hookFindings("hook-missing-field", sandbox, event, command, { [name]: source }))).toEqual(
    field ? [field] : [],
  );
});

test("a hook that looks for a failed call's response is pointed to its error", ({ sandbox }) => {
  const files = { "a.sh": 'IN=$(cat)\necho "$IN" | jq -r .tool_response.error' };
  expect(hookFindings("hook-missing-field", sandbox, "PostToolUseFailure", "bash a.sh", files)).toMatchObject([
    { fix: "Read error instead." },
  ]);
});

test.for([
  ["deny", ["Bash(sudo)"], "Bash(sudo *)"],
  ["ask", ["Bash(rm -rf)"], "Bash(rm -rf *)"],
  ["allow", ["Bash(git)"], "Bash(git *)"],
  ["allow", ["mcp__wiki:*"], "mcp__wiki__*"],
  ["deny", ["mcp__wiki__.*"], "mcp__wiki__*"],
  ["deny", ["mcp__wiki__close:*"], "mcp__wiki__close"],
  ["deny", ["mcp__wiki__close_.*"], "mcp__wiki__close_*"],
  ["deny", ["Edit(/mnt/share/**)"], "Edit(//mnt/share/**)"],
  ["deny", ["Read(/vol9/team/pay/*.csv)"], "Read(//vol9/team/pay/*.csv)"],
  ["deny", ["Read($HOME/.ssh/**)"], "Read(~/.ssh/**)"],
  ["deny", ["Bash(git)", "Bash(git:*)", "Bash(env)", "Bash(rm -rf /)", "Bash(npm publish)", "Bash(sudo -i)"]],
  ["allow", ["Bash(ls)", "Bash(tox)", "mcp__wiki__*", "mcp__wiki__:*", "mcp__my-wiki__get_*"]],
  ["deny", ["Read(/secrets/**)", "Edit(/src/made/later/**)", "Read(//vol9/team/pay/**)", "Read(/.aws/sso/cache/**)"]],
])("%s %j should be %s", ([behavior, rules, meant], { sandbox }) => {
  const files = { [SETTINGS]: pretty({ permissions: { [behavior]: rules } }), "src/a.js": "" };
  const fixes = findingsOf("malformed-permission-rule", sandbox, files).map(({ fix }) => fix);
  expect(fixes).toEqual(meant ? [`Write ${meant}.`] : []);
});

test("agents of one name clash only within one agents folder", ({ sandbox }) => {
  sandbox.write("home/.claude/agents/packer.md", agent("packer", "Mine."));
  const found = findingsOf("duplicate-agent", sandbox, {
    ".claude/agents/packer.md": agent("packer"),
    ".claude/agents/a/one.md": agent("sorter", "By size."),
    ".claude/agents/b/one.md": agent("sorter", "By weight."),
    ".claude/agents/c/one.md": agent("washer"),
    ".claude/agents/d/one.md": agent("washer").replaceAll("\n", "\r\n"),
  });
  expect(found).toMatchObject([
    { severity: "warning", about: "sorter", line: 2 },
    { severity: "info", about: "washer" },
  ]);
});

test.for([
  ["Hand it over to the `label-maker` subagent.", "label-maker"],
  ["Then use the label-maker agent.", "label-maker"],
  ["Ask @agent-labeller first.", "labeller"],
  ['Task(subagent_type="labeller")', "labeller"],
  ['Start it:\n```\nsubagent_type: "packing"\n```', "packing"],
  ["---\ncontext: fork\nagent: labeller\n---\nGo.", "labeller"],
  ["| Agent | Job |\n|---|---|\n| box-packer | a |\n| Explore | b |\n| `label-maker` | c |", "label-maker"],
  ["Use the **Box Packer** agent, the `box_packer` agent, the `explore` agent or the `kit:labeller` agent."],
  ["Use the right agent, or use the read-only agent. Run the `billing` agent."],
  ["Do not use the `labeller` agent. If it is available, use the `labeller` agent."],
  ['# Agents\n## Example\nUse the `labeller` agent.\n```\nsubagent_type: "labeller"\n```'],
  ['Pass subagent_type: "my-agent", or subagent_type: "<name>".'],
  ["| Agent | Job |\n|---|---|\n| price-bot | a |\n| mail-bot | b |"],
  ["Use the `sage` agent.\n```\nsh .claude/bin/other-cli.sh run --agent {name}\n```"],
  ["Use the `sage` agent.\n```\nclaude -p go --agent sage\n```", "sage"],
])("%j names the undefined agent %s", ([text, name], { sandbox }) => {
  const files = {
    ".claude/agents/packing.md": agent("box-packer"),
    "src/billing_agent.py": "",
    ".claude/commands/go.md": text,
  };
  expect(abouts(findingsOf("unknown-agent", sandbox, files))).toEqual(name ? [name] : []);
});

test("an agent may come from a plugin that is not installed here", ({ sandbox }) => {
  const files = { "CLAUDE.md": 'Use subagent_type: "labeller".', [SETTINGS]: { enabledPlugins: { "kit@acme": true } } };
  expect(findingsOf("unknown-agent", sandbox, files)).toMatchObject([{ severity: "info" }]);
});

test("a skill that is out of reach costs no tokens, and one that is put away is no fault", ({ sandbox }) => {
  const files = {
    ".claude/skills/a/deep/SKILL.md": agent("deep"),
    ".claude/skills/archive/old/SKILL.md": agent("old"),
  };
  const { findings, parts } = scanOf(sandbox, files);
  expect(findings).toMatchObject([{ check: "misplaced-skill", path: ".claude/skills/a/deep/SKILL.md" }]);
  expect(parts).toEqual([]);
});
