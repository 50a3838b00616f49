// The scenarios plant a MARK token in each file of a harness. Each must be traced to its file and line, or explained.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Sandbox } from "../support/sandbox";
import { checkCommand, json } from "./in-process";
import { filesBelow, moveIn } from "./move-in";
import { play } from "./play";

const SCENARIOS = ["rule-sources", "rule-sources-haiku", "agents-md"];
const MARK = /MARK-[A-Z0-9-]+/g;

const KINDS = [
  [/MCP-RESULT/, "tool_result"],
  [/MCP/, "mcp"],
  [/HOOK/, "hook"],
  [/SKILL/, "skill"],
  [/AGENT-(DESC|BODY)/, "agent"],
  [/OUTPUT-STYLE/, "output_style"],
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
};

function plantedIn(sandbox) {
  const places = filesBelow(sandbox.project)
    .concat(filesBelow(sandbox.home))
    .flatMap((path) =>
      readFileSync(path, "utf8")
        .split("\n")
        .flatMap((text, index) => (text.match(MARK) ?? []).map((token) => [token, { path, line: index + 1 }])),
    );
  // An MCP server's program is no file of the harness.
  return new Map(places.filter(([token]) => !token.includes("MCP")));
}

async function checkScenario(folder, channels, tally) {
  const sandbox = new Sandbox();
  const capture = moveIn(folder, sandbox);
  const planted = plantedIn(sandbox);
  const sent = new Set(capture.wire.flatMap(({ request }) => request.body.match(MARK) ?? []));
  tally.faults.push(...(await play(sandbox, [capture], { channels, bodyFolder: join(sandbox.root, "bodies") })));
  for (const token of new Set([...sent, ...planted.keys()])) {
    const { hits, notSent } = json(sandbox, "why", token);
    // One token may be the start of another.
    const isThisOne = ({ excerpt }) => excerpt.match(MARK)?.includes(token);
    const [hit, unsent] = [hits.find(isThisOne), notSent.find(isThisOne)];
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
    const isPlaced = !place || (hit?.source.path === place.path && hit.source.line === place.line);
    const isHooked = kind !== "hook" || hit?.source.hook?.endsWith(place.path.slice(sandbox.project.length));
    tally.require("sent marks traced", hit?.source.kind === kind && isPlaced && isHooked, label);
  }
  if (channels.length > 1) await checkCommand(sandbox, ["why", [...sent][0]], tally);
  if (process.env.KEEP) console.error(`  kept in ${sandbox.data}`);
  else await sandbox.dispose();
}

export async function checkSources(root, names, channels, tally) {
  for (const name of names.filter((name) => SCENARIOS.includes(basename(name))))
    await checkScenario(join(root, name), channels, tally);
}
