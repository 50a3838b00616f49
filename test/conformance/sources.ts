// The scenarios plant a MARK token in each file of a harness. Each must be traced to its file and line, or explained.

import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Sandbox } from "../support/sandbox";
import { checkCommand, json } from "./in-process";
import { filesBelow, moveIn } from "./move-in";
import { play } from "./play";

const SCENARIOS = [
  "rule-sources",
  "rule-sources-haiku",
  "agents-md",
  "plugins",
  "front-matter",
  "managed",
  "mcp-parameter-rule",
  "subfolder",
  "worktree-enter",
  "worktree-flag",
  "mod-gates",
  "mod-context",
  "stop-exit-two",
];
const MARK = /MARK-[A-Z0-9-]+/g;

const KINDS = [
  [/^MARK-(MOD-|STOP)/, "hook"],
  [/MCP-RESULT/, "tool_result"],
  [/MCP/, "mcp"],
  [/HOOK/, "hook"],
  [/SKILL|(PLUGIN|PROJECT)-COMMAND/, "skill"],
  [/AGENT-(DESC|BODY)/, "agent"],
  [/STYLE/, "output_style"],
  [/MEMORY/, "memory"],
  [/APPEND-SYSTEM/, "system_prompt"],
  [/DISK-CHANGE/, "harness"],
  [/./, "instructions"],
];

const REASONS = {
  "MARK-AGENTS-MD": /CLAUDE\.md beside it/,
  "MARK-HTML-COMMENT": /HTML comment/,
  "MARK-MEMORY-TOPIC": /memory topic/,
  "MARK-RULE-UNMATCHED": /db\/\*\*\/\*\.sql\) never matched/,
  "MARK-AGENT-BODY": /reviewer was never started/,
  "MARK-PROJECT-AGENT-BODY": /subagent reviewer was never started/,
  "MARK-PROJECT-SKILL-BODY": /skill release was never invoked/,
  "MARK-PROJECT-COMMAND-BODY": /command \/ship was never invoked/,
  "MARK-DROPPED": /A mod rewrote|does not show why/,
  "MARK-RULE-PATHS": /never matched/,
};

/** The files that define the servers whose instructions have these marks. */
const SERVERS = {
  "MARK-PLUGIN-MCP-INSTRUCTIONS": "market/kit/.mcp.json",
  "MARK-USER-MCP-INSTRUCTIONS": ".claude.json",
  "MARK-LOCAL-MCP-INSTRUCTIONS": ".claude.json",
  "MARK-MANAGED-MCP-INSTRUCTIONS": "managed-mcp.json",
  "MARK-MCP-INSTRUCTIONS": "shop/.mcp.json",
};

function plantedIn(sandbox) {
  const places = [sandbox.project, sandbox.home, sandbox.env.REINS_MANAGED_SETTINGS_DIR]
    .filter(existsSync)
    .flatMap(filesBelow)
    // The first is a copy that never runs. A worktree's files are cited as the checkout's.
    .filter((path) => !/plugins.cache|\.claude.worktrees/.test(path))
    .flatMap((path) =>
      readFileSync(path, "utf8")
        .split("\n")
        .flatMap((text, index) => (text.match(MARK) ?? []).map((token) => [token, { path, line: index + 1 }]))
        // A mod's code also has the marks that it takes out.
        .filter(([token]) => !path.endsWith("register.js") || token.startsWith("MARK-MOD-")),
    );
  // An MCP server's program is no file of the harness.
  return new Map(places.filter(([token]) => !/MCP|SKILL-SHELL/.test(token)));
}

async function checkScenario(folder, channels, tally) {
  const sandbox = new Sandbox();
  const capture = moveIn(folder, sandbox);
  const planted = plantedIn(sandbox);
  const sent = new Set(capture.wire.flatMap(({ request }) => request.body.match(MARK) ?? []));
  tally.faults.push(...(await play(sandbox, [capture], { channels, bodyFolder: join(sandbox.root, "bodies") })));
  for (const token of new Set([...sent, ...planted.keys()])) {
    // A mod's own request is in no transcript.
    if (token === "MARK-MOD-MODEL-CALL" && !channels.includes("wire")) continue;
    const { hits, notSent } = json(sandbox, "why", token);
    // One token may be the start of another.
    const isThisOne = ({ excerpt }) => excerpt.match(MARK)?.includes(token);
    const [hit, unsent] = [
      hits.find(isThisOne),
      notSent.find((one) => isThisOne(one) && !one.path?.endsWith("register.js")),
    ];
    const place = planted.get(token);
    const label = `${folder.split("/").at(-1)} ${token}: ${JSON.stringify(hit?.source ?? unsent)}`;
    if (!sent.has(token)) {
      tally.require(
        "unsent marks explained",
        !hit && unsent?.path === place.path && unsent.line === place.line && REASONS[token]?.test(unsent.reason),
        label,
      );
      continue;
    }
    const [, kind] = KINDS.find(([pattern]) => pattern.test(token));
    const { path = "", line, hook, plugin } = hit?.source ?? {};
    const isPlaced = place
      ? path.replace(/\.claude.worktrees.\w+./, "") === place.path && line === place.line
      : path.endsWith(SERVERS[token] ?? "");
    const mod = token.startsWith("MARK-MOD-") ? basename(join(place.path, "../..")) : undefined;
    const isHooked = kind !== "hook" || mod || hook?.endsWith(`/${basename(place.path)}`);
    const isOwned = kind === "tool_result" || plugin === (token.includes("PLUGIN") ? "kit" : mod);
    tally.require("sent marks traced", hit?.source.kind === kind && isPlaced && isHooked && isOwned, label);
  }
  if (channels.length > 1) await checkCommand(sandbox, ["why", [...sent][0]], tally);
  if (process.env.KEEP) console.error(`  kept in ${sandbox.data}`);
  else await sandbox.dispose();
}

export async function checkSources(root, names, channels, tally) {
  for (const name of names.filter((name) => SCENARIOS.includes(basename(name))))
    await checkScenario(join(root, name), channels, tally);
}
