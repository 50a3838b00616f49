// The permission rules in a session's settings, each with the place where it is written.

import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { HarnessFile } from "../../../model/evidence";
import { type HookDefinition, matchesTool } from "../../../model/hook-definitions";
import { isObject, type JsonObject, list, object, parseJson, text } from "../../../util/json";
import { lineAt } from "../../../util/markdown-file";
import { fitsMasked, MASK } from "../../../util/masked-text";
import { folderOf } from "../../../util/recorded-paths";
import { baseName, fitsPieces } from "../../../util/text";
import { clientFrontMatter, lineOfField } from "../common/front-matter";
import { namesOf } from "../common/instruction-files";
import { COMMAND_LINE, INLINE_SETTINGS } from "../common/names";

/** In the order in which the client looks for a rule that matches. */
const LAYERS = ["user", "project", "local", "flag", "managed", "cli", "command"] as const;
export const BEHAVIORS = ["deny", "ask", "allow"] as const;
export type Layer = (typeof LAYERS)[number];
export type Behavior = (typeof BEHAVIORS)[number];

const FORMER_NAMES = new Map([
  ["Task", "Agent"],
  ["KillShell", "TaskStop"],
  ["BashOutputTool", "TaskOutput"],
]);

/** A hook's matcher, like a rule, may have a tool's former name. */
export function runsAtTool(hook: HookDefinition, tool: string): boolean {
  return (
    matchesTool(hook, tool) || [...FORMER_NAMES].some(([former, now]) => now === tool && matchesTool(hook, former))
  );
}

export interface PermissionRule {
  text: string;
  behavior: Behavior;
  layer: Layer;
  path: string;
  line: number;
  tool: string;
  /** What stands in its brackets. Without it, the rule is for the whole tool. */
  pattern?: string;
  /** Where a path with one slash starts, if not at the project. */
  root?: string;
}

export interface Problem {
  path: string;
  line?: number;
  /** Unset where the whole file is unreadable. */
  rule?: string;
  behavior?: Behavior;
  message: string;
}

export interface Permissions {
  rules: PermissionRule[];
  problems: Problem[];
  defaultMode?: string;
  /** The working directories besides the project, as written. */
  directories: string[];
  /** By name, whether a skill asks for tools or brings hooks. Any other needs no approval. */
  skills: Map<string, boolean>;
}

interface Settings {
  file: HarnessFile;
  layer: Layer;
  values: JsonObject;
}

export function currentName(tool: string): string {
  return FORMER_NAMES.get(tool) ?? tool;
}

export function layerOf({ path, scope }: HarnessFile): Layer {
  if (path === COMMAND_LINE) return "cli";
  return scope === "project" && baseName(path) === "settings.local.json" ? "local" : scope;
}

function parseRule(rule: unknown): Pick<PermissionRule, "text" | "tool" | "pattern"> | undefined {
  const [text, tool, content] = (typeof rule === "string" && rule.match(/^([^\s()]+)(?:\((.+)\))?$/s)) || [];
  if (!text || !tool) return undefined;
  const pattern = content === "*" ? undefined : content?.replace(/\\([()\\])/g, "$1");
  return { text, tool: currentName(tool), pattern };
}

function rulesIn({ file: { path, text: source }, layer, values }: Settings): (PermissionRule | Problem)[] {
  const tree = parseTree(source);
  const hasOwnRoot = layer === "user" || (layer === "flag" && path !== INLINE_SETTINGS);
  return BEHAVIORS.flatMap((behavior) =>
    list(object(values.permissions)[behavior]).map((given, index) => {
      const line = lineAt(source, (tree && findNodeAtLocation(tree, ["permissions", behavior, index]))?.offset ?? 0);
      const parsed = parseRule(given);
      if (parsed) return { ...parsed, behavior, layer, path, line, root: hasOwnRoot ? folderOf(path) : undefined };
      const message = `${JSON.stringify(given)} on line ${line} is not of the form Tool or Tool(pattern).`;
      return { path, line, behavior, rule: String(given), message };
    }),
  );
}

