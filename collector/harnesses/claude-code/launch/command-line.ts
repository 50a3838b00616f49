// Whether a command starts the client, and with which settings.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { INLINE_SETTINGS } from "../../../../core/harnesses/claude-code/common/names";
import { isObject, type JsonObject } from "../../../../core/util/json";
import { baseName, decodeText, errorMessage } from "../../../../core/util/text";
import type { SettingsLayer } from "../settings";
import { takeOption } from "./options";
import { permissionFlags } from "./permission-flags";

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
  };
}
