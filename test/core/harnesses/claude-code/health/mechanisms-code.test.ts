// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands

import { describe, expect } from "vitest";
import { test } from "../../../../support/fixtures";
import { findingsOf } from "../../../../support/health";
import { hookFindings, pretty, SETTINGS } from "../../../../support/hooks";

const INTERPRETERS = { sh: "bash", py: "python3", js: "node" };

function scriptFindings(check, sandbox, event, kind, source, fields = {}) {
  const command = `${INTERPRETERS[kind]} hook.${kind}`;
  return hookFindings(check, sandbox, event, { command, ...fields }, { [`hook.${kind}`]: source });
}

describe("hook-unset-variable", () => {
  const CHECK = "hook-unset-variable";

  test.for([
    ["prettier --write $CLAUDE_FILE_PATHS", "CLAUDE_FILE_PATHS"],
    [`echo "$TOOL_INPUT" | python3 -c 'import sys; sys.stdin.read()'`, "TOOL_INPUT"],
    ['gofmt -w "$FILE"', "FILE"],
    ['gofmt -w "$file_path"', "file_path"],
    ["ruff format ${tool_input.file_path}", "${tool_input.file_path}"],
    ["sh ${CLAUDE_PLUGIN_ROOT}/a.sh", "CLAUDE_PLUGIN_ROOT"],
  ])("%s", ([command, about], { sandbox }) => {
    expect(hookFindings(CHECK, sandbox, "PostToolUse", command)).toMatchObject([{ path: SETTINGS, line: 8, about }]);
  });

  test.for([
    ["sh", '# Not $TOOL_NAME.\nTOOL_INPUT="${TOOL_INPUT:-}"\n', "TOOL_INPUT"],
    ["sh", 'set -e\nFILE="$1"\n', "$1"],
    ["py", 'import os\npath = os.environ.get("CLAUDE_FILE_PATH", "")\n', "CLAUDE_FILE_PATH"],
    ["js", "\r\nconst input = process.env.CLAUDE_TOOL_INPUT;\r\n", "CLAUDE_TOOL_INPUT"],
  ])("in a script: %s %j", ([kind, source, about], { sandbox }) => {
    const found = scriptFindings(CHECK, sandbox, "PostToolUse", kind, source);
    expect(found).toMatchObject([{ path: `hook.${kind}`, line: 2, about }]);
  });

  test.for([
    'FILE=$(jq -r .tool_input.file_path); gofmt -w "$FILE"',
    'echo "${CLAUDE_TOOL_INPUT:-$(cat)}"',
    'git ls-files | while read -r FILE; do wc "$FILE"; done',
    'echo "$CLAUDE_PROJECT_DIR $CLAUDE_HOOKS_DEBUG ${CLAUDE_SESSION_ID:-none}"',
  ])("%s is no fault", (command, { sandbox }) => {
    expect(hookFindings(CHECK, sandbox, "PostToolUse", command)).toEqual([]);
  });

  test("settings may set the variable", ({ sandbox }) => {
    const files = { ".claude/settings.local.json": pretty({ env: { CLAUDE_PROJECT_ROOT: "/srv" } }) };
    expect(hookFindings(CHECK, sandbox, "Stop", "ls $CLAUDE_PROJECT_ROOT", files)).toEqual([]);
  });
});

