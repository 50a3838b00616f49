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
