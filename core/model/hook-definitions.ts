// The hooks that settings define, in the format that several harnesses share.

import { findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { type JsonObject, list, object, parseJson, text } from "../util/json";
import { lineAt } from "../util/markdown-file";
import { fitsMasked } from "../util/masked-text";
import { remembered } from "../util/memo";
import { withSlashes } from "../util/recorded-paths";
import type { HarnessFile } from "./evidence";
import { lineOrigin, type Moment } from "./snapshots";
import type { Source } from "./vocabulary";

export interface HookDefinition {
  event: string;
  matcher?: string;
  /** A permission rule that a call must match for it to run. */
  condition?: string;
  /** Its command, URL or prompt. */
  command: string;
  asksModel: boolean;
  settings: HarnessFile;
  line: number;
  /** The recorded files that its command names. */
  scripts: HarnessFile[];
}

export interface HookGroup {
  event: string;
  matcher?: string;
  hooks: JsonObject[];
  /** The keys that lead to it. */
  at: JSONPath;
}

/** Of settings, or of front matter. */
export function hookGroups(values: unknown): HookGroup[] {
  return Object.entries(object(object(values).hooks)).flatMap(([event, groups]) =>
    list(groups).map((group, index) => ({
      event,
      matcher: text(object(group).matcher),
      hooks: list(object(group).hooks).map(object),
      at: ["hooks", event, index],
    })),
  );
}

const IN_HOME = /^(~|\$\{?(HOME|CLAUDE_CONFIG_DIR|env:USERPROFILE)\b|%USERPROFILE%)/i;

/** The user and a project may each have a guard.sh, so all of the path counts that is spelt out. */
function scriptsNamed(word: string, scripts: HarnessFile[]): HarnessFile[] {
  const parts = withSlashes(word).split("/");
  const spelt = parts.slice(parts.findLastIndex((part) => /^\.{0,2}$|^~$|[$%)`=]/.test(part)) + 1).join("/");
  const fitting = scripts.filter(({ path }) => `/${withSlashes(path)}`.endsWith(`/${spelt}`));
  const likely = fitting.filter(({ scope }) => (scope === "user") === IN_HOME.test(word));
  return likely.length > 0 ? likely : fitting;
}

function definedIn(settings: HarnessFile, scripts: HarnessFile[]): HookDefinition[] {
  const tree = parseTree(settings.text);
  const define = ({ event, matcher, at }: HookGroup, hook: JsonObject, index: number): HookDefinition => {
    const field = ["command", "url", "prompt"].find((name) => text(hook[name])) ?? "type";
    const command = text(hook[field]) ?? "";
    const words = command.replace(/["']/g, "").split(/[\s;|&<>]+/);
    return {
      event,
      matcher,
      condition: text(hook.if),
      command,
      asksModel: hook.type === "prompt" || hook.type === "agent",
      settings,
      line: lineAt(settings.text, (tree && findNodeAtLocation(tree, [...at, "hooks", index, field]))?.offset ?? 0),
      scripts: [...new Set(words.flatMap((word) => scriptsNamed(word, scripts)))],
    };
  };
  return hookGroups(parseJson(settings.text)).flatMap((group) =>
    group.hooks.map((hook, index) => define(group, hook, index)),
  );
}

export function hookDefinitions(files: HarnessFile[]): HookDefinition[] {
  const scripts = files.filter((file) => file.role === "hook_script");
  return files.filter((file) => file.role === "settings").flatMap((settings) => definedIn(settings, scripts));
}

const byMoment = new WeakMap<Moment, HookDefinition[]>();

export function hooksAt(moment: Moment): HookDefinition[] {
  return remembered(byMoment, moment, () => hookDefinitions(moment.files));
}

/** A matcher of plain names is a list of tools. Any other is a regular expression, which is not run here. */
export function matchesTool({ matcher = "*" }: HookDefinition, tool: string): boolean {
  const names = matcher.split(/\s*[|,]\s*/);
  if (names.every((name) => /^[\w-]*$/.test(name))) return names.includes(tool);
  const prefixes = names.map((name) => name.match(/^\^?([\w-]*)(?:\.\*|\$)?$/)?.[1]);
  return prefixes.some((prefix) => prefix === undefined || tool.includes(prefix));
}

/** Whether the words stand in its command or in one of its scripts. */
export function hookHolds({ command, scripts }: HookDefinition, words: string): boolean {
  return command.includes(words) || scripts.some((script) => script.text.includes(words));
}

export function definitionSource({ command, settings, line }: HookDefinition): Source {
  return {
    kind: "hook",
    hook: command,
    path: settings.path,
    line,
    ...lineOrigin(settings),
  };
}

export function locateHook(command: string, moment: Moment): Source | undefined {
  const hook = hooksAt(moment).find((other) => fitsMasked(other.command, command));
  return hook && definitionSource(hook);
}
