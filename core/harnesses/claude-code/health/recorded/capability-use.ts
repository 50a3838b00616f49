// The skills, agents and MCP servers that a session offered to the model, and those that were called.

import type { Piece } from "../../../../model/context";
import { type Fact, factsOf } from "../../../../model/facts";
import type { Part } from "../../../../model/health";
import type { Contexts } from "../../../../model/interfaces/contexts";
import { MAIN_THREAD, type Session } from "../../../../model/session";
import { groupBy, maxBy } from "../../../../util/collections";
import { text } from "../../../../util/json";
import { estimateTokens } from "../../../../util/text";
import { changesFiles } from "../../common/names";
import { serverOfTool, serversIn, toolPrefixOf } from "../../common/servers";
import type { MadeCall } from "./calls";

type Entry = [key: string, text: string];

const LISTS = /^(skill list|agent list|MCP instructions|deferred tools)/;

function serverKey(name: string): string {
  return `mcp:${toolPrefixOf(name)}`;
}

function serverOf(tool: string): string[] {
  const name = serverOfTool(tool);
  return name ? [serverKey(name)] : [];
}

/** Commands are listed and called as skills are. */
export function capabilityKey({ kind, name }: Pick<Part, "kind" | "name">): string {
  return kind === "mcp" ? serverKey(name) : `${kind === "command" ? "skill" : kind}:${name}`;
}

function entriesIn({ part, label = "", source, text: sent }: Piece): Entry[] {
  const ofTool = (tool: string, words: string): Entry[] => serverOf(tool).map((key) => [key, words]);
  if (part === "tools") return ofTool(label, sent);
  if (source.kind === "model" || source.kind === "tool_result" || !LISTS.test(label)) return [];
  if (label.startsWith("deferred")) return sent.split("\n").flatMap((line) => ofTool(line, line));
  const isServers = source.kind === "mcp";
  return sent.split(isServers ? /^(?=## )/m : /^(?=- \S+(?: \([^()\n]+\))?(?:: |$))/m).flatMap((entry): Entry[] => {
    const name = entry.match(isServers ? /^## (.+)/ : /^- (\S+?)(?: \([^()\n]+\))?(?:: |\n|$)/)?.[1];
    if (!name) return [];
    return isServers
      ? [[serverKey(name), entry]]
      : [[`${source.kind}:${name}`, entry.split(/\n\n|\n<\/system-reminder>/, 1).join()]];
  });
}

function tokensByKey(pieces: Piece[]): [key: string, tokens: number][] {
  // An entry is cut into several pieces where its description has several lines.
  const entries = [...groupBy(pieces, ({ group }) => group).values()].flatMap(([first, ...rest]) =>
    first ? entriesIn({ ...first, text: first.text + rest.map((piece) => piece.text).join("") }) : [],
  );
  const withTools = new Set(entries.filter(([, words]) => words.startsWith("mcp__")).map(([key]) => key));
  const tokens = new Map<string, number>();
  let server: string | undefined;
  for (const [key, words] of entries) {
    const isServer = key.startsWith("mcp:");
    // A heading within a server's instructions looks like the next server's name.
    if (withTools.has(key)) server = key;
    const owner = isServer ? server : key;
    if (owner) tokens.set(owner, (isServer ? (tokens.get(owner) ?? 0) : 0) + estimateTokens(words));
  }
  return [...tokens];
}

/** Tokens by key. Servers may connect late, so the request after the last change of a list is read as well as the first. */
export function capabilitiesListed(contexts: Contexts, facts: readonly Fact[]): Record<string, number> {
  const lane = contexts.lane(MAIN_THREAD);
  const lists = factsOf(facts, "injection").filter(
    ({ thread, parts }) => thread === MAIN_THREAD && parts.some(({ label = "" }) => LISTS.test(label)),
  );
  const changedAt = maxBy(lists, ({ at = 0 }) => at)?.at;
  const later =
    changedAt === undefined
      ? maxBy(lane, ({ window }) => window.mcp ?? 0)
      : lane.find(({ startedAt }) => startedAt >= changedAt);
  const rounds = [...new Set([lane[0], later])];
  return Object.fromEntries(rounds.flatMap((round) => (round ? tokensByKey(contexts.of(round).pieces) : [])));
}

function keysOf({ tool, input = {}, target }: MadeCall): string[] {
  // A skill is also at work where the agent reads its files or runs its scripts.
  const folders = [...(text(input.command) ?? target).matchAll(/\.claude[\\/]skills[\\/]([^\\/]+)[\\/]/g)];
  return [
    ...serverOf(tool),
    ...(changesFiles(tool) ? [] : folders.map(([, name]) => `skill:${name}`)),
    ...(tool === "Skill" ? [`skill:${(text(input.skill) ?? text(input.command) ?? target).replace(/^\//, "")}`] : []),
    ...(tool === "SlashCommand" ? typedKeys(target) : []),
    ...(text(input.subagent_type) ? [`agent:${input.subagent_type}`] : []),
    ...(/McpResource/.test(tool) && text(input.server) ? [serverKey(String(input.server))] : []),
  ];
}

function typedKeys(prompt: string): string[] {
  const name = prompt.match(/^\/(\S+)/)?.[1];
  return name ? [`skill:${name}`, ...serverOf(name)] : [];
}

/** By key, when it was last called. */
export function capabilitiesCalled({ turns, threads, rounds }: Session, calls: MadeCall[]): Record<string, number> {
  const uses = [
    ...turns.map(({ prompt, startedAt }) => ({ keys: typedKeys(prompt), at: startedAt })),
    ...calls.map((call) => ({ keys: keysOf(call), at: call.round.startedAt })),
    ...threads.map(({ id, agent }) => ({
      keys: agent ? [`agent:${agent}`] : [],
      at: rounds.find(({ thread }) => thread === id)?.startedAt ?? 0,
    })),
  ];
  return Object.fromEntries(uses.sort((a, b) => a.at - b.at).flatMap(({ keys, at }) => keys.map((key) => [key, at])));
}

export function projectServers({ setting }: Contexts): string[] {
  return serversIn(setting.files).map(({ name }) => serverKey(name));
}
