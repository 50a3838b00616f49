// Finds a Chromium for the browser tests, and installs one where there is none.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import which from "which";
import { ROOT } from "./workspace.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"];

function find() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return onPath ?? [chromium.executablePath()].find(existsSync);
}

function succeeds([program, ...args], env = {}) {
  return spawnSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } }).status === 0;
}

export function ensureChromium() {
  const canUseApt = process.getuid?.() === 0 && which.sync("apt-get", { nothrow: true });
  if (!find() && canUseApt && succeeds(["apt-get", "update", "-qq"])) {
    succeeds(["apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core"], {
      DEBIAN_FRONTEND: "noninteractive",
    });
  }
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
