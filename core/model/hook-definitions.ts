// The hooks that settings define, in the format that several harnesses share.

import { findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { type JsonObject, list, object, parseJson, text } from "../util/json";
import { lineAt } from "../util/markdown-file";
import { fitsMasked } from "../util/masked-text";
import { folderOf, withSlashes } from "../util/recorded-paths";
import type { HarnessFile } from "./evidence";
import { lineOrigin } from "./snapshots";
import type { Source } from "./sources";

/** The names of the variables that a client sets for its hooks. */
export interface HookVariables {
  /** The folder of the user's own settings. */
  config: string;
  /** The folder of the plugin that has the hook. */
  plugin?: string;
}

export interface HookDefinition {
  event: string;
  matcher?: string;
  /** A permission rule that a call must match for it to run. */
  condition?: string;
  /** Its command, URL or prompt. */
  command: string;
  /** As it is written. */
  entry: JsonObject;
  asksModel: boolean;
  /** The file that defines it. */
  settings: HarnessFile;
  line: number;
  /** The recorded files that its command names. */
  scripts: HarnessFile[];
  variables: HookVariables;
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

const IN_HOME = /^(~|\$\{?(HOME|env:USERPROFILE)\b|%USERPROFILE%)/i;

/** The user and a project may each have a guard.sh, so all of the path counts that is spelt out. */
function scriptsNamed(
  word: string,
  all: HarnessFile[],
  owner: string | undefined,
  variables: HookVariables,
): HarnessFile[] {
  const isInPlugin = variables.plugin !== undefined && word.includes(variables.plugin);
  const isInHome = IN_HOME.test(word) || word.match(/^\$\{?(\w+)/)?.[1] === variables.config;
  const scripts = all.filter(({ plugin }) => plugin === owner || (!plugin && !isInPlugin));
  const parts = withSlashes(word).split("/");
  const spelt = parts.slice(parts.findLastIndex((part) => /^\.{0,2}$|^~$|[$%)`=]/.test(part)) + 1).join("/");
  const fitting = scripts.filter(({ path }) => `/${withSlashes(path)}`.endsWith(`/${spelt}`));
  const likely = fitting.filter(({ scope }) => (scope === "user") === isInHome);
  return likely.length > 0 ? likely : fitting;
}

/** `values` are those of a settings file, or of front matter. */
export function hooksDeclared(
  settings: HarnessFile,
  values: unknown,
  lineOf: (at: JSONPath) => number,
  scripts: HarnessFile[],
  variables: HookVariables,
): HookDefinition[] {
  const define = ({ event, matcher, at }: HookGroup, entry: JsonObject, index: number): HookDefinition => {
    const field = ["command", "url", "prompt"].find((name) => text(entry[name])) ?? "type";
    const command = text(entry[field]) ?? "";
    const words = [...command.replace(/["']/g, "").split(/[\s;|&<>]+/), ...list(entry.args).map(String)];
    return {
      event,
      matcher,
      condition: text(entry.if),
      command,
      entry,
      asksModel: entry.type === "prompt" || entry.type === "agent",
      settings,
      line: lineOf([...at, "hooks", index, field]),
      scripts: [...new Set(words.flatMap((word) => scriptsNamed(word, scripts, settings.plugin, variables)))],
      variables,
    };
  };
  return hookGroups(values).flatMap((group) => group.hooks.map((hook, index) => define(group, hook, index)));
}

export function hookDefinitions(files: HarnessFile[], variables: HookVariables): HookDefinition[] {
  const scripts = files.filter((file) => file.role === "hook_script");
  return files
    .filter(({ role }) => role === "settings" || role === "plugin")
    .flatMap((file) => {
      const tree = parseTree(file.text);
      const lineOf = (at: JSONPath): number => lineAt(file.text, (tree && findNodeAtLocation(tree, at))?.offset ?? 0);
      const values = object(parseJson(file.text));
      // A manifest may have its events within a second `hooks`, as a file of hooks has them.
      return file.role === "plugin" && object(values.hooks).hooks
        ? hooksDeclared(file, values.hooks, (at) => lineOf(["hooks", ...at]), scripts, variables)
        : hooksDeclared(file, values, lineOf, scripts, variables);
    });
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

/** With its arguments, where they are given apart. */
export function commandLine({ command, entry }: HookDefinition): string {
  return [command, ...list(entry.args)].join(" ");
}

/** A client names a hook by its command or its status message, and may have filled in the plugin's folder. */
export function isNamedBy(hook: HookDefinition, name: string): boolean {
  const line = commandLine(hook);
  if (fitsMasked(line, name) || hook.entry.statusMessage === name) return true;
  const root = hook.variables.plugin && `\${${hook.variables.plugin}}`;
  if (!root || !line.includes(root)) return false;
  const folders = folderOf(hook.settings.path).split("/");
  return folders.some((_folder, index) =>
    fitsMasked(withSlashes(line.replaceAll(root, () => folders.slice(0, index + 1).join("/"))), withSlashes(name)),
  );
}

/** The first, unless they are different hooks: two plugins may have the very same command. */
export function theOnly(hooks: HookDefinition[]): HookDefinition | undefined {
  const [first] = hooks;
  const isSame = (hook: HookDefinition): boolean =>
    first !== undefined && commandLine(hook) === commandLine(first) && hook.settings.plugin === first.settings.plugin;
  return hooks.every(isSame) ? first : undefined;
}

export function definitionSource(hook: HookDefinition): Source {
  const { settings, line } = hook;
  return { kind: "hook", hook: commandLine(hook), path: settings.path, line, ...lineOrigin(settings) };
}

export function sourceAmong(hooks: HookDefinition[], name: string): Source | undefined {
  const hook = theOnly(hooks.filter((other) => isNamedBy(other, name)));
  return hook && definitionSource(hook);
}
