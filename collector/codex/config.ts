// Codex's configuration, as far as it says where requests and telemetry go. A project's own file has no say in that.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import { isObject, type JsonObject, object, text } from "../../core/json";
import { type Environment, readText } from "../home";
import type { CodexCommand } from "./command-line";

export function codexHome(env: Environment = process.env): string {
  return resolve(env.CODEX_HOME || join(homedir(), ".codex"));
}

function systemFolder(env: Environment): string {
  if (env.REINS_MANAGED_SETTINGS_DIR) return join(env.REINS_MANAGED_SETTINGS_DIR, "codex");
  return process.platform === "win32" ? join(env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex") : "/etc/codex";
}

function merged(base: JsonObject, over: JsonObject): JsonObject {
  const own = Object.entries(over).map(([key, value]) => [
    key,
    isObject(value) ? merged(object(base[key]), value) : value,
  ]);
  return { ...base, ...Object.fromEntries(own) };
}

function readLayer(path: string): JsonObject {
  if (!existsSync(path)) return {};
  try {
    return parse(readText(path) ?? "[", { integersAsBigInt: "asNeeded" });
  } catch {
    // The parser's message quotes the file, which may hold a key.
    throw new Error(`Cannot read ${path} as TOML.`);
  }
}

/** A value that is not TOML is a string. */
function overrideLayer(override: string): JsonObject {
  const [, key = "", written = ""] = override.match(/^([^=]*)=(.*)$/s) ?? [];
  let value: unknown;
  try {
    value = parse(`value = ${written}`).value;
  } catch {
    value = written.trim().replace(/^["']|["']$/g, "");
  }
  return object(
    key
      .trim()
      .split(".")
      .reduceRight((inner, name) => ({ [name]: inner }), value),
  );
}

/** Throws where a file cannot be read, as it may name another provider. */
export function readConfig({ overrides, profile, ignoresUserConfig }: CodexCommand, env: Environment): JsonObject {
  const home = codexHome(env);
  const paths = [
    join(systemFolder(env), "config.toml"),
    ...(ignoresUserConfig ? [] : [join(home, "config.toml")]),
    ...(profile ? [join(home, `${profile}.config.toml`)] : []),
  ];
  const files = paths.map(readLayer).reduce(merged);
  const flags = overrides.map(overrideLayer).reduce(merged, {});
  // Older versions keep their profiles in the one file.
  const table = object(object(files.profiles)[profile ?? text(flags.profile ?? files.profile) ?? ""]);
  return [files, table, flags].reduce(merged);
}
