import { join } from "node:path";
import { expect } from "vitest";
import { harnessFiles } from "../../../collector/harnesses/claude-code/harness-files";
import { THIS_DISK } from "../../../collector/system/disk";
import { withoutUnusedBodies } from "../../../collector/transcripts/unused-bodies";
import { test } from "../../support/fixtures";
import { scanOf } from "../../support/health";

const pretty = (values) => JSON.stringify(values, null, 2);
const SKILL = "---\ndescription: Packs an order.\n---\nFollow `docs/gone.md` first.\n";

function writeAll(sandbox, files) {
  for (const [name, content] of Object.entries(files)) sandbox.write(name, content);
  const scan = scanOf(sandbox);
  return { ...scan, files: harnessFiles(THIS_DISK, sandbox.project, []) };
}

test("of the client's state, only the names and lines of this project's servers are kept", ({ sandbox }) => {
  const server = { command: "run-it", args: ["hunter2"], headers: { "X-Team": "hunter2" } };
  const state = {
    primaryApiKey: "hunter2",
    mcpServers: { wiki: server, mail: server },
    projects: {
      "/elsewhere": { mcpServers: { other: server } },
      [sandbox.project]: { history: ["hunter2"], mcpServers: { 客户: server }, disabledMcpServers: ["mail"] },
    },
  };
  const source = `\uFEFF${pretty(state).replaceAll("\n", "\r\n")}`;
  const lineOf = (name) => source.split("\n").findIndex((line) => line.includes(`"${name}"`)) + 1;
  const { files, parts } = writeAll(sandbox, { "home/.claude/.claude.json": source });
  expect(files.map(({ text }) => JSON.parse(text))).toEqual([{ mcpServers: { wiki: {}, 客户: {} } }]);
  expect(parts.map(({ name, line }) => [name, line])).toEqual(["wiki", "客户"].map((name) => [name, lineOf(name)]));

  // The client writes to it in every round, which is no reason for a new snapshot.
  const again = writeAll(sandbox, { "home/.claude/.claude.json": pretty({ ...state, numStartups: 2 }) });
  expect(again.files).toEqual(files);
});

test("of a plugin's servers only the names and lines are kept, wherever it defines them", ({ sandbox }) => {
  const server = { command: "run-it", args: ["hunter2"], env: { SITE: "hunter2" } };
  const { files, parts } = writeAll(sandbox, {
    "home/.claude/skills/kit/.claude-plugin/plugin.json": pretty({ mcpServers: { a: server, b: server }, name: "kit" }),
    "home/.claude/skills/kit/.mcp.json": pretty({ mcpServers: { c: server } }),
    "home/.claude/skills/set/.claude-plugin/plugin.json": pretty({ mcpServers: ["./x.json", { d: server }] }),
  });
  expect(JSON.stringify(files)).not.toContain("hunter2");
  expect(parts.filter(({ name }) => name.startsWith("plugin:kit")).map(({ name, line }) => [name, line])).toEqual([
    ["plugin:kit:a", 3],
    ["plugin:kit:b", 12],
    ["plugin:kit:c", 3],
  ]);
});

test("a plugin is read where it is installed for this project, if it is on, and its files are not checked", ({
  sandbox,
}) => {
  const cache = (name, version) => join("home/.claude/plugins/cache/acme", name, version);
  const copy = (name, version, projectPath?) => ({
    installPath: join(sandbox.root, cache(name, version)),
    projectPath,
  });
  const { parts, findings, files } = writeAll(sandbox, {
    "home/.claude/settings.json": { enabledPlugins: { "kit@acme": true, "off@acme": true, "lost@acme": true } },
    "shop/.claude/settings.local.json": { enabledPlugins: { "off@acme": false } },
    "home/.claude/plugins/installed_plugins.json": {
      plugins: {
        "kit@acme": [copy("kit", "1", "/elsewhere"), copy("kit", "2"), copy("kit", "3", sandbox.project)],
        "off@acme": [copy("off", "1")],
      },
    },
    ...Object.fromEntries(
      [cache("kit", "1"), cache("kit", "2"), cache("kit", "3"), cache("off", "1")].map((root) => [
        `${root}/skills/pack/SKILL.md`,
        SKILL,
      ]),
    ),
    [`${cache("kit", "3")}/.claude-plugin/plugin.json`]: { name: "kit", agents: "../../../../../private" },
    [`${cache("kit", "3")}/hooks/hooks.json`]: { modules: ["./register.js"] },
    [`${cache("kit", "3")}/hooks/register.js`]: "export function register() {}",
    "home/.claude/private/diary.md": "Not the plugin's to name.",
  });
  expect(parts.map(({ name, plugin, path }) => [name, plugin, path.split("/acme/")[1]])).toEqual([
    ["register.js", "kit", "kit/3/hooks/hooks.json"],
    ["kit:pack", "kit", "kit/3/skills/pack/SKILL.md"],
  ]);
  expect([findings, files.filter(({ path }) => path.includes("diary"))]).toEqual([[], []]);
});

test("an organisation's drop-ins, skills and servers are on the map, and its servers replace all others", ({
  sandbox,
}) => {
  const { parts } = writeAll(sandbox, {
    "managed/managed-settings.d/10-push.json": { permissions: { deny: ["Bash(git push *)"] } },
    "managed/managed-settings.d/.hidden.json": { permissions: { deny: ["Read"] } },
    "managed/.claude/skills/policy/SKILL.md": SKILL,
    "managed/managed-mcp.json": { mcpServers: { intranet: { url: "https://intranet.example.com" } } },
    "shop/.mcp.json": { mcpServers: { wiki: { command: "wiki" } } },
  });
  expect(parts.map(({ name, scope }) => `${scope} ${name}`).sort()).toEqual([
    "managed 1 permission rule",
    "managed intranet",
    "managed policy",
  ]);
});

test("a past session keeps the bodies of a large plugin's skills only where it called them", () => {
  const skills = (size) =>
    ["pack", "ship", "wrap"].map((name) => ({
      role: "skill",
      scope: "user",
      plugin: "kit",
      listedAs: `kit:${name}`,
      text: SKILL.padEnd(size),
    }));
  const facts = [
    { type: "call", target: "kit:pack" },
    { type: "prompt", prompt: { preview: "/kit:ship today" } },
  ];
  const kept = (size) => withoutUnusedBodies(skills(size), () => facts).map(({ text }) => text.includes("Follow"));
  expect([kept(100), kept(50_000)]).toEqual([
    [true, true, true],
    [true, true, false],
  ]);
});
