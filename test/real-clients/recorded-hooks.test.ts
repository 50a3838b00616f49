import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";

posixTest("a failing hook is found under whatever name the client logs it", async ({ sandbox }) => {
  const missing = (name) => `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}.sh`;
  const hooks = [
    { type: "command", command: missing("plain") },
    { type: "command", command: missing("labelled"), statusMessage: "Checking the work" },
    { type: "command", command: "sh", args: [".claude/hooks/exec.sh", "a b"] },
  ];
  makeShop(sandbox, { hooks: { PostToolUse: [{ matcher: "Bash", hooks }] } });
  sandbox.write("shop/.claude/hooks/exec.sh", "exit 1\n");
  const step = [use("Bash", { command: "ls" })];
  const model = await closedAfter(scriptedModel([step, step, [say("Done.")]]));
  await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT], { env: { ANTHROPIC_BASE_URL: model.url } });
  const failing = async () =>
    JSON.parse((await sandbox.reins(["gc", "--json"])).stdout)
      .findings.filter(({ check, sessions }) => check.includes("hook") && sessions)
      .map(({ message }) => message.match(/(\w+)\.sh/)[1]);

  expect((await failing()).sort()).toEqual(["exec", "labelled", "plain"]);
  for (const name of ["labelled", "exec"]) sandbox.write(`shop/.claude/hooks/${name}.sh`, "#!/bin/sh\n", 0o755);
  expect(await failing()).toEqual(["plain"]);
});
