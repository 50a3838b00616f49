// The MCP servers that are set up outside the project. Their files hold credentials, so only names and lines are kept.

import { applyEdits, findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../../../core/model/evidence";
import { isObject, list, object, parseJson } from "../../../../core/util/json";
import { lineAt } from "../../../../core/util/markdown-file";
import { remembered } from "../../../../core/util/memo";
import { readText, statsOf } from "../../../system/home";
import { projectKeys, statePath } from "../settings/state";

/** A list in the form of .mcp.json, with each name on its own line of the source. A later one replaces an earlier. */
function namesAt(source: string, places: JSONPath[], leftOut: unknown[] = []): string {
  const tree = parseTree(source);
  const servers = places.flatMap((at) => {
    const node = tree && findNodeAtLocation(tree, at);
    return (node?.type === "object" && node.children) || [];
  });
  const lines = new Map(servers.map(({ children, offset }) => [children?.[0]?.value, lineAt(source, offset)]));
  const entries = [...lines]
    .filter(([name]) => !leftOut.includes(name))
    .sort(([, a], [, b]) => a - b)
    .map(([name, line], index, all) => `${"\n".repeat(line - (all[index - 1]?.[1] ?? 1))}${JSON.stringify(name)}: {}`);
  return `{"mcpServers": {${entries.join(",")}}}`;
}

/** A plugin may list its servers with no key around them. */
export function serverNames(source: string): string {
  return namesAt(source, [isObject(object(parseJson(source)).mcpServers) ? ["mcpServers"] : []]);
}

/** A plugin's manifest with nothing but the names of the servers that it defines itself. All lines stay in place. */
export function withoutServerDetails(manifest: string): string {
  const tree = parseTree(manifest);
  const given = tree && findNodeAtLocation(tree, ["mcpServers"]);
  const lists = given?.type === "array" ? (given.children ?? []) : [given];
  const servers = lists.flatMap((node) => (node?.type === "object" && node.children) || []);
  const edits = servers
    .flatMap(({ children }) => children?.[1] ?? [])
    .map(({ offset, length }) => {
      const breaks = manifest.slice(offset, offset + length).replace(/[^\r\n]/g, "");
      return { offset, length, content: `{${breaks}}` };
    });
  return applyEdits(manifest, edits);
}

/** The state can have megabytes, and a live session asks after every round. */
const known = new LRUCache<string, HarnessFile[]>({ max: 100 });

/** Those of user and of local scope. The client writes to the file all the time, so its date says nothing. */
export function serversInState(project: string, config: string): HarnessFile[] {
  const path = statePath(config);
  const stats = statsOf(path);
  return remembered(known, JSON.stringify([path, stats?.mtimeMs, stats?.size, project]), () => {
    const source = readText(path) ?? "";
    const state = object(parseJson(source));
    const key = projectKeys(project).find((name) => isObject(object(state.projects)[name])) ?? "";
    const local = object(object(state.projects)[key]);
    if (Object.keys({ ...object(state.mcpServers), ...object(local.mcpServers) }).length === 0) return [];
    const text = namesAt(source, [["mcpServers"], ["projects", key, "mcpServers"]], list(local.disabledMcpServers));
    return [{ path, role: "servers", scope: "user", text }];
  });
}
