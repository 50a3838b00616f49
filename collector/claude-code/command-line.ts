// The client obeys only the last --settings, so Reins' own must be merged with the user's.

import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { INLINE_SETTINGS } from "../../core/claude-code/names";
import { isObject, type JsonObject, list, object } from "../../core/json";
import { baseName, decodeText, errorMessage } from "../../core/text";
import { permissionFlags } from "./permission-flags";
import type { SettingsLayer } from "./settings";
import type { Variables } from "./switches";

export interface ClientCommand {
  /** The words that start the client, such as `npx @anthropic-ai/claude-code`. */
  launcher: string[];
  /** Its arguments without --settings. */
  args: string[];
  settings?: SettingsLayer & { text: string };
  settingSources?: string[];
  /** What its flags say about permissions, in the form of settings. */
  permissions?: JsonObject;
}

const CLIENT_NAME = /^claude(\.(exe|cmd|bat|ps1))?$/i;
const CLIENT_PACKAGE = /@anthropic-ai[\\/]claude-code(@[^\\/]+|[\\/]cli[\w-]*\.c?js)?$/;

/** The last value of an option, and the arguments without it. */
function takeOption(args: string[], name: string): { value?: string; rest: string[] } {
  const rest: string[] = [];
  let value: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return { value, rest: [...rest, ...args.slice(index)] };
    if (arg === name && index + 1 < args.length) value = args[++index];
    else if (arg.startsWith(`${name}=`)) value = arg.slice(name.length + 1);
    else rest.push(arg);
  }
  return { value, rest };
}

function readFlagSettings(value: string): ClientCommand["settings"] {
  const path = value.trimStart().startsWith("{") ? INLINE_SETTINGS : resolve(value);
  try {
    const text = path === INLINE_SETTINGS ? value : decodeText(readFileSync(path));
    const values: unknown = text.trim() === "" ? {} : JSON.parse(text);
    if (!isObject(values)) throw new Error("it is not a JSON object");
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
  };
}

/** A folder as a permission rule spells it, from the root of the file system. */
export function rulePath(folder: string): string {
  const posix = folder
    .replaceAll("\\", "/")
    .replace(/^([A-Z]):/i, (_drive, letter: string) => `/${letter.toLowerCase()}`);
  return `/${posix.replace(/\/$/, "").replace(/[[\]*?]/g, "\\$&")}`;
}

/** In a rule, `/path` starts at the folder of its settings file. The merged file lies elsewhere, so it is spelt out. */
function anchoredPermissions(permissions: JsonObject, folder: string): JsonObject {
  const root = rulePath(folder);
  const anchor = (rule: unknown): unknown =>
    typeof rule === "string"
      ? rule.replace(
          /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\(\/(?!\/)/,
          (_start, tool) => `${tool}(${root}/`,
        )
      : rule;
  return Object.fromEntries(
    Object.entries(permissions).map(([key, value]) => [key, Array.isArray(value) ? value.map(anchor) : value]),
  );
}

export function mergeSettings(
  own: ClientCommand["settings"],
  env: Variables,
  hooks: Record<string, JsonObject[]>,
): JsonObject {
  const values = own?.values ?? {};
  const ownHooks = object(values.hooks);
  const mergedHooks = Object.entries(hooks).map(([event, matchers]) => [
    event,
    [...list(ownHooks[event]), ...matchers],
  ]);
  // The client puts inline settings in a temporary folder, as Reins does, so their paths need no anchor.
  const folder = own && own.path !== INLINE_SETTINGS ? dirname(own.path) : undefined;
  return {
    ...values,
    ...(folder && isObject(values.permissions) && { permissions: anchoredPermissions(values.permissions, folder) }),
    env: { ...object(values.env), ...env },
    hooks: { ...ownHooks, ...Object.fromEntries(mergedHooks) },
  };
}
