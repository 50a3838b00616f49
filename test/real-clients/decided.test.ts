import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";

const GUARD = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh';
const GUARD_SCRIPT = `#!/bin/sh
case "$(cat)" in
  *"echo secret"*) echo "No secrets in the log" >&2; exit 2;;
  *"echo crash"*) echo "jq: not found" >&2; exit 1;;
  *"echo before"*) echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"echo after"}}}';;
esac
`;

async function record(sandbox) {
  const indented = (value) => JSON.stringify(value, null, 2);
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: GUARD }] }] };
  makeShop(sandbox);
  sandbox.write("shop/.claude/settings.json", indented({ permissions: { allow: ["Bash(git *)"] }, hooks }));
  sandbox.write("shop/.claude/hooks/guard.sh", GUARD_SCRIPT, 0o755);
  sandbox.write(
    "home/.claude/settings.json",
    indented({ permissions: { deny: ["Agent(Explore)", "Bash(git push:*)"] } }),
  );
  const commands = ["ls && git push origin main", "npm test", "echo secret", "echo crash", "echo before", "make"];
  const explore = use("Agent", { subagent_type: "Explore", description: "Look", prompt: "Look" });
  const script = [...commands.map((command) => [use("Bash", { command })]), [explore], [say("Done.")]];
  const model = await closedAfter(scriptedModel(script));
  const flags = ["--permission-mode", "default", "--max-turns", "7", "--allowedTools", "Bash(npm test)"];
  await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT, ...flags], { env: { ANTHROPIC_BASE_URL: model.url } });
}

posixTest("each step names its rule or hook as it was then, and the dashboard draws its way", async ({ sandbox }) => {
  await record(sandbox);
  sandbox.write("home/.claude/settings.json", {});
  const { id, rounds } = await sandbox.onlySession();
  const [user, project] = [sandbox.config, join(sandbox.project, ".claude")].map((folder) =>
    join(folder, "settings.json"),
  );
  expect(rounds.flatMap(({ toolCalls }) => toolCalls)).toMatchObject([
    {
      outcome: "denied",
      decision: {
        certainty: "inferred",
        rule: "Bash(git push:*)",
        source: { path: user, line: 5 },
        overrode: [{ rule: "Bash(git *)", source: { path: project, line: 4 } }],
      },
    },
    { outcome: "ran", decision: { rule: "Bash(npm test)", source: { path: "command line" } } },
    { outcome: "denied", decision: { mechanism: "hook", source: { hook: GUARD, path: project } } },
    { outcome: "ran", decision: { mechanism: "builtin_default" } },
    { outcome: "ran", decision: { mechanism: "builtin_default" } },
    { outcome: "denied", decision: { mechanism: "no_approver" } },
    { outcome: "denied", decision: { rule: "Agent(Explore)", source: { path: user, line: 4 } } },
  ]);
  expect(rounds.at(-1).end).toMatchObject({ by: "rule", mechanism: "max_turns" });

  const { page, go, detail, steps } = await openPage(sandbox, (await sandbox.serve(["--no-watch"])).dashboard);
  await go(`/sessions/${id}?round=req_4&tab=decided`);
  await see(detail.getByRole("list", { name: "Way" })).toContainText(/exit 1.*jq: not found/);
  await go(`/sessions/${id}?round=req_5&tab=decided`);
  await see(detail.getByRole("figure")).toContainText([/Before and after.*before.*after/]);
  await page
    .getByRole("group", { name: "Who decided" })
    .getByRole("button", { name: /^SDK host/ })
    .click();
  await see(steps.filter({ hasText: "echo crash" })).toHaveCount(0);

  await go(`/sessions/${id}?round=req_1&tab=decided`);
  await see(detail.locator("[aria-current=step]")).toContainText(
    /Permission rules.*git push:\*.*overridden allow.*git \*/,
  );
  await detail.getByRole("link", { name: "Bash(git push:*)" }).first().click();
  await see(page.getByRole("main")).toContainText(/It acted once in 1 session.*git push origin main/);
});
