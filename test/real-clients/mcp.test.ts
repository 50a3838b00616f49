import { delimiter, dirname } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { REINS } from "../support/sandbox";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";

posixTest("Claude Code asks reins mcp about its own session, with nothing else recording", async ({ sandbox }) => {
  makeShop(sandbox, { permissions: { allow: ["mcp__reins"], deny: ["Bash(rm *)"] } });
  const why = () => use("mcp__reins__why", { text: "after every change" });
  const script = [[use("Bash", { command: "rm auth.ts" })], [why()], [why(), use("mcp__reins__decisions", {})]];
  const model = await closedAfter(scriptedModel([...script, [say("Done.")]]));
  const servers = JSON.stringify({ mcpServers: { reins: { command: process.execPath, args: [REINS, "mcp"] } } });
  const { child, done } = sandbox.spawn([CLAUDE, "-p", PROMPT, "--mcp-config", servers], {
    ANTHROPIC_BASE_URL: model.url,
  });
  child.stdin.end();
  expect((await done).stdout).toContain("Done.");

  const blocks = JSON.parse(model.requests.at(-1).body).messages.flatMap(({ content }) => content);
  const received = (call) => JSON.stringify(blocks.find(({ tool_use_id }) => tool_use_id === call).content);
  expect(received("toolu_2_0")).toContain("came from CLAUDE.md:3");
  expect(received("toolu_3_0")).toContain("came from CLAUDE.md:3");
  expect(received("toolu_3_0")).not.toContain("In the conversation");
  expect(received("toolu_3_1")).toMatch(/rm auth\.ts +denied \(rule: Bash\(rm \*\), \.claude\/settings\.json:1/);
});

posixTest("/draft-checks leads to a saved check for a rule in prose, which judges the past", async ({ sandbox }) => {
  sandbox.write("shop/CLAUDE.md", "- Leave the making of folders to people.\n");
  const shim = sandbox.write("bin/reins", `#!/bin/sh\nexec "${process.execPath}" "${REINS}" "$@"\n`, 0o755);
  await sandbox.reins(["rules", "--install-command", "--yes"]);
  const [rule, check] = ["making of folders", { kind: "never-run", commands: ["mkdir"] }];
  const model = await closedAfter(
    scriptedModel([
      [use("Bash", { command: "mkdir out" })],
      [use("mcp__reins__try_check", { rule, check })],
      [use("Bash", { command: `reins rules --rule '${rule}' --check '${JSON.stringify(check)}' --yes` })],
      [say("Saved.")],
    ]),
  );
  const servers = JSON.stringify({ mcpServers: { reins: { command: process.execPath, args: [REINS, "mcp"] } } });
  const { child, done } = sandbox.spawn(
    [CLAUDE, "-p", "/draft-checks", "--mcp-config", servers, "--allowedTools", "Bash(mkdir *),Bash(reins rules *)"],
    { ANTHROPIC_BASE_URL: model.url, PATH: dirname(shim) + delimiter + sandbox.env.PATH },
  );
  child.stdin.end();
  expect((await done).stdout).toContain("Saved.");
  const { messages } = JSON.parse(model.requests.at(-1).body);
  expect(JSON.stringify(messages)).toMatch(/no check yet +│ Leave the making/);
  const tried = messages.flatMap(({ content }) => content).find(({ tool_use_id }) => tool_use_id === "toolu_2_0");
  expect(JSON.stringify(tried)).toMatch(/broken on 1.*mkdir out/);
  expect((await sandbox.json("rules")).rules).toMatchObject([{ check, checkFrom: "reins.json", broken: 1 }]);
});
