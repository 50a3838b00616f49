// Puts tool calls to the real client under given settings, and reads from its transcript what it decided.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE, INLINE_SETTINGS } from "../../../core/harnesses/claude-code/permissions";
import { scriptedModel, use } from "../../support/model";
import { Sandbox } from "../../support/sandbox";
import { CLAUDE, makeShop } from "../../support/shop";

const LAYERS = {
  policySettings: "managed",
  flagSettings: "flag",
  cliArg: "cli",
  localSettings: "local",
  projectSettings: "project",
  userSettings: "user",
};

const MCP_SERVER = `require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = ["get_item", "get_list", "put_item"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools },
  }[method] ?? { content: [{ type: "text", text: "done" }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

/** The client hands every command to this program instead of running it. Only the MCP servers are let through. */
const RUN_NOTHING = '#!/bin/sh\ncase "$1" in *mcp-server.cjs*) exec sh -c "$1";; esac\n';

const NOTEBOOK = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };

function furnish(sandbox, files) {
  makeShop(sandbox);
  // Outside a repository, the client asks before any git command.
  execFileSync("git", ["init", "-q"], { cwd: sandbox.project, env: sandbox.env });
  const skills = ["deploy", "review", "review-pr"].map((name) => {
    const grant = name === "review" ? "" : "allowed-tools: TodoWrite\n";
    const text = `---\ndescription: A skill\n${grant}---\nSay done.\n`;
    return { role: "skill", scope: "project", path: sandbox.write(`shop/.claude/skills/${name}/SKILL.md`, text), text };
  });
  sandbox.write("shop/.claude/agents/auditor.md", "---\nname: auditor\ndescription: An agent\n---\nSay done.\n");
  for (const name of files) sandbox.write(name, name.endsWith(".ipynb") ? NOTEBOOK : "old\n");
  mkdirSync(join(sandbox.root, "extra"), { recursive: true });
  return skills;
}

/** Writes each layer's settings where the client looks for them. Gives the flags, and the files as Reins keeps them. */
function install(sandbox, { user, project = {}, local, flag, inline, managed, cli }) {
  const [flags, files] = [[], []];
  const keep = (scope, path, text) => files.push({ role: "settings", scope, path, text });
  const textOf = (values) => (typeof values === "string" ? values : JSON.stringify(values, null, 2));
  const save = (scope, name, values) => values && keep(scope, sandbox.write(name, textOf(values)), textOf(values));
  save("user", "home/.claude/settings.json", user);
  save("project", "shop/.claude/settings.json", project);
  save("project", "shop/.claude/settings.local.json", local);
  if (save("flag", "flags/settings.json", flag)) flags.push("--settings", files.at(-1).path);
  if (inline && keep("flag", INLINE_SETTINGS, textOf(inline))) flags.push("--settings", textOf(inline));
  if (save("managed", "managed/managed-settings.json", managed)) flags.push("--managed-settings", textOf(managed));
  if (cli) {
    keep("flag", COMMAND_LINE, textOf(cli));
    const names = { allow: "--allowedTools", deny: "--disallowedTools", additionalDirectories: "--add-dir" };
    for (const [key, name] of Object.entries(names))
      if (cli.permissions[key]?.length) flags.push(name, ...cli.permissions[key]);
  }
  return { flags, files };
}

function decisionsIn(config) {
  const folder = join(config, "projects", readdirSync(join(config, "projects"))[0]);
  const name = readdirSync(folder).find((entry) => entry.endsWith(".jsonl"));
  const rows = readFileSync(join(folder, name), "utf8").trim().split("\n").map(JSON.parse);
  const results = rows.filter((row) => row.message?.content?.[0]?.type === "tool_result");
  return new Map(results.map((row) => [row.message.content[0].tool_use_id, decisionOf(row)]));
}

function decisionOf({ permissionDecision: said = {}, toolDenialKind, message }) {
  const text = JSON.stringify(message.content[0].content);
  const subagentDeniedIn = text.match(/has been denied by permission rule .* from (\w+)/)?.[1];
  if (subagentDeniedIn) return { verdict: "deny", layer: LAYERS[subagentDeniedIn], text };
  // Nobody answers in print mode, so a question ends as a rejection. A tool that is denied whole is not offered at all.
  const refusal = toolDenialKind === "user-rejected" ? "ask" : "deny";
  // On a busy machine, the client now and then logs no decision for a call that ran.
  const undecided = /No such tool available/.test(text) ? "deny" : message.content[0].is_error ? "invalid" : "allow";
  const verdict = { accept: "allow", reject: refusal }[said.decision] ?? undecided;
  return { verdict, layer: LAYERS[said.ruleSource], reason: said.reasonType, code: said.reasonCode, text };
}

/** `{root}` in a rule or a call stands for the scratch folder, which holds `shop`, `home` and `extra`. */
export async function askClient(scenario) {
  const sandbox = new Sandbox();
  const filled = JSON.parse(JSON.stringify(scenario).replaceAll("{root}", sandbox.root));
  const { settings = {}, mode = "default", calls, files: present = [] } = filled;
  const blocks = calls.map(({ tool, input }, index) => use(tool, input, `toolu_${index}`));
  // The client records no decision for a refusal that is the first call of a response.
  const model = await scriptedModel([[use("Bash", { command: "true" }), ...blocks]]);
  try {
    const skills = furnish(sandbox, present);
    const { flags, files } = install(sandbox, settings);
    if (calls.some(({ tool }) => tool.startsWith("mcp__"))) {
      const server = { command: process.execPath, args: [sandbox.write("mcp-server.cjs", MCP_SERVER)] };
      flags.push("--mcp-config", JSON.stringify({ mcpServers: { store: server, store2: server } }));
    }
    // With a model this old there is no auto mode, whose classifier would judge commands in plan mode.
    const tools = [
      "--model",
      "claude-sonnet-4-5",
      "--tools",
      "Bash,Read,Edit,Write,NotebookEdit,Grep,Glob,Skill,Agent,WebFetch",
    ];
    const { child, done } = sandbox.spawn([CLAUDE, "-p", "Go", "--permission-mode", mode, ...tools, ...flags], {
      ANTHROPIC_BASE_URL: model.url,
      // Whatever WebFetch sends ends at the scripted model, which refuses to be a proxy.
      HTTPS_PROXY: model.url,
      NO_PROXY: "127.0.0.1",
      CLAUDE_CODE_SHELL_PREFIX: sandbox.write("run-nothing", RUN_NOTHING, 0o755),
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      ENABLE_TOOL_SEARCH: "false",
      // The client refuses bypassPermissions to root, as in a container, without this.
      IS_SANDBOX: "1",
    });
    child.stdin.end();
    const { code, stdout, stderr } = await done;
    if (code !== 0) throw new Error(`The client exited with ${code}: ${stderr}${stdout}`);
    const decisions = decisionsIn(sandbox.config);
    const place = { project: sandbox.project, home: sandbox.home, mode };
    return {
      files: [...files, ...skills],
      place,
      calls: calls.map((call, n) => ({ ...call, client: decisions.get(`toolu_${n}`) })),
    };
  } finally {
    model.close();
    await sandbox.dispose();
  }
}
