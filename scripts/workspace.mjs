// What the scripts share. It imports nothing from node_modules, as it runs before they are installed.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const BUILD_STAMP = join(ROOT, "dist", ".sources");

const BUILD_INPUTS = [
  "app",
  "cli",
  "collector",
  "components",
  "core",
  "db",
  "scripts",
  "package.json",
  "package-lock.json",
  "next.config.ts",
];

/** Runs a Node script, and ends this process if it fails. Its output goes to stderr unless it is the point. */
export function node(args, { cwd = ROOT, env = {}, stdout = 2 } = {}) {
  const { status } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["inherit", stdout, "inherit"],
  });
  if (status !== 0) process.exit(status ?? 1);
}

function digestOf(paths) {
  const hash = createHash("sha256");
  for (const path of paths) {
    const files = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).sort() : [""];
    for (const name of files)
      if (statSync(join(path, name)).isFile()) hash.update(name).update(readFileSync(join(path, name)));
  }
  return hash.digest("hex");
}

export const sourcesDigest = () => digestOf(BUILD_INPUTS.map((name) => join(ROOT, name)));

const isStamped = (path, stamp) => existsSync(path) && readFileSync(path, "utf8") === stamp;
const installStamp = (folder) => [
  join(folder, "node_modules", ".installed"),
  `${digestOf([join(folder, "package-lock.json")])} ${process.versions.modules}`,
];

export function markInstalled(folder = ROOT) {
  writeFileSync(...installStamp(folder));
}

export function npm(command, folder, flags = []) {
  if (!process.env.npm_execpath) throw new Error("Run this through npm, as in: npm start");
  // A global install from git passes its flags on to this one.
  const env = { npm_config_global: "false", REINS_INSTALLING: "1" };
  node([process.env.npm_execpath, command, "--prefix", folder, "--include=dev", "--no-audit", "--no-fund", ...flags], {
    cwd: folder,
    env,
  });
}

/** Installs again after a change of lock file, or of the Node version that SQLite was compiled for. */
export function ensureInstalled(folder = ROOT) {
  if (isStamped(...installStamp(folder))) return;
  console.error(`Installing dependencies in ${folder}`);
  npm("ci", folder);
  markInstalled(folder);
}

export function ensureBuilt() {
  if (!isStamped(BUILD_STAMP, sourcesDigest())) node([join(ROOT, "scripts", "bundle.mjs")]);
}
