// What the hook of enforced rules adds to a call. A command runs it twice: before and after.

import { join } from "node:path";
import { Sandbox } from "../support/sandbox";
import { judge, medians } from "./measure";

const RULES = ["Always run `npm test` before committing.", "Never push to `main`.", "Use `pnpm` instead of `yarn`."];

const sandbox = new Sandbox();
try {
  sandbox.write("shop/CLAUDE.md", RULES.map((rule) => `- ${rule}\n`).join(""));
  for (const rule of RULES) await sandbox.json("rules", "--enforce", rule, "--yes");
  const run = async (script, input = {}) => {
    const { child, done } = sandbox.spawn([process.execPath, script]);
    child.stdin.end(JSON.stringify({ session_id: "s", cwd: sandbox.project, ...input }));
    const { code, stderr } = await done;
    if (code !== 0) throw new Error(stderr);
  };
  const [hook, empty] = [join(sandbox.project, ".claude/hooks/reins-rules.cjs"), sandbox.write("empty.cjs", "")];
  const edit = { tool_name: "Edit", tool_input: { file_path: "a.ts" } };
  await run(hook, { hook_event_name: "PostToolUse", ...edit });
  const call = { tool_name: "Bash", tool_input: { command: "cd src && npm run build 2>&1 | tail -5" } };
  const ms = await medians(
    {
      node: () => run(empty),
      before: () => run(hook, { hook_event_name: "PreToolUse", ...call }),
      after: () => run(hook, { hook_event_name: "PostToolUse", ...call }),
    },
    21,
  );
  console.log(
    Object.entries(ms)
      .map(([name, own]) => `${name}: ${Math.round(own)} ms`)
      .join(", "),
  );
  judge("One run of the hook over an empty Node.js script", ms.before / ms.node, 2);
  judge("Milliseconds added to a command", ms.before + ms.after, 100);
} finally {
  await sandbox.dispose();
}
