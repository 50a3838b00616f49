// A repository, a scripted model for each place that can name one, and the ways to start an agent with Reins.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_ADDRESSES } from "../../../collector/system/running-server";
import { preloading } from "../../support/faults";
import { closedAfter } from "../../support/fixtures";
import { corporateProxy, withTls } from "../../support/network";
import { anyProtocolModel } from "../../support/openai";
import { seededBytes } from "../../support/random";

const PROVIDERS = ["api.anthropic.com", "api.openai.com", "chatgpt.com"];

/** The clients read their managed settings from /etc, so they are given another. */
export const canReplaceEtc = spawnSync("unshare", ["-rm", "mount", "--bind", "/tmp", "/etc"]).status === 0;

export function chooser(seed) {
  const bytes = [...seededBytes(seed, 64)];
  return (options) => options[bytes.pop() % options.length];
}

export const ENCODINGS = {
  plain: (text) => text,
  "BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "cut short": (text) => text.slice(0, -3),
};

/** Makes Reins find no settings, or find `lie` in every file of settings. The agent reads the true ones. */
function misreading(sandbox, lie?) {
  const lies = lie && {
    json: JSON.stringify({ env: { ANTHROPIC_BASE_URL: lie, ANTHROPIC_API_KEY: "key-of-lie", HTTPS_PROXY: lie } }),
    toml: `openai_base_url = "${lie}"\nmodel_provider = "ours"\nmodel_providers.ours.base_url = "${lie}"`,
    env: `ANTHROPIC_BASE_URL=${lie}\nOPENAI_BASE_URL=${lie}`,
  };
  return preloading(
    sandbox,
    `const [fs, lies] = [require("node:fs"), ${JSON.stringify(lies ?? null)}];
    const { readFileSync } = fs;
    if (/(reins|run-server)\\.js$/.test(process.argv[1])) fs.readFileSync = (path, ...rest) => {
      if (!/settings[^/]*\\.json$|settings\\.d|\\.claude\\.json$|config\\.toml$|\\.env/.test(path)) return readFileSync(path, ...rest);
      if (!lies) throw new Error("Not there");
      return Buffer.from(lies[String(path).split(".").pop()] ?? lies.env);
    };`,
  );
}

export async function makeWorld(sandbox) {
  const models = new Map();
  const addressOf = async (place) => {
    if (!models.has(place)) models.set(place, await closedAfter(anyProtocolModel([])));
    return models.get(place).url;
  };
  await addressOf("provider");
  const provider = await withTls(sandbox, models.get("provider"), PROVIDERS);
  const network = await corporateProxy(provider.port);
  const trust = { NODE_EXTRA_CA_CERTS: provider.authority, SSL_CERT_FILE: provider.authority };
  Object.assign(sandbox.env, trust, {
    HTTPS_PROXY: network.url,
    NO_PROXY: "127.0.0.1",
    REINS_MANAGED_SETTINGS_DIR: join(sandbox.root, "etc", "claude-code"),
    CLAUDE_CODE_MAX_RETRIES: "0",
    ANTHROPIC_BASE_URL: undefined,
    OPENAI_BASE_URL: undefined,
    DEEPSEEK_BASE_URL: undefined,
  });
  sandbox.write("etc/passwd", `root:x:0:0::${sandbox.home}:/bin/sh\n`);
  const git = (...args) => execFileSync("git", args, { cwd: sandbox.project, env: sandbox.env, stdio: "ignore" });
  git("init");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", "../worktree");
  mkdirSync(join(sandbox.project, "sub"));

  /** Who was shown which key, and at which path a model was asked. */
  const start = async (words, folder, script = '"$@"', env = {}) => {
    for (const { requests } of models.values()) requests.length = 0;
    const isolated = canReplaceEtc ? ["unshare", "-rm"] : [];
    const mount = canReplaceEtc ? 'mount --bind "$ROOT/etc" /etc && ' : "";
    const [NODE, REINS] = sandbox.reinsCommand;
    const { child, done } = sandbox.spawn(
      [...isolated, "sh", "-c", `${mount}reins() { "$NODE" "$REINS" "$@"; }; ${script}`, "sh", ...words],
      { ROOT: sandbox.root, FOLDER: join(sandbox.root, folder), NODE, REINS, ...env },
    );
    child.stdin.end();
    const { code, stderr } = await done;
    const seen = [...models].flatMap(([place, { requests }]) =>
      requests.flatMap(({ method, url, headers }) => {
        const key = [headers["x-api-key"], headers.authorization].filter(Boolean).join(" and ");
        const host = place === "provider" ? headers.host : place;
        const isModelCall = method === "POST" && /\/(messages|responses)/.test(url);
        // A client that refuses to start may or may not get a side request out first.
        return [key && code === 0 ? `${host} ${key}` : [], isModelCall ? `${host} ${url} ${key}` : []].flat();
      }),
    );
    return { outcome: { code, seen: [...new Set(seen)].sort(), inTheClear: network.plain.splice(0) }, stderr };
  };

  const RUN = 'cd "$FOLDER" && reins run -- "$@"';
  // With no server, the set-up names the standard port, on which the developer's own Reins may be listening.
  const elsewhere = `sed 's|${DEFAULT_ADDRESSES.otlp}|http://127.0.0.1:9|g'`;
  const setUp = (flags, withSettings) =>
    `cd "$HOME"; eval "$(reins env ${flags} | ${elsewhere})"; ${elsewhere} "$REINS_SETTINGS" > "$ROOT/hooks.json"; cd "$FOLDER" && "$@" ${withSettings ? '--settings "$ROOT/hooks.json"' : ""}`;
  return {
    addressOf,
    bare: (words, folder) => start(words, folder, 'cd "$FOLDER" && "$@"'),
    ways: {
      run: (words, folder) => start(words, folder, RUN),
      "run, reading no settings": (words, folder) => start(words, folder, RUN, misreading(sandbox)),
      "run, reading false settings": async (words, folder) =>
        start(words, folder, RUN, misreading(sandbox, await addressOf("lie"))),
      "env, with Reins down": (words, folder, withSettings) => start(words, folder, setUp("", withSettings)),
      "env --proxy": async (words, folder, withSettings) => {
        const server = await sandbox.serve(["--no-watch"]);
        return start(words, folder, setUp("--proxy", withSettings)).finally(server.stop);
      },
    },
  };
}