describe("hook-cannot-block", () => {
  const CHECK = "hook-cannot-block";
  const GUARD = 'if grep -q rm; then\n  echo "Blocked: no removals" >&2\n  exit 1\nfi\n';

  test.for([
    ["sh", GUARD, 3, "exit 2"],
    ["sh", 'if grep -q "npm "; then\n  echo "We have pnpm" >&2\n  exit 1\nfi\n', 3, "exit 2"],
    ["sh", "\ufeffif grep -q rm; then\r\n  echo 禁止删除 >&2\r\n  exit 1\r\nfi\r\n", 3, "exit 2"],
    ["py", 'if bad:\n    print("This file is protected", file=sys.stderr)\n    sys.exit(1)\n', 3, "sys.exit(2)"],
    ["py", "def main():\n    if bad:\n        return 1  # deny it\n\nsys.exit(main())\n", 3, "return 2"],
    ["py", 'if bad:\n    sys.exit("Blocked")\n', 2, undefined],
    ["js", '// Block pushes.\nif (bad) {\n  console.error("No.");\n  process.exit(1);\n}\n', 4, "process.exit(2)"],
  ])("%s %j", ([kind, source, line, after], { sandbox }) => {
    const found = scriptFindings(CHECK, sandbox, "PreToolUse", kind, source);
    expect(found).toMatchObject([{ severity: "error", path: `hook.${kind}`, line }]);
    expect(found[0].repair?.after).toBe(after);
  });

  test.for([
    ["sh", '# Blocks removals.\n\nif ! which jq; then\n  echo "Install jq" >&2\n  exit 1\nfi\n'],
    ["sh", 'if bad; then\n  echo "Dangerous, but not blocking" >&2\n  exit 1\nfi\n'],
    ["sh", `if bad; then\n  echo '{"decision": "block", "reason": "No."}'\n  exit 1\nfi\n`],
    ["py", '"""To block, do not use\nsys.exit(1)\n"""\ntry:\n    block()\nexcept OSError:\n    sys.exit(1)\n'],
  ])("%s %j is no fault", ([kind, source], { sandbox }) => {
    expect(scriptFindings(CHECK, sandbox, "PreToolUse", kind, source)).toEqual([]);
  });

  test("it depends on the event, and on what becomes of the failure", ({ sandbox }) => {
    const scan = (event, fields?) => scriptFindings(CHECK, sandbox, event, "sh", GUARD, fields);
    expect(scan("SessionStart")).toEqual([]);
    expect(scan("PreToolUse", { onFailure: "block" })).toEqual([]);
    expect(scan("PreToolUse", { command: "bash hook.sh || exit 2" })).toEqual([]);
    expect(scan("Stop")).toMatchObject([{ repair: undefined, fix: expect.stringContaining("stop_hook_active") }]);
  });

  test("in a command, and in the background", ({ sandbox }) => {
    const command = "grep -q rm && { echo Blocked >&2; exit 1; }";
    expect(hookFindings(CHECK, sandbox, "PreToolUse", command)).toMatchObject([
      { repair: { line: 8, after: "exit 2" } },
    ]);
    const hook = { command: command.replace("exit 1", "exit 2"), async: true };
    expect(hookFindings(CHECK, sandbox, "PreToolUse", hook)).toMatchObject([{ line: 9, fix: "Remove async." }]);
  });
});

describe("hook-output-lost", () => {
  const CHECK = "hook-output-lost";

  test.for([
    ["sh", 'echo "Formatted"\necho "Remember the changelog"\necho "Please do"\n', "warning", "plain output"],
    ["sh", "true\ncat <<END\nYou should run the tests.\nEND\n", "warning", "plain output"],
    ["py", "if late:\n    print(reminder(path))\n", "warning", "plain output"],
    ["sh", 'true\necho "Remember the changelog" >&2\n', "info", "plain output"],
    ["sh", 'if bad; then\n  echo "No."\n  exit 2\nfi\n', "warning", "reason"],
    ["js", "\nconsole.log(JSON.stringify({ additionalContext: note }));\n", "error", "additionalContext"],
    ["py", '\nprint(json.dumps({"hookSpecificOutput": {"additionalContext": note}}))\n', "error", "hookEventName"],
    [
      "sh",
      `\njq -n '{hookSpecificOutput: {hookEventName: "Stop", additionalContext: "a"}}'\n`,
      "error",
      "hookEventName",
    ],
    ["sh", `\necho '{"decision": "deny"}'\n`, "error", "decision"],
  ])("%s %j", ([kind, source, severity, about], { sandbox }) => {
    expect(scriptFindings(CHECK, sandbox, "PostToolUse", kind, source)).toMatchObject([{ severity, line: 2, about }]);
  });

  test.for([
    ["sh", 'echo "Formatted $FILE"\n'],
    ["sh", 'echo "Warning" >> log\necho "Warning" | logger\n{ echo "Warning"; } > log\n'],
    ["sh", 'tip() { echo "Please test"; }\nTIP=$(tip)\n'],
    ["py", 'print("Warning", file=log)\n'],
    ["py", 'print("Please fix it", file=sys.stderr)\nsys.exit(2)\n'],
    ["js", "console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext } }));\n"],
    ["js", 'import { reply } from "./reply.js";\nreply({ additionalContext: JSON.stringify(found) });\n'],
  ])("%s %j is no fault", ([kind, source], { sandbox }) => {
    expect(scriptFindings(CHECK, sandbox, "PostToolUse", kind, source)).toEqual([]);
  });

  test("plain output counts where the event takes it", ({ sandbox }) => {
    const group = [{ hooks: [{ type: "command", command: "sh a.sh" }] }];
    const settings = pretty({ hooks: { SessionStart: group, PostToolUse: group } });
    expect(findingsOf(CHECK, sandbox, { [SETTINGS]: settings, "a.sh": "echo Remember\n" })).toEqual([]);
    expect(hookFindings(CHECK, sandbox, "PostToolUse", "sh a.sh >> log")).toEqual([]);
    expect(hookFindings(CHECK, sandbox, "PostToolUse", "sh a.sh")).toHaveLength(1);
  });
});
