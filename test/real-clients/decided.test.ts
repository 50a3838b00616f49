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
  *"make"*) printf '{"decision":"block","reason":"禁止 %s"}' make;;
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
  const commands = [
    "ls && git push origin main",
    "npm test",
    "echo secret",
    "echo crash",
    "echo before",
    "make",
    "rake",
  ];
  const explore = use("Agent", { subagent_type: "Explore", description: "Look", prompt: "Look" });
  const script = [...commands.map((command) => [use("Bash", { command })]), [explore], [say("Done.")]];
  const model = await closedAfter(scriptedModel(script));
  const flags = ["--permission-mode", "default", "--max-turns", "8", "--allowedTools", "Bash(npm test)"];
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
    { outcome: "denied", decision: { certainty: "inferred", source: { hook: GUARD, path: project } } },
    { outcome: "denied", decision: { mechanism: "no_approver" } },
    { outcome: "denied", decision: { rule: "Agent(Explore)", source: { path: user, line: 4 } } },
  ]);
  expect(rounds.at(-1).end).toMatchObject({ by: "rule", mechanism: "max_turns" });

  const { page, go, detail, steps } = await openPage(sandbox, (await sandbox.serve(["--no-watch"])).dashboard);
  await go(`/sessions/${id}?round=req_4&tab=decided`);
  await see(detail.getByRole("list", { name: "Way" })).toContainText(/exit 1.*jq: not found/);
  await go(`/sessions/${id}?round=req_5&tab=decided`);
  await see(detail.getByRole("figure")).toContainText([/Before and after.*before.*after/]);
  await page.getByRole("group", { name: "Who decided" }).getByRole("button", { name: /^rule/ }).click();
  await see(steps.first()).toContainText("git push");
  await see(steps.filter({ hasText: "echo crash" })).toHaveCount(0);

  await go(`/sessions/${id}?round=req_1&tab=decided`);
  await see(detail.locator("[aria-current=step]")).toContainText(
    /Permission rules.*git push:\*.*overridden allow.*git \*/,
  );
  await detail.getByRole("link", { name: "Bash(git push:*)" }).first().click();
  await see(page.getByRole("main")).toContainText(/It acted once in 1 session.*git push origin main/);
});

posixTest(
  "the client's labels do not mislead: saved rules, a tool denied whole, a halt, a subagent's limit",
  async ({ sandbox }) => {
    const halt = `! grep -q "echo last" || echo '{"continue":false,"stopReason":"Enough"}'`;
    const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: halt }] }] };
    makeShop(sandbox, { hooks });
    sandbox.write("shop/.claude/settings.local.json", {
      permissions: { deny: ["Read(./.env)", "Bash(make x)", "Write"] },
    });
    sandbox.write("shop/.claude/agents/brief.md", "---\nname: brief\ndescription: Brief\nmaxTurns: 1\n---\nLook.\n");
    sandbox.write("shop/lib/a.ts", "");
    // Nobody has trusted the workspace, so the allow rule of the project's settings does not count.
    sandbox.write("home/.claude/.claude.json", { projects: { [sandbox.root]: { hasTrustDialogAccepted: true } } });
    const [secret, auth] = [sandbox.write("shop/.env", "x"), join(sandbox.project, "auth.ts")];
    const calls = [
      use("Bash", { command: "make x" }),
      use("Bash", { command: "date && jq . package.json" }),
      use("Write", { file_path: auth, content: "" }),
      use("Agent", { subagent_type: "brief", description: "Look", prompt: "Look" }),
      use("Bash", { command: "ls" }),
      use("Read", { file_path: auth }),
      use("Bash", { command: "cd lib" }),
      use("Read", { file_path: secret }),
      use("Bash", { command: "npm test" }),
      use("Bash", { command: "echo last" }),
    ];
    const model = await closedAfter(scriptedModel(calls.map((call) => [call])));
    await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT, "--permission-mode", "default"], {
      env: { ANTHROPIC_BASE_URL: model.url, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" },
    });

    const { id, rounds } = await sandbox.onlySession();
    const decision = (round) => rounds[round - 1].toolCalls[0].decision;
    expect([1, 3, 8].map(decision)).toMatchObject(
      ["Bash(make x)", "Write", "Read(./.env)"].map((rule) => ({ by: "rule", rule })),
    );
    expect(decision(2).mechanism).toBe("builtin_default");
    expect(decision(9).doubt).toContain(
      "not trusted, so Claude Code ignored the allow rules in .claude/settings.json.",
    );
    expect(rounds[4]).toMatchObject({ kind: "subagent", end: { mechanism: "max_turns" } });
    expect(rounds.at(-1).end).toMatchObject({ mechanism: "hook", source: { hook: halt } });

    sandbox.write("shop/.claude/settings.local.json", { permissions: { deny: ["Bash(make *)"] } });
    const env = { REINS_HOME: join(sandbox.root, "later") };
    await sandbox.reins(["import", join(sandbox.config, "projects")], { env });
    expect((await sandbox.reins(["show", id], { env })).stdout).toMatch(
      /Bash\(make \*\).*inferred.*\n.*a later copy was used/,
    );
  },
);
