import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { hooksFor } from "../../collector/harnesses/claude-code/settings/switches";
import { memoryFolder } from "../../core/harnesses/claude-code/lessons/places";
import { closedAfter, posixTest } from "../support/fixtures";
import { recordingServer } from "../support/http";
import { mcpServer } from "../support/mcp-server";
import { say, scriptedModel, use } from "../support/model";
import { DUMMY_KEY } from "../support/sandbox";
import { CLAUDE } from "../support/shop";

const described = (fields = "") => `---\ndescription: Serves the shop.\n${fields}---\nDo it.\n`;
const guard = (word, reason) => `#!/bin/sh
grep -q 'echo ${word}' && echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"${reason}"}}'
exit 0\n`;
const before = (command) => ({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });
/** Both plugins have this very command. */
const GUARD = `"\${CLAUDE_PLUGIN_ROOT}"/hooks/guard.sh`;
const SECRET = "opensesame";

posixTest("plugins, front matter and servers are found as the client finds them", async ({ sandbox }) => {
  // The client cuts the name of a folder as long as this.
  const shop = `${"long-".repeat(42)}shop`;
  sandbox.project = join(sandbox.root, shop);
  const program = sandbox.write("server.cjs", mcpServer("close"));
  const server = (name) => ({ command: "node", args: [program, name, SECRET] });
  const files = {
    "market/.claude-plugin/marketplace.json": {
      name: "acme",
      owner: { name: "Acme" },
      plugins: [{ name: "kit", source: "./kit" }],
    },
    "market/kit/.claude-plugin/plugin.json": { name: "kit", commands: "./orders", skills: "./more" },
    "market/kit/hooks/hooks.json": before(GUARD),
    "market/kit/hooks/guard.sh": guard("kit", "The kit keeps this shut"),
    "market/kit/.mcp.json": { tickets: server("tickets") },
    "market/kit/commands/replaced.md": described(),
    "market/kit/orders/deep/ship.md": described("name: ignored\n"),
    "market/kit/skills/pack/SKILL.md": described(),
    "market/kit/more/wrap/SKILL.md": described("name: ignored\n"),
    "market/kit/agents/team/lead.md": described("name: chief\n"),
    "loose/.claude-plugin/plugin.json": { name: "draft", ...before(GUARD) },
    "loose/hooks/guard.sh": guard("draft", "Drafts are not for that"),
    "loose/SKILL.md": described("name: sketch\n"),
    [`${shop}/.claude/skills/own/.claude-plugin/plugin.json`]: { name: "own" },
    [`${shop}/.claude/skills/own/skills/count/SKILL.md`]: described(),
    [`${shop}/.claude/skills/release/SKILL.md`]: described(
      `disallowed-tools:\n  - Bash(git log *)\nhooks: ${JSON.stringify(before("$CLAUDE_PROJECT_DIR/.claude/release.sh").hooks)}\n`,
    ),
    [`${shop}/.claude/release.sh`]: guard("release", "Not during a release"),
    [`${shop}/.claude/settings.json`]: {
      ...before("cat >> audit.log"),
      permissions: { allow: ["Skill", "mcp__wiki"], deny: ["mcp__wiki__close(path:/archive/*)"] },
    },
    [`home/.claude/${memoryFolder(sandbox.project)}/MEMORY.md`]: "The till opens at nine.\n",
    "home/.claude/.claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
      mcpServers: { wiki: server("wiki") },
      projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
    },
  };
  for (const [name, content] of Object.entries(files)) sandbox.write(name, content, 0o755);
  for (const words of [
    ["marketplace", "add", join(sandbox.root, "market")],
    ["install", "kit@acme"],
  ])
    expect(await sandbox.spawn([CLAUDE, "plugin", ...words]).done).toMatchObject({ code: 0 });

  // The hook as it is written for Windows, where it has no shell.
  const receiver = await closedAfter(recordingServer((_request, response) => response.end()));
  vi.stubEnv("REINS_DIST", join(sandbox.reinsCommand[1], ".."));
  onTestFinished(() => vi.unstubAllEnvs());
  const { SessionStart, Stop } = hooksFor(receiver.url, "command", "win32");
  const settings = sandbox.write("windows.json", { hooks: { SessionStart, Stop } });

  const bash = (command) => use("Bash", { command });
  const model = await closedAfter(
    scriptedModel([
      [use("Skill", { skill: "release" })],
      [
        ...["echo kit", "echo draft", "echo release", "git log -1"].map(bash),
        use("mcp__wiki__close", { path: `/archive/${"old-".repeat(20)}page` }),
      ],
      [say("Done.")],
    ]),
  );
  const flags = ["--permission-mode", "manual", "--settings", settings, "--plugin-dir", join(sandbox.root, "loose")];
  await sandbox.reins(["run", "--", CLAUDE, "-p", "Release it.", ...flags], { env: { ANTHROPIC_BASE_URL: model.url } });

  const { rounds } = await sandbox.onlySession();
  const place = ({ plugin, path }) => [plugin, path?.slice(sandbox.root.length + 1).replace(shop, "shop")];
  expect(rounds[1].toolCalls.map(({ decision }) => [decision.mechanism, ...place(decision.source ?? {})])).toEqual([
    ["hook", "kit", "market/kit/hooks/hooks.json"],
    ["hook", "draft", "loose/.claude-plugin/plugin.json"],
    ["hook", undefined, "shop/.claude/skills/release/SKILL.md"],
    ["permission_rule", undefined, "shop/.claude/skills/release/SKILL.md"],
    ["permission_rule", undefined, "shop/.claude/settings.json"],
  ]);
  expect(rounds[1].toolCalls.slice(2, 4).map(({ decision }) => decision.source.line)).toEqual([5, 4]);
  expect(rounds.flatMap(({ hooks }) => hooks).filter(({ command }) => command?.includes("hook.js"))).toEqual([]);
  expect(JSON.parse(receiver.requests[0].body).hook_event_name).toBe("SessionStart");

  const { pieces } = await sandbox.json("context", rounds[2].id);
  const sourcesOf = (words) => pieces.filter(({ text }) => text.includes(words)).map(({ source }) => place(source));
  expect(sourcesOf("Serves the shop.").sort()).toEqual([
    [undefined, "shop/.claude/skills/release/SKILL.md"],
    ["draft", "loose/SKILL.md"],
    ["kit", "market/kit/agents/team/lead.md"],
    ["kit", "market/kit/more/wrap/SKILL.md"],
    ["kit", "market/kit/orders/deep/ship.md"],
    ["kit", "market/kit/skills/pack/SKILL.md"],
    ["own", "shop/.claude/skills/own/skills/count/SKILL.md"],
  ]);
  expect(sourcesOf("server first")).toEqual([
    ["kit", "market/kit/.mcp.json"],
    [undefined, "home/.claude/.claude.json"],
  ]);
  expect(pieces.find(({ text }) => text.includes("The till opens")).source).toMatchObject({ kind: "memory", line: 1 });

  const { parts, findings } = JSON.parse((await sandbox.reins(["gc", "--json"])).stdout);
  const named = (test) =>
    parts
      .filter(test)
      .map(({ name }) => name)
      .sort();
  expect(named(({ plugin, tokens }) => plugin === "kit" && tokens.always > 0)).toEqual([
    "kit:deep:ship",
    "kit:pack",
    "kit:team:chief",
    "kit:wrap",
    "plugin:kit:tickets",
  ]);
  expect(named(({ lastUse, kind }) => lastUse && kind !== "permissions")).toEqual([
    "MEMORY.md",
    "guard.sh",
    "release",
    "release.sh",
    "wiki",
  ]);
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
});
