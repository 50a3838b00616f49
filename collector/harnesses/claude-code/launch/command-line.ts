// Whether a command starts the client, and with which settings.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { INLINE_SETTINGS } from "../../../../core/harnesses/claude-code/common/names";
import { splitRules } from "../../../../core/harnesses/claude-code/permissions/rules";
import { isObject, type JsonObject } from "../../../../core/util/json";
import { baseName, decodeText, errorMessage } from "../../../../core/util/text";
import type { SettingsLayer } from "../settings";

/** The values of an option, the last of them, and the arguments without it. */
function takeOption(args: string[], name: string): { value?: string; values: string[]; rest: string[] } {
  const rest: string[] = [];
  const values: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return { value: values.at(-1), values, rest: [...rest, ...args.slice(index)] };
    if (arg === name && index + 1 < args.length) values.push(args[++index] ?? "");
    else if (arg.startsWith(`${name}=`)) values.push(arg.slice(name.length + 1));
    else rest.push(arg);
  }
  return { value: values.at(-1), values, rest };
}

/** The values of a flag that takes any number of them, and may be given again. */
function valuesOf(args: string[], names: string[]): string[] {
  let isTaking = false;
  return args.flatMap((arg) => {
    if (!arg.startsWith("-")) return isTaking ? [arg] : [];
    const [name = "", ...value] = arg.split("=");
    isTaking = names.includes(name) && value.length === 0;
    return names.includes(name) && value.length > 0 ? [value.join("=")] : [];
  });
}

/** What the client's flags say about permissions, in the form of settings. Undefined where they say nothing. */
function permissionFlags(words: string[]): JsonObject | undefined {
  const args = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const mode = args.includes("--dangerously-skip-permissions")
    ? "bypassPermissions"
    : takeOption(args, "--permission-mode").value;
  const given = Object.entries({
    allow: splitRules(valuesOf(args, ["--allowedTools", "--allowed-tools"])),
    deny: splitRules(valuesOf(args, ["--disallowedTools", "--disallowed-tools"])),
    additionalDirectories: valuesOf(args, ["--add-dir"]).map((folder) => resolve(folder)),
    defaultMode: mode === "manual" ? "default" : mode,
  }).filter(([, value]) => value?.length);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export interface ClientCommand {
  /** The words that start the client, such as `npx @anthropic-ai/claude-code`. */
  launcher: string[];
  /** Its arguments without --settings. */
  args: string[];
  settings?: SettingsLayer & { text: string };
  settingSources?: string[];
  /** What its flags say about permissions, in the form of settings. */
  permissions?: JsonObject;
  pluginFolders: string[];
}

const CLIENT_NAME = /^claude(\.(exe|cmd|bat|ps1))?$/i;
const CLIENT_PACKAGE = /@anthropic-ai[\\/]claude-code(@[^\\/]+|[\\/]cli[\w-]*\.c?js)?$/;

function readFlagSettings(value: string): ClientCommand["settings"] {
  const path = value.trimStart().startsWith("{") ? INLINE_SETTINGS : resolve(value);
  try {
    const text = path === INLINE_SETTINGS ? value : decodeText(readFileSync(path));
    const values: unknown = text.trim() === "" ? {} : JSON.parse(text);
    if (!isObject(values)) throw new Error("it is not a JSON object");
    // The client skips such a file. Merged with Reins' own, it would be whole again.
    const { env = {}, hooks = {} } = values;
    if (!isObject(env) || !isObject(hooks) || !Object.values(hooks).every(Array.isArray))
      throw new Error("its env or hooks have the wrong shape");
    return { scope: "flag", path, text, values };
  } catch (error) {
    throw new Error(
      `Cannot read ${path === INLINE_SETTINGS ? "the value of --settings" : path}: ${errorMessage(error)}`,
    );
  }
}

/** Undefined for any other program. Throws where the user's --settings cannot be read. */
export function parseClientCommand(words: string[]): ClientCommand | undefined {
  const isRunner = /^(npx|pnpx|bunx|node|bun)(\.\w+)?$/.test(baseName(words[0] ?? ""));
  const client = words.findIndex(
    (word, index) => (index === 0 || isRunner) && (CLIENT_NAME.test(baseName(word)) || CLIENT_PACKAGE.test(word)),
  );
  if (client < 0 || words.slice(1, client).some((word) => !word.startsWith("-"))) return undefined;
  const { value, rest } = takeOption(words.slice(client + 1), "--settings");
  return {
    launcher: words.slice(0, client + 1),
    args: rest,
    settings: value === undefined ? undefined : readFlagSettings(value),
    settingSources: takeOption(rest, "--setting-sources")
      .value?.split(",")
      .map((source) => source.trim()),
    permissions: permissionFlags(rest),
    pluginFolders: takeOption(rest, "--plugin-dir").values.map((folder) => resolve(folder)),
  };
}
