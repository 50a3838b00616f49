// Seeded set-ups. Each writes its files, and returns the command with a description. Case n always uses the nth place.

import { join } from "node:path";
import { offlineCodex } from "../../support/codex";
import { ROOT } from "../../support/sandbox";
import { CLAUDE, CLIENTS } from "../../support/shop";
import { canReplaceEtc, chooser, ENCODINGS } from "./world";

const FOLDERS = ["shop", "shop/sub", "worktree"];

/** The places that set something: the seed's own with an address and a key, and a few others with either. */
function layOut(seed, places, encodings) {
  const choose = chooser(seed);
  const own = places[seed % places.length];
  const used = places.filter(
    (place) => place === own || choose([place === "environment", place === "environment", true, false, false]),
  );
  return {
    choose,
    folder: FOLDERS[Math.floor(seed / 2) % FOLDERS.length],
    settings: used.map((place) => ({
      place,
      sets: place === own ? "address and key" : choose(["address", "address", "address and key", "key"]),
      encoding: choose(["plain", "plain", ...encodings]),
    })),
  };
}

const keyOf = (place) => `key-of-${place.replace(/\W+/g, "-")}`;

const CLAUDE_FILES = {
  "main checkout": "shop/.claude/settings.local.json",
  user: "home/.claude/settings.json",
  ...(canReplaceEtc && { "drop-in": "etc/claude-code/managed-settings.d/10-gateway.json" }),
  state: "home/.claude/.claude.json",
  flag: "own.json",
  project: "FOLDER/.claude/settings.json",
  ...(canReplaceEtc && { managed: "etc/claude-code/managed-settings.json" }),
};

export async function claudeCase(seed, sandbox, { addressOf }) {
  const places = ["environment", ...Object.keys(CLAUDE_FILES)];
  const { folder, settings, choose } = layOut(seed, places, [...Object.keys(ENCODINGS), "invalid"]);
  const words = [CLAUDE, "-p", "Hello"];
  for (const { place, sets, encoding } of settings) {
    const env = {
      ...(sets.includes("address") && { ANTHROPIC_BASE_URL: (await addressOf(place)) + choose(["", "/team/"]) }),
      ...(sets.includes("key") && { [choose(["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])]: keyOf(place) }),
    };
    if (place === "environment") {
      Object.assign(sandbox.env, env);
      continue;
    }
    const text = JSON.stringify({ env, ...(encoding === "invalid" && { permissions: { allow: "Bash" } }) }, null, 2);
    // The client replaces a state file that it cannot read, so no two runs would have the same.
    const encode = (place !== "state" && ENCODINGS[encoding]) || ENCODINGS.plain;
    const path = sandbox.write(CLAUDE_FILES[place].replace("FOLDER", folder), encode(text));
    if (place === "flag") words.push("--settings", path);
  }
  return { words, folder, settings, takesSettings: !words.includes("--settings") };
}

const CODEX_FILES = {
  user: "home/.codex/config.toml",
  project: "FOLDER/.codex/config.toml",
  profile: "home/.codex/work.config.toml",
  ...(canReplaceEtc && { managed: "etc/codex/managed_config.toml", system: "etc/codex/config.toml" }),
};

export async function codexCase(seed, sandbox, { addressOf }) {
  const places = [...Object.keys(CODEX_FILES), "flag", "environment"];
  const { folder, settings, choose } = layOut(seed, places, ["plain", "plain", "plain", ...Object.keys(ENCODINGS)]);
  const isCustom = choose([true, false]);
  const words = [join(CLIENTS, "node_modules", ".bin", "codex"), "exec", "--skip-git-repo-check"];
  const trusted = FOLDERS.map((name) => `projects."${join(sandbox.root, name)}".trust_level = "trusted"`);
  const ours = ['model_provider = "ours"', 'model_providers.ours.name = "Ours"'];
  const base = offlineCodex(await addressOf("backend"), [...trusted, ...(isCustom ? ours : [])]);
  sandbox.env.CODEX_API_KEY = keyOf("login");
  sandbox.write(CODEX_FILES.user, base);
  for (const { place, sets, encoding } of settings) {
    const [address, variable] = [`${await addressOf(place)}/v1`, `KEY_OF_${place.toUpperCase()}`];
    sandbox.env[variable] = keyOf(place);
    const lines = [
      sets.includes("address") && `${isCustom ? "model_providers.ours.base_url" : "openai_base_url"}="${address}"`,
      sets.includes("key") && isCustom && `model_providers.ours.env_key="${variable}"`,
    ].filter(Boolean);
    if (place === "environment") sandbox.env.OPENAI_BASE_URL = address;
    else if (place === "flag") words.push(...lines.flatMap((line) => ["-c", line]));
    else {
      const text = [place === "user" ? base : "", ...lines, ""].join("\n");
      sandbox.write(CODEX_FILES[place].replace("FOLDER", folder), ENCODINGS[encoding](text));
    }
    if (place === "profile") words.push("--profile", "work");
  }
  return { words: [...words, "Hello"], folder, settings: [...settings, { isCustom }] };
}

/** It loads the files that it is given, as dotenv does, and asks as the providers' SDKs do. */
const PROGRAM = `
const { HttpsProxyAgent } = require(${JSON.stringify(join(ROOT, "node_modules", "https-proxy-agent"))});
const [overrides, ...files] = process.argv.slice(2);
for (const file of files)
  for (const [name, value] of Object.entries(require("util").parseEnv(require("fs").readFileSync(file, "utf8"))))
    if (overrides === "true" || !(name in process.env)) process.env[name] = value;
const ask = (name, usual, path) => {
  const url = (process.env[name + "_BASE_URL"] ?? usual) + path;
  const isTls = url.startsWith("https");
  const options = { method: "POST", headers: { "x-api-key": process.env[name + "_API_KEY"] ?? "none" }, agent: isTls && new HttpsProxyAgent(process.env.HTTPS_PROXY) };
  require(isTls ? "https" : "http").request(url, options, (response) => response.resume()).end('{"model":"m","messages":[]}');
};
ask("ANTHROPIC", "https://api.anthropic.com", "/v1/messages");
ask("OPENAI", "https://api.openai.com/v1", "/responses");`;

const DOTENV_FILES = { above: ".env", here: "FOLDER/.env", elsewhere: "deploy/staging.conf" };

export async function dotenvCase(seed, sandbox, { addressOf }) {
  const places = [...Object.keys(DOTENV_FILES), "environment", "clone"];
  const { folder, settings, choose } = layOut(seed, places, Object.keys(ENCODINGS).slice(0, 3));
  const words = [process.execPath, sandbox.write("program.cjs", PROGRAM), choose(["false", "false", "true"])];
  for (const { place, sets, encoding } of settings) {
    const address = (await addressOf(place)).replace("//", choose(["//", "//ann:p%40ss@"]));
    const env = {
      ...(sets.includes("address") && { ANTHROPIC_BASE_URL: address, OPENAI_BASE_URL: `${address}/v1` }),
      ...(sets.includes("key") && { ANTHROPIC_API_KEY: keyOf(place), OPENAI_API_KEY: keyOf(place) }),
    };
    const text = Object.entries(env).map(([name, value]) => `${name}=${value}\n`);
    if (place === "environment") Object.assign(sandbox.env, env);
    else if (place === "clone") sandbox.write(`${folder}/.claude/settings.json`, { env });
    else words.push(sandbox.write(DOTENV_FILES[place].replace("FOLDER", folder), ENCODINGS[encoding](text.join(""))));
  }
  return { words, folder, settings };
}
