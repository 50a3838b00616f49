// The values that Claude Code rejects in its settings and in .mcp.json. Keys that are not named here pass.

import type { JSONPath } from "jsonc-parser";
import { isObject, type JsonObject, list, object } from "../../../../util/json";
import { EVENTS } from "./events";

export interface Misfit {
  at: JSONPath;
  /** What it must be. */
  wanted: string;
  isMissing?: boolean;
  /** What the client skips because of it. */
  loses: "the whole file" | "this entry";
}

type Shape = [wanted: string, fits: (value: unknown) => boolean];

const TEXT: Shape = ["a string", (value) => typeof value === "string"];
const SWITCH: Shape = ["true or false", (value) => typeof value === "boolean"];
const OBJECT: Shape = ["an object", isObject];
const LIST: Shape = ["a list", Array.isArray];
const TEXTS: Shape = ["a list of strings", (value) => Array.isArray(value) && value.every(TEXT[1])];
const TEXT_VALUES: Shape = ["an object of strings", (value) => isObject(value) && Object.values(value).every(TEXT[1])];
const POSITIVE: Shape = ["a number above 0", (value) => typeof value === "number" && value > 0];

function oneOf(...allowed: string[]): Shape {
  return [allowed.map((one) => `"${one}"`).join(" or "), (value) => allowed.some((one) => one === value)];
}

const SETTINGS = {
  permissions: OBJECT,
  env: OBJECT,
  statusLine: OBJECT,
  enabledPlugins: OBJECT,
  sandbox: OBJECT,
  model: TEXT,
  outputStyle: TEXT,
  apiKeyHelper: TEXT,
  includeCoAuthoredBy: SWITCH,
  disableAllHooks: SWITCH,
  enableAllProjectMcpServers: SWITCH,
  alwaysThinkingEnabled: SWITCH,
  enabledMcpjsonServers: TEXTS,
  cleanupPeriodDays: POSITIVE,
};
const PERMISSIONS = {
  allow: LIST,
  ask: LIST,
  deny: LIST,
  additionalDirectories: TEXTS,
  defaultMode: oneOf("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"),
  disableBypassPermissionsMode: oneOf("disable"),
};
/** By type, the field that a hook needs. */
const HOOK_TYPES = new Map(
  Object.entries({ command: "command", prompt: "prompt", agent: "prompt", http: "url", mcp_tool: "tool" }),
);
/** A broken hook of these may have guarded the rules beside it, so the client takes nothing from the file. */
export const GUARDING_EVENTS = ["PreToolUse", "PermissionRequest"];

function misfits(
  value: unknown,
  at: JSONPath,
  loses: Misfit["loses"],
  shapes: Record<string, Shape>,
  needed: string[] = [],
): Misfit[] {
  if (!isObject(value)) return [{ at, wanted: OBJECT[0], loses }];
  return Object.entries(shapes)
    .filter(([key, [, fits]]) => (key in value ? !fits(value[key]) : needed.includes(key)))
    .map(([key, [wanted]]) => ({ at: [...at, key], wanted, loses, isMissing: !(key in value) }));
}

function hookMisfits(hook: unknown, at: JSONPath, loses: Misfit["loses"]): Misfit[] {
  const field = HOOK_TYPES.get(String(object(hook).type));
  if (!field) return misfits(hook, at, loses, { type: oneOf(...HOOK_TYPES.keys()) }, ["type"]);
  const own: Record<string, Shape> = field === "command" ? { args: TEXTS, async: SWITCH } : {};
  return misfits(hook, at, loses, { [field]: TEXT, timeout: POSITIVE, if: TEXT, ...own }, [field]);
}

export function hooksMisfits({ hooks }: JsonObject): Misfit[] {
  if (hooks === undefined || hooks === null || (Array.isArray(hooks) && hooks.length === 0)) return [];
  if (!isObject(hooks))
    return [
      { at: ["hooks"], wanted: "an object of events", loses: Array.isArray(hooks) ? "the whole file" : "this entry" },
    ];
  return Object.entries(hooks).flatMap(([event, groups]) => {
    if (!EVENTS.has(event) || groups === null) return [];
    const loses = GUARDING_EVENTS.includes(event) ? "the whole file" : "this entry";
    if (!Array.isArray(groups)) return [{ at: ["hooks", event], wanted: LIST[0], loses }];
    return groups.flatMap((group, index) => {
      const at = ["hooks", event, index];
      return [
        ...misfits(group, at, loses, { hooks: ["a list of hooks", Array.isArray], matcher: TEXT }, ["hooks"]),
        ...list(object(group).hooks).flatMap((hook, inner) => hookMisfits(hook, [...at, "hooks", inner], loses)),
      ];
    });
  });
}

export function settingsMisfits(values: JsonObject): Misfit[] {
  const { permissions, statusLine } = values;
  const line = { type: oneOf("command"), command: TEXT };
  return [
    ...misfits(values, [], "the whole file", SETTINGS),
    ...misfits(object(permissions), ["permissions"], "the whole file", PERMISSIONS),
    ...(isObject(statusLine)
      ? misfits(statusLine, ["statusLine"], "the whole file", line, ["command" in statusLine ? "type" : "command"])
      : []),
    ...hooksMisfits(values),
  ];
}

export function serverMisfits(values: JsonObject): Misfit[] {
  const servers = Object.entries(object(values.mcpServers)).flatMap(([name, server]) => {
    const { type = "stdio", url, command } = object(server);
    const check = (shapes: Record<string, Shape>, needed: string): Misfit[] =>
      misfits(server, ["mcpServers", name], "this entry", shapes, [needed]);
    if (type === "stdio" && url && !command) return check({ type: oneOf("http", "sse", "ws") }, "type");
    if (type === "stdio") return check({ command: TEXT, args: TEXTS, env: TEXT_VALUES }, "command");
    return type === "http" || type === "sse" ? check({ url: TEXT, headers: TEXT_VALUES }, "url") : [];
  });
  const isEmpty = Object.keys(values).length === 0;
  return [...misfits(values, [], "the whole file", { mcpServers: OBJECT }, isEmpty ? [] : ["mcpServers"]), ...servers];
}
