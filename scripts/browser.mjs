// Finds a Chromium for the browser tests, and installs one where there is none.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./workspace.mjs";

/** The headless shell has no windows or toolbars to build, and takes a third less processor time. */
const SHELL = "chromium-headless-shell";
const NAMES = [SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"];

function succeeds([program, ...args], env = {}) {
  return spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } }).status === 0;
}

/** Only as root, and where there is apt. */
export function installSystemChromium() {
  if (process.platform !== "linux" || process.getuid() !== 0) return;
  if (NAMES.some((name) => succeeds(["sh", "-c", `command -v ${name} >/dev/null`]))) return;
  const packages = [SHELL, "fonts-dejavu-core"];
  if (succeeds(["apt-get", "update", "-qq"]))
    succeeds(["apt-get", "install", "-y", "-qq", "--no-install-recommends", ...packages], {
      DEBIAN_FRONTEND: "noninteractive",
    });
}

export async function ensureChromium() {
  const [{ chromium }, { default: which }] = await Promise.all([import("@playwright/test"), import("which")]);
  const find = () =>
    NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
    [chromium.executablePath()].find(existsSync);
  if (!find()) installSystemChromium();
  if (!find())
    succeeds([
      process.execPath,
      join(ROOT, "node_modules", "playwright", "cli.js"),
      "install",
      "--no-shell",
      "chromium",
    ]);
  const found = find();
  if (!found) throw new Error("No Chromium could be installed. Put one on PATH, then run the tests again.");
  return found;
}
