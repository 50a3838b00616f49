// Every channel of one capture, with its settings and hook scripts in place: each decider must then be right.

import { basename, join } from "node:path";
import { CHANNELS } from "../../core/model/channels";
import { Sandbox } from "../support/sandbox";
import { checkCapture } from "./checks";
import { json } from "./in-process";
import { moveIn } from "./move-in";
import { play } from "./play";

const FILES = {
  project: /shop.\.claude.settings\.json$/,
  local: /settings\.local\.json$/,
  user: /home.\.claude.settings\.json$/,
};

/** Where the truth's words say that a decision is written. */
const PLACES = [
  [/^plugin kit/, /market.kit.hooks.hooks\.json$/, "kit"],
  [/^tool\.(call|check) |in the mod$/, /warden.hooks.register\.js$/, "warden"],
  [/^the mod's own tool/, /muse.hooks.register\.js$/, "muse"],
  [/^(blockReadsOutside|denyInsteadOf)/, /home.\.claude.settings\.json$/],
  [/^(allow|deny) Bash\((git push \*|npm run lint)\)$/, /shop.\.claude.settings\.json$/],
  [/in reviewer\.md/, /agents.reviewer\.md$/],
  [/in SKILL\.md|allowed-tools of the skill/, /skills.release.SKILL\.md$/],
  [/drop-in/, /managed-settings\.d.10-security\.json$/],
  [/^managed-settings\.json/, /managed-settings\.json$/],
  [/(root|checkout)'s settings\.local\.json/, /shop.\.claude.settings\.local\.json$/],
  [/^(allow|deny) (mcp__|Skill\(kit|Edit\(src|Read\(\.\/\.env)/, /\.claude.settings\.json$/],
];

/** The truth says which rule or script it was in words. */
function checkNamed(name, { detail = "", mechanism, tool_use_id }, decision, tally) {
  const label = `${name} ${tool_use_id} was ${detail}, not ${JSON.stringify(decision)}`;
  const [, rule, layer] =
    detail.match(/^(?:allow|ask|deny) (\w+(?:\([^)]*\))?).* in (project|local|user) settings/) ?? [];
  if (rule) tally.require("rules named", decision?.rule === rule && FILES[layer].test(decision.source.path), label);
  const [, file, plugin] = PLACES.find(([words]) => words.test(detail)) ?? [];
  const { path = "", line, plugin: given } = decision?.source ?? {};
  if (file) tally.require("places named", file.test(path) && line > 0 && given === plugin, label);
  const script = mechanism === "hook" && detail.match(/[\w-]+\.sh/)?.[0];
  if (!script) return;
  const named = decision?.source ? [decision.source] : (decision?.candidates ?? []);
  tally.require(
    "hook among those named",
    named.some(({ hook }) => hook.endsWith(script)),
    label,
  );
  tally.count("hook named alone", named.length === 1);
}

export async function checkWithSettings(folder, tally) {
  const sandbox = new Sandbox();
  const capture = { ...moveIn(folder, sandbox), name: basename(folder) };
  tally.faults.push(
    ...(await play(sandbox, [capture], { channels: CHANNELS, bodyFolder: join(sandbox.root, "bodies") })),
  );
  const sessions = json(sandbox, "sessions").map(({ id }) => json(sandbox, "show", id));
  checkCapture(capture, sessions, CHANNELS, tally, true);
  tally.faults.push(...tally.misses.splice(0));
  const calls = sessions.flatMap(({ rounds }) => rounds.flatMap(({ toolCalls }) => toolCalls));
  for (const expected of capture.truth.tool_calls)
    checkNamed(capture.name, expected, calls.find(({ id }) => id === expected.tool_use_id)?.decision, tally);
  if (process.env.KEEP) console.error(`  ${capture.name} kept in ${sandbox.data}`);
  else await sandbox.dispose();
}

/** One channel alone, with the files in place. It may name no hook or mod, but never one that did not decide. */
export async function checkBystanders(folder, channel, tally) {
  const sandbox = new Sandbox();
  const capture = { ...moveIn(folder, sandbox), name: basename(folder) };
  tally.faults.push(
    ...(await play(sandbox, [capture], { channels: [channel], bodyFolder: join(sandbox.root, "bodies") })),
  );
  const sessions = json(sandbox, "sessions").map(({ id }) => json(sandbox, "show", id));
  const calls = sessions.flatMap(({ rounds }) => rounds.flatMap(({ toolCalls }) => toolCalls));
  for (const { detail = "", mechanism, tool_use_id } of capture.truth.tool_calls) {
    const { source } = calls.find(({ id }) => id === tool_use_id)?.decision ?? {};
    if (source?.kind !== "hook" || !(source.hook || source.path)) continue;
    const script = detail.match(/[\w-]+\.sh/)?.[0];
    const [, file] = PLACES.find(([words]) => words.test(detail)) ?? [];
    // A mod that asked is named, though it was the lack of an approver that stopped the call.
    const isIt =
      (/hook|^mod$/.test(mechanism) || detail.startsWith("tool.check ")) &&
      (!script || source.hook?.includes(script)) &&
      (!file || !source.path || file.test(source.path));
    tally.require(
      "no bystander named",
      isIt,
      `${capture.name} by ${channel}: ${tool_use_id} was ${mechanism} ${detail}, not ${JSON.stringify(source)}`,
    );
  }
  await sandbox.dispose();
}