/** Commas and spaces part rules, except within a rule's brackets. */
export function splitRules(values: string[]): string[] {
  return values.flatMap((value) => value.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
}

/** The rules in one field of a file's front matter. A folder that the client fills in stands for any text. */
export function toolList({ path, text: source }: HarnessFile, key: string, behavior: Behavior): PermissionRule[] {
  const given = [clientFrontMatter(source).fields[key]].flat().flatMap((value) => text(value) ?? []);
  return splitRules(given).flatMap((rule) => {
    const parsed = parseRule(rule.replace(/\$\{CLAUDE_\w+\}/g, MASK));
    return parsed
      ? { ...parsed, text: rule, behavior, layer: "command", path, line: lineOfField(source, key, rule) }
      : [];
  });
}

export function rulesOfSkill(file: HarnessFile): PermissionRule[] {
  return [...toolList(file, "disallowed-tools", "deny"), ...toolList(file, "allowed-tools", "allow")];
}

function skillOf(file: HarnessFile): [string, boolean] {
  const { fields } = clientFrontMatter(file.text);
  return [namesOf(file)[1] ?? "", Boolean(fields["allowed-tools"] ?? fields.hooks)];
}

/**
 * The `untrusted` layers grant nothing: their allow rules and their additional directories are left out. `skills` are
 * those whose tool lists are in force.
 */
export function readPermissions(
  files: HarnessFile[],
  untrusted: Layer[] = [],
  skills: HarnessFile[] = [],
): Permissions {
  const read = files
    .filter(({ role, path, text }) => role === "settings" && baseName(path) !== ".mcp.json" && text.trim() !== "")
    .map((file) => ({ file, layer: layerOf(file), values: parseJson(file.text) }))
    .sort((one, other) => LAYERS.indexOf(one.layer) - LAYERS.indexOf(other.layer));
  const settings = read.flatMap(({ values, ...rest }) => (isObject(values) ? [{ ...rest, values }] : []));
  const unreadable = read.filter(({ values }) => !isObject(values));
  const managed = settings.filter(({ layer }) => layer === "managed");
  const isManagedOnly = managed.some(({ values }) => values.allowManagedPermissionRulesOnly === true);
  const found = isManagedOnly
    ? managed.flatMap(rulesIn)
    : [...settings.flatMap(rulesIn), ...skills.flatMap(rulesOfSkill)];
  const sections = settings.map(({ values }) => object(values.permissions));
  const directories = settings.flatMap(({ layer, values }) =>
    untrusted.includes(layer) ? [] : list(object(values.permissions).additionalDirectories),
  );
  return {
    rules: found
      .filter((entry) => "tool" in entry)
      .filter(({ behavior, layer }) => behavior !== "allow" || !untrusted.includes(layer)),
    problems: [
      ...unreadable.map(({ file }) => ({ path: file.path, message: "It is not a valid JSON object." })),
      ...found.filter((entry) => "message" in entry),
    ],
    skills: new Map(files.filter(({ role }) => role === "skill").map(skillOf)),
    defaultMode: sections.flatMap((section) => text(section.defaultMode) ?? []).at(-1),
    directories: directories.flatMap((one) => text(one) ?? []),
  };
}

/** As if the project's settings held these deny rules and nothing else. */
export function denying(rules: string[]): Permissions {
  const text = JSON.stringify({ permissions: { deny: rules } });
  return readPermissions([{ role: "settings", scope: "project", path: "settings.json", text }]);
}

export function fitsWildcard(pattern: string, text: string): boolean {
  return fitsPieces(pattern.split("*"), text);
}

/** A secret that was masked in the copy of the settings stands for any text. */
export function fitsCommand(pattern: string, command: string): boolean {
  if (pattern.endsWith(":*")) {
    const prefix = pattern.slice(0, -2);
    return fitsMasked(prefix, command) || fitsPieces([...`${prefix} `.split(MASK), ""], command);
  }
  const pieces = pattern
    .trim()
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll("\\*", "*"));
  // A lone ` *` at the end also stands for no arguments at all.
  const isBare = pieces.length === 2 && pieces[1] === "" && fitsMasked(pieces[0] ?? "", `${command} `);
  return (
    isBare ||
    fitsPieces(
      pieces.flatMap((piece) => piece.split(MASK)),
      command,
    )
  );
}

export function isExact(pattern: string): boolean {
  return !/(?<!\\)\*/.test(pattern);
}

export function fitsHost(pattern: string, host: string): boolean {
  const labelsOf = (name: string): string[] => name.toLowerCase().replace(/\.$/, "").split(".");
  const [wanted, labels] = [labelsOf(pattern), labelsOf(host)];
  const isDeep = wanted[0] === "*";
  if (isDeep ? labels.length < wanted.length : labels.length !== wanted.length) return false;
  return labels.slice(-wanted.length).every((label, index) => fitsWildcard(wanted[index] ?? "", label));
}
