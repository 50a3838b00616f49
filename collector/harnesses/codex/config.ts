// Codex's configuration, as far as it says where requests and telemetry go.
//
// An override on the command line beats every file, so Reins asks Codex itself what it would replace.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import { parse } from "smol-toml";
import { attempt } from "../../../core/util/attempt";
import { isObject, type JsonObject, object, parseJson } from "../../../core/util/json";
import { version } from "../../../package.json";
import { type Environment, readText } from "../../system/home";
import type { CodexCommand } from "./command-line";

/** The agent's start waits for this. */
const TIMEOUT_MS = 5000;

export interface CodexConfig {
  /** Undefined where Codex did not say. */
  values?: JsonObject;
  /** The user's `-c` alone. */
  flags: JsonObject;
  /** What Codex cannot be asked about. Undefined where it may hold anything. */
  profile?: JsonObject;
}

export function codexHome(env: Environment = process.env): string {
  return resolve(env.CODEX_HOME || join(homedir(), ".codex"));
}

function merged(base: JsonObject, over: JsonObject): JsonObject {
  const own = Object.entries(over).map(([key, value]) => [
    key,
    isObject(value) ? merged(object(base[key]), value) : value,
  ]);
  return { ...base, ...Object.fromEntries(own) };
}

function parseToml(source: string): JsonObject | undefined {
  return attempt(() => parse(source, { integersAsBigInt: "asNeeded" }));
}

/** A value that is not TOML is a string. */
function overrideLayer(override: string): JsonObject {
  const [, key = "", written = ""] = override.match(/^([^=]*)=(.*)$/s) ?? [];
  const value = parseToml(`value = ${written}`)?.value ?? written.trim().replace(/^["']|["']$/g, "");
  return object(
    key
      .trim()
      .split(".")
      .reduceRight<unknown>((inner, name) => ({ [name]: inner }), value),
  );
}

/** Its app server ends when its input does. That is awaited, as both it and the agent may have to set up their folder. */
function askCodex({ launcher, overrides, folder }: CodexCommand, env: Environment, project: string): Promise<unknown> {
  const [program = "", ...args] = [...launcher, ...overrides.flatMap((value) => ["-c", value]), "app-server"];
  const server = spawn(program, args, {
    cwd: project,
    env: { ...env, NODE_ENV: process.env.NODE_ENV },
    stdio: ["pipe", "pipe", "ignore"],
    timeout: TIMEOUT_MS,
  });
  const send = (message: JsonObject): unknown => server.stdin?.write(`${JSON.stringify(message)}\n`);
  let config: unknown;
  server.stdin?.on("error", () => undefined);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "reins", version } } });
  if (server.stdout)
    createInterface(server.stdout).on("line", (line) => {
      const { id, result } = object(parseJson(line));
      if (id === 1) send({ id: 2, method: "config/read", params: { cwd: resolve(project, folder ?? ".") } });
      if (id !== 2) return;
      config = object(result).config;
      server.stdin?.end();
    });
  return new Promise((done) => {
    for (const ending of ["exit", "error"]) server.once(ending, () => done(config));
    setTimeout(done, TIMEOUT_MS).unref();
  });
}

export async function readConfig(command: CodexCommand, env: Environment, project: string): Promise<CodexConfig> {
  const values = await askCodex(command, env, project);
  const profile = command.profile
    ? parseToml(readText(join(codexHome(env), `${command.profile}.config.toml`)) ?? "[")
    : {};
  return {
    values: isObject(values) ? values : undefined,
    flags: command.overrides.map(overrideLayer).reduce(merged, {}),
    // Older versions choose a profile in the file itself.
    profile: object(values).profile ? undefined : profile,
  };
}
