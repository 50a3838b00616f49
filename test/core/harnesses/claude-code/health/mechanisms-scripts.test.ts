// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands

import { expect } from "vitest";
import { posixTest, test } from "../../../../support/fixtures";
import { findingsOf } from "../../../../support/health";
import { hookFindings, pretty, SETTINGS, settingsWith } from "../../../../support/hooks";

const CHECK = "missing-hook-script";
const SCRIPT = "#!/bin/sh\ntrue\n";
const WRAPPER = { ".claude/hooks/run.sh": '#!/bin/sh\nexec python3 "$(dirname "$0")/$1"\n' };
const scan = (sandbox, hook, files?) => hookFindings(CHECK, sandbox, "Stop", hook, files);

test.for([
  ['"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh', ".claude/hooks/a.sh"],
  ['"${CLAUDE_PROJECT_DIR:-.}/my hooks/检查.sh" --fast', "my hooks/检查.sh"],
  ["cd tools && FAST=1 timeout 5 python3 -u a.py", "tools/a.py"],
  ['node "$(git rev-parse --show-toplevel)/a.mjs"', "a.mjs"],
  ["uv run --with ruff --quiet python a.py", "a.py"],
  ["cat | npx -y tsx a.ts", "a.ts"],
  [`bash -lc 'D="$CLAUDE_PROJECT_DIR/tools"; "$D/check" || true'`, "tools/check"],
  ["pwsh -ExecutionPolicy Bypass -File $env:CLAUDE_PROJECT_DIR\\.claude\\hooks\\a.ps1", ".claude/hooks/a.ps1"],
  [{ command: "node", args: ["${CLAUDE_PROJECT_DIR}/a b.js"] }, "a b.js"],
  ["[ -d .claude ] && ./a.sh", "a.sh"],
  [".claude/hooks/run.sh a.py", ".claude/hooks/a.py"],
  ['bash .claude/hooks/run.sh "$CLAUDE_PROJECT_DIR/tools/a.py"', "tools/a.py"],
])("%j is missing until its script is there", ([hook, path], { sandbox }) => {
  expect(scan(sandbox, hook, WRAPPER)).toMatchObject([{ severity: "error", path: SETTINGS, line: 8, about: path }]);
  expect(scan(sandbox, hook, { [path]: SCRIPT })).toEqual([]);
});

test.for([
  "[ -f ./a.sh ] && ./a.sh",
  'F=./a.sh; if [[ ! -x "$F" ]]; then exit 0; fi; "$F"',
  "node dist/a.js",
  "node generated/a.js",
  "sh shared/a.sh",
  "python3 -m tools.check a.py",
  "npx prettier --check a.js",
  'cd "$ELSEWHERE" && ./a.sh',
  "/opt/no-such-folder/bin/notify done",
  "grep -E 'src/.*.ts' > logs/a.sh",
  ".claude/hooks/run.sh --config lint.js",
  "sh 'never closed",
])("%s is no fault", (command, { sandbox }) => {
  const files = { ...WRAPPER, ".gitignore": "generated/\n", ".gitmodules": '[submodule "s"]\n\tpath = shared\n' };
  expect(scan(sandbox, command, files)).toEqual([]);
});

test.for([
  'exec python3 "$(dirname "$0")/$1.py"',
  'DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nNAME="$1"; shift\npython3 "$DIR/${NAME}.py" "$@"',
  'cd "$CLAUDE_PROJECT_DIR/tools"\ncat | python3 lint.py',
])("a wrapper is followed to its script: %j", (body, { sandbox }) => {
  const files = { "tools/run.sh": `#!/bin/bash\n${body}\n` };
  expect(scan(sandbox, "tools/run.sh lint", files)).toMatchObject([{ severity: "error", about: "tools/lint.py" }]);
  expect(scan(sandbox, "tools/run.sh lint", { "tools/lint.py": "" })).toEqual([]);
});

test.for([
  "[ -f lint.py ] || exit 0\npython3 lint.py",
  'if [ "$CI" ]; then python3 lint.py; fi',
  'if [ "$CI" ]; then cd other; fi\npython3 lint.py',
  `echo ${"$(".repeat(30_000)}`,
  `A=a\n${"A=$A$A\n".repeat(60)}python3 $A.py`,
])("what a wrapper may not start is no fault: %#", (body, { sandbox }) => {
  expect(scan(sandbox, "./run.sh", { "run.sh": `#!/bin/sh\n${body}\n` })).toEqual([]);
});

test("a password among a hook's arguments stays out of the finding", ({ sandbox }) => {
  expect(scan(sandbox, "./a.sh --password open5esame")[0].evidence).toContain("--password [masked]");
});

test("a script that git keeps out of .claude is missing all the same", ({ sandbox }) => {
  const [found] = scan(sandbox, ".claude/hooks/a.sh", { ".gitignore": ".claude/hooks/\n" });
  expect(found.fix).toContain("Git ignores that path");
});

test("a script that several hooks name is one finding", ({ sandbox }) => {
  const group = [{ hooks: [{ type: "command", command: "./a.sh" }] }];
  const found = findingsOf(CHECK, sandbox, { [SETTINGS]: pretty({ hooks: { Stop: group, PreCompact: group } }) });
  expect(found.map(({ message }) => message)).toEqual([
    "This Stop hook runs a.sh, which does not exist. Likewise on line 18.",
  ]);
});

test("the user's hooks and those in front matter count too, with a BOM and CRLF", ({ sandbox }) => {
  sandbox.write("home/.claude/settings.json", `\ufeff${settingsWith("Stop", "~/.claude/hooks/a.sh")}`);
  const skill = `\ufeff---
name: ship
hooks:
  Stop:
    - hooks:
        - type: command
          command: sh \${CLAUDE_PLUGIN_ROOT}/here.sh
        - type: command
          command: sh ./here.sh
---
`.replaceAll("\n", "\r\n");
  const files = { ".claude/skills/ship/SKILL.md": skill, ".claude/skills/ship/here.sh": SCRIPT };
  expect(findingsOf(CHECK, sandbox, files)).toMatchObject([
    { path: ".claude/skills/ship/SKILL.md", line: 9, fix: expect.stringContaining(".claude/skills/ship/here.sh") },
    { path: "~/.claude/settings.json", line: 8, about: "~/.claude/hooks/a.sh" },
  ]);
});

posixTest("a script that is started directly must be executable, with a sound #! line", ({ sandbox }) => {
  const path = sandbox.write("shop/a.sh", SCRIPT, 0o644);
  expect(scan(sandbox, "./a.sh")).toMatchObject([{ repair: { kind: "make_executable", path } }]);
  expect(scan(sandbox, "sh a.sh")).toEqual([]);
  expect(scan(sandbox, "chmod +x a.sh && ./a.sh")).toEqual([]);
  expect(scan(sandbox, "./b.sh", { "b.sh": "#!/bin/sh\r\ntrue\r\n" })[0].message).toContain("CRLF");
});
